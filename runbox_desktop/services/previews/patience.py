"""How long a preview may last before it counts as a hang."""

import math

LEAST_SECONDS = 10.0
TIMES_THE_SLOWEST = 20


class Patience:
    """It learns from the previews that have ended well. Any thread may use it."""

    def __init__(self) -> None:
        self._slowest: dict[tuple[str, int], float] = {}
        """The seconds of the slowest preview, by its scenario and the ticks of its tape."""

    def note(self, scenario: str, ticks: int, seconds: float) -> None:
        """`ticks` is 0 for a scenario without a tape."""
        self._slowest[scenario, ticks] = max(self._slowest.get((scenario, ticks), 0), seconds)

    def seconds_for(self, scenario: str, ticks: int) -> float:
        """A tape that has grown gets that much longer. A shorter one gets no less, as starting takes as long."""
        if (scenario, ticks) in self._slowest:
            return max(LEAST_SECONDS, TIMES_THE_SLOWEST * self._slowest[scenario, ticks])
        expected = [
            seconds * max(ticks / max(ticks_then, 1), 1)
            for (name, ticks_then), seconds in self._slowest.copy().items()
            if name == scenario
        ]
        return max(LEAST_SECONDS, TIMES_THE_SLOWEST * max(expected, default=math.inf))
