"""What the drivers of both browsers share."""

from typing import NamedTuple

PATIENCE_SECONDS = 120


class Screen(NamedTuple):
    """The room that a browser leaves for the page."""

    width: int
    height: int
    has_touch: bool


PHONE = Screen(390, 664, has_touch=True)
DESKTOP = Screen(1366, 680, has_touch=False)


def points_between(start, end):
    """The whole pixels that a finger or the mouse passes."""
    if start == end:
        return [[round(each) for each in start]]
    steps = 8
    return [[round(a + (b - a) * step / steps) for a, b in zip(start, end, strict=True)] for step in range(steps + 1)]
