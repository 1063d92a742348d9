"""Leeway and retiming, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from runbox_desktop.core.presses.leeway import Band, tightest
from runbox_desktop.core.presses.presses import FURTHEST, Move, Press
from runbox_desktop.core.presses.retiming import Nearest
from runbox_desktop.core.text import count_of, some_of


class RunLeeway(NamedTuple):
    """What is known so far of the leeway of a run in the window."""

    bands: Sequence[Band] = ()
    why_none: str = ""
    """The end of a sentence that begins with the run's name."""


def press_name(press: Press) -> str:
    return " + ".join(press.actions)


def moves_text(moves: Sequence[Move]) -> str:
    """Such as: jump at tick 54 comes 4 ticks later."""
    texts = []
    for move in moves:
        way = "later" if move.by > 0 else "earlier"
        texts.append(f"{move.action} at tick {move.tick} comes {count_of(abs(move.by), 'tick')} {way}")
    return some_of(texts, 4)


def band_size(band: Band) -> str:
    size = count_of(band.ticks, "tick")
    return size if band.is_complete else f"at least {size}"


def tightest_text(bands: Sequence[Band], before: Sequence[Band] = ()) -> str:
    """Such as: jump: 8 ticks, was 12. `before` are the bands of the same tape in another run."""
    band = tightest(bands)
    if band is None:
        return ""
    text = f"{press_name(band.press)}: {band_size(band)}"
    # A retimed run has the press at another tick, but in the same place among those of its input.
    place = [each for each in bands if each.press.names == band.press.names].index(band)
    earlier = [each for each in before if each.press.names == band.press.names]
    if place >= len(earlier):
        return text
    was = earlier[place]
    return f"{text}, was {was.ticks}" if was.is_complete else f"{text}, was at least {was.ticks}"


def untried_text(nearest: Nearest) -> str:
    """What a search for the nearest timing leaves open. It is empty if it found the nearest for sure."""
    tried = count_of(nearest.tried, "timing")
    ticks = count_of(max(nearest.sure_below, 1), "tick")
    if nearest.timing is not None:
        if nearest.is_sure:
            return ""
        return f"A nearer timing may exist: after {tried}, not all that move {ticks} or more were tried."
    if nearest.is_sure:
        return f"No timing reaches the goal with each press moved by up to {FURTHEST} ticks."
    return f"None of {tried} reached the goal. Not all that move {ticks} or more were tried."
