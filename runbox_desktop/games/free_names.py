"""Names for a game's numbers that differ from each other."""

from collections import Counter
from collections.abc import Iterable


class FreeNames:
    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self._repeats = Counter[str]()

    def take(self, wanted: str) -> str:
        """Gives `speed` if that is free, or else `speed_2`, `speed_3` and so on."""
        name = wanted
        while name in self.taken:
            self._repeats[wanted] += 1
            name = f"{wanted}_{self._repeats[wanted] + 1}"
        self.taken.add(name)
        return name
