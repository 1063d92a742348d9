"""A pair of runs that is judged by swapping values in the real game, and how long each side has been in hand."""

from dataclasses import dataclass

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import tape_in
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import same
from runbox_desktop.core.text import some_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.verdicts.judging import why_no_choice

LEAST_SECONDS = 1.0
"""How long each side must have been in hand before a choice counts."""
_LABEL = "by hand"


@dataclass(frozen=True, eq=False)
class Pair:
    runs: tuple[Run, Run]
    """In the order of the sides. For a blind choice they have been shuffled."""
    takes: tuple[Take, Take]
    blind: bool

    @classmethod
    def of(cls, harness: Harness, a: Item, b: Item, *, blind: bool) -> "Pair":
        """Refuses runs that differ in more than the game's parameters. The reason never tells which is which."""
        if reason := why_no_choice(a, b):
            raise Refusal(reason)
        if not (isinstance(a, Run) and isinstance(b, Run)):
            raise Refusal("Only recorded runs can be played by hand.")
        harness.needed_command("play")
        if other := _other_difference(harness, a, b):
            raise Refusal(
                f"These runs differ in {other}, so they can't be judged by swapping values. "
                "Record both again, or judge them by watching."
            )
        return cls((a, b), (take_of(harness, a), take_of(harness, b)), blind)

    def name_of(self, side: int) -> str:
        return "12"[side] if self.blind else "AB"[side]


def take_of(harness: Harness, run: Item) -> Take:
    start = harness.start(run)
    return take_with(run.group[1], start.tuning, start.seed)


def take_with(scenario: str, tuning: Tuning, seed: object) -> Take:
    """The tuning has every parameter. The game is never told a run's label, which it might show."""
    return Take(scenario, tuning, _LABEL, seed)


def changes_between(before: Take, after: Take) -> Tuning:
    return {name: value for name, value in after.tuning.items() if not same(value, before.tuning.get(name))}


def _other_difference(harness: Harness, a: Run, b: Run) -> str | None:
    if a.source and b.source and a.source.commit != b.source.commit:
        return "their commit"
    if not same(harness.start(a).seed, harness.start(b).seed):
        return "their seed"
    tapes = {tape_in(run.unknown) for run in (a, b)} - {None}
    if len(tapes) > 1:
        return "their tape"
    unlisted = sorted({*a.tuning, *b.tuning} - set(harness.game.tuning))
    if differing := [name for name in unlisted if not same(a.tuning.get(name), b.tuning.get(name))]:
        return f"{some_of(differing)}, which runbox.toml does not list"
    return None


class TimeInHand:
    """Adds up the seconds for which each side of one pair has been in hand."""

    def __init__(self) -> None:
        self._seconds = [0.0, 0.0]
        self._side: int | None = None
        self._since = 0.0

    def switch(self, side: int | None, now: float) -> None:
        """From now on this side is in hand, or neither."""
        if self._side is not None:
            self._seconds[self._side] += now - self._since
        self._side = side
        self._since = now

    def is_enough(self, now: float) -> bool:
        seconds = list(self._seconds)
        if self._side is not None:
            seconds[self._side] += now - self._since
        return min(seconds) >= LEAST_SECONDS
