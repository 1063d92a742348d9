"""How far each press can be moved, alone, before the goal is missed.

A press's *band* is the unbroken range of ticks around it at which the goal is reached. It has two *ends*. An end is
*open* until the tick beyond it has missed or is not allowed.

Every tick of a band has been played: none is inferred from its neighbours, as a gap of one tick ends a band. So a
band that is not complete is a part of the true one. All open ends grow by one tick in each round, so the tightest
band is among the first to be complete.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from runbox_desktop.core.presses.presses import Press, Presses, Timing, shifted

Reaches = Callable[[Sequence[Timing]], Iterable[bool]]
"""Says for each timing whether it reaches the goal. It may play them all at once."""


class Band(NamedTuple):
    press: Press
    earliest: int
    latest: int
    is_complete: bool

    @property
    def ticks(self) -> int:
        return self.latest - self.earliest + 1


def find_bands(presses: Presses, reaches: Reaches, budget: int, enough: int | None = None) -> list[Band]:
    """The tape's own timing must reach the goal. It tries at most `budget` others, always in the same order.

    A band stops growing once it has `enough` ticks.
    """
    indexes = range(len(presses.all))
    reach = {(index, side): 0 for index in indexes for side in (-1, 1)}

    def beyond(end: tuple[int, int]) -> Timing:
        index, side = end
        return shifted(presses.as_taped, index, side * (reach[end] + 1))

    def is_wanted(index: int) -> bool:
        return enough is None or reach[index, -1] + 1 + reach[index, 1] < enough

    open_ends = [end for end in reach if presses.allows(beyond(end))]
    while True:
        ends = [end for end in open_ends if is_wanted(end[0])][:budget]
        if not ends:
            break
        budget -= len(ends)
        for end, is_reached in zip(ends, reaches([beyond(end) for end in ends]), strict=True):
            if is_reached:
                reach[end] += 1
            if not (is_reached and presses.allows(beyond(end))):
                open_ends.remove(end)
    incomplete = {index for index, _ in open_ends}
    return [
        Band(press, press.tick - reach[index, -1], press.tick + reach[index, 1], index not in incomplete)
        for index, press in enumerate(presses.all)
    ]


def tightest(bands: Sequence[Band]) -> Band | None:
    """If it is complete, no other can turn out to be tighter."""
    return min(bands, key=lambda band: (band.ticks, not band.is_complete), default=None)
