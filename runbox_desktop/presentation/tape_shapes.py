"""The lanes of a tape that is being edited, as shapes. An area's ticks are the tape's own here."""

from collections.abc import Iterator, Sequence

from runbox_desktop.presentation.lane_shapes import LaneArea
from runbox_desktop.presentation.shapes import Box, Label, Shape

Span = tuple[int, int]
"""A first tick, and the tick of release."""
_TOP = 7
_GRIP = 3


def bar_shapes(spans: Sequence[Span], selected: Span | None, area: LaneArea) -> Iterator[Shape]:
    """They lie over the runs' own bars, whose edges stay in view."""
    yield Box(0, 0, area.width, area.height, "panel", 0.45)
    for first, release in spans:
        if release >= area.first and first <= area.last:
            is_selected = (first, release) == selected
            texts = (f"{first} – {release}", str(release - first))
            yield from _bar(first, release, "warn" if is_selected else "text", texts, area)


def range_shapes(first: int, end: int, area: LaneArea) -> Iterator[Shape]:
    yield from _bar(first, end, "dim", (f"from {first} to {end}",), area)


def veil_shapes(first: int, end: int, area: LaneArea) -> Iterator[Shape]:
    """What is no part of the run is dimmed."""
    left, right = _x_of(first, area), _x_of(end, area)
    yield Box(0, 0, max(left, 0), area.height, "stage", 0.55)
    yield Box(right, 0, max(area.width - right, 0), area.height, "stage", 0.55)


def _x_of(tick: int, area: LaneArea) -> float:
    return min(max((tick - area.first) * area.pace, -2 * _GRIP), area.width + 2 * _GRIP)


def _bar(first: int, release: int, color: str, texts: tuple[str, ...], area: LaneArea) -> Iterator[Shape]:
    left, height = _x_of(first, area), area.height - 2 * _TOP
    width = max(_x_of(release, area) - left, _GRIP)
    yield Box(left, _TOP, width, height, "selected")
    yield Box(left, _TOP, width, height, color, filled=False)
    yield Box(left, _TOP, _GRIP, height, color)
    yield Box(left + width - _GRIP, _TOP, _GRIP, height, color)
    yield Label(left + _GRIP, area.height / 2, width - 2 * _GRIP, texts, "text")
