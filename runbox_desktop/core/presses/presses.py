"""The presses of a tape, and how they may be moved. Every tick here counts from the tape's start.

A *timing* says for each press by how many ticks it is moved, with its release. Later is positive.
Its *cost* is the number of ticks moved in all.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

FURTHEST = 30
"""No press is moved by more ticks than this."""
Timing = tuple[int, ...]


class Press(NamedTuple):
    tick: int
    release: int
    names: tuple[str, ...]
    """Inputs that go down together and come up together are one press, as one key often gives several actions."""

    @property
    def actions(self) -> tuple[str, ...]:
        """The names to show. An engine's own menu actions are left out beside the game's."""
        return tuple(name for name in self.names if not name.startswith("ui_")) or self.names


class Move(NamedTuple):
    action: str
    tick: int
    """Where the press is on the tape."""
    by: int


def cost_of(timing: Timing) -> int:
    return sum(map(abs, timing))


def shifted(timing: Timing, index: int, by: int) -> Timing:
    """The timing with one press moved further."""
    return (*timing[:index], timing[index] + by, *timing[index + 1 :])


class Presses:
    """The presses that may be moved, in the order of their ticks: those from `first_tick` to the tape's end."""

    def __init__(self, spans: Mapping[str, Sequence[tuple[int, int]]], first_tick: int, ticks: int) -> None:
        """`spans` has each input's ticks of press and release, in order."""
        names_by_span: dict[tuple[int, int], dict[str, None]] = {}
        for name, own in spans.items():
            for span in own:
                names_by_span.setdefault(span, {})[name] = None
        movable = sorted(span for span in names_by_span if first_tick <= span[0] < ticks)
        self.all = [Press(*span, tuple(names_by_span[span])) for span in movable]
        self.as_taped: Timing = (0,) * len(self.all)
        self._least = [max(first_tick - press.tick, -FURTHEST) for press in self.all]
        self._most = [min(ticks - 1 - press.tick, FURTHEST) for press in self.all]
        self._neighbours: list[tuple[int, int, int]] = []
        """Two presses of one input, and by how many ticks they may come closer."""
        index_of = {span: index for index, span in enumerate(movable)}
        for own in spans.values():
            for before, after in pairwise(own):
                # Two presses that touch would be played as one.
                room = max(after[0] - before[1] - 1, 0)
                if before in index_of and after in index_of:
                    self._neighbours.append((index_of[before], index_of[after], room))
                elif before in index_of:
                    self._most[index_of[before]] = min(self._most[index_of[before]], room)
                elif after in index_of:
                    self._least[index_of[after]] = max(self._least[index_of[after]], -room)

    def allows(self, timing: Timing) -> bool:
        """Whether every press still begins within the run, and none runs into another of the same input."""
        if any(not least <= by <= most for least, by, most in zip(self._least, timing, self._most, strict=True)):
            return False
        return all(timing[before] - timing[after] <= room for before, after, room in self._neighbours)

    def moves_in(self, timing: Timing) -> tuple[Move, ...]:
        pairs = zip(self.all, timing, strict=True)
        return tuple(Move(action, press.tick, by) for press, by in pairs if by for action in press.actions)

    def timing_of(self, moves: Sequence[Move]) -> Timing:
        by_press = {(move.action, move.tick): move.by for move in moves}
        return tuple(by_press.get((press.actions[0], press.tick), 0) for press in self.all)

    @property
    def highest_cost(self) -> int:
        return sum(max(-least, most) for least, most in zip(self._least, self._most, strict=True))

    def timings_that_cost(self, cost: int) -> Iterator[Timing]:
        """All of them, also some that are not allowed."""
        return self._spread(self.as_taped, 0, cost)

    def _spread(self, timing: Timing, first_index: int, cost: int) -> Iterator[Timing]:
        if cost == 0:
            yield timing
            return
        for index in range(first_index, len(self.all)):
            for size in range(min(cost, FURTHEST), 0, -1):
                for by in (-size, size):
                    if self._least[index] <= by <= self._most[index]:
                        yield from self._spread(shifted(timing, index, by), index + 1, cost - size)
