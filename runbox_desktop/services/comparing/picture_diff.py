"""Where the pictures of two clips differ."""

from collections.abc import Generator
from contextlib import closing

from runbox_desktop.core.errors import Refusal
from runbox_desktop.media.difference import changed_pixels, compared_size
from runbox_desktop.media.footage import Footage
from runbox_desktop.media.pixels import Size
from runbox_desktop.media.stills import Stills


def common_size(a: Footage, b: Footage) -> Size:
    """The smaller of the two clips' sizes. It refuses clips of different shapes."""
    width, height = a.playable.clip.size
    other_width, other_height = b.playable.clip.size
    if abs(width * other_height / (height * other_width) - 1) > 0.02:
        raise Refusal(
            f"The clips are {width} × {height} and {other_width} × {other_height}, which are different shapes."
        )
    return min((width, height), (other_width, other_height))


def picture_differences(a: Footage, b: Footage) -> Generator[tuple[int, int], None, None]:
    """Each tick that both have a picture of, and how many pixels differ there.

    Other ticks are left out: a picture that is held from an earlier tick would differ from an identical run.
    """
    size = compared_size(common_size(a, b))
    ticks = sorted(a.ticks & b.ticks)
    if not ticks:
        raise Refusal("The two clips have no picture of the same tick. Nudge B by a tick, or align them.")
    with closing(Stills(a.playable, size)) as left, closing(Stills(b.playable, size)) as right:
        for tick in ticks:
            yield tick, changed_pixels(left.at(a.picture_at(tick)), right.at(b.picture_at(tick)))
