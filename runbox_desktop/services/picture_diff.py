"""Work that reads both clips: where the pictures differ, and the strobe."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media import strobe
from runbox_desktop.media.difference import changed_pixels, compared_size
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Pixels, Size, fitted
from runbox_desktop.media.stills import Stills

_BACKGROUND_SAMPLES = 7
_MOST_EXPOSURES = 200
_LARGEST_STROBE = (1920, 1080)


def _common_size(a: Footage, b: Footage) -> Size:
    (width, height), (other_width, other_height) = sizes = a.playable.clip.size, b.playable.clip.size
    if abs(width * other_height / (height * other_width) - 1) > 0.02:
        raise Refusal(
            f"The clips are {width} × {height} and {other_width} × {other_height}, which are different shapes."
        )
    return min(sizes)


def picture_differences(a: Footage, b: Footage) -> Generator[tuple[int, int], None, None]:
    """Each tick that both have a picture of, and how many pixels differ there.

    Other ticks are left out: a picture that is held from an earlier tick would differ from an identical run.
    """
    size = compared_size(_common_size(a, b))
    ticks = sorted(a.ticks & b.ticks)
    if not ticks:
        raise Refusal("The two clips have no picture of the same tick. Nudge B by a tick, or align them.")
    with closing(Stills(a.playable, size)) as left, closing(Stills(b.playable, size)) as right:
        for tick in ticks:
            yield tick, changed_pixels(left.at(a.picture_at(tick)), right.at(b.picture_at(tick)))


def strobe_of(
    sides: Sequence[tuple[Footage, tuple[int, int], strobe.Color]], every: int, check_cancelled: Callable[[], None]
) -> Pixels:
    """Each side has its footage, the first and last tick on the timeline to draw, and its colour."""
    size = fitted(_common_size(sides[0][0], sides[1][0]), _LARGEST_STROBE)
    if max(last - first for _, (first, last), _ in sides) > every * _MOST_EXPOSURES:
        raise Refusal(
            f"That is more than {_MOST_EXPOSURES} exposures. Set a shorter loop range, or more ticks between them."
        )
    with ExitStack() as stack:
        layers = []
        for footage, (first, last), color in sides:
            stills = stack.enter_context(closing(Stills(footage.playable, size)))

            def picture(tick: int, stills: Stills = stills, footage: Footage = footage) -> Pixels:
                check_cancelled()
                return stills.at(footage.picture_at(tick))

            pace = (last - first) / (_BACKGROUND_SAMPLES - 1)
            samples = [picture(math.floor(first + at * pace)) for at in range(_BACKGROUND_SAMPLES)]
            behind = strobe.background(samples)
            strobe.check_fixed(samples, behind)
            layers.append((behind, [partial(picture, tick) for tick in (*range(first, last, every), last)], color))
        return strobe.strobe(layers)
