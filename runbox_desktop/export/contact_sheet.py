"""Several ticks of a pair in one picture: A in the upper row, and B under it."""

from collections.abc import Sequence
from fractions import Fraction

from PIL import Image, ImageDraw

from runbox_desktop.core.timing.transport import Transport
from runbox_desktop.export.lettering import shortened, write
from runbox_desktop.export.sides import Side, pictures_of
from runbox_desktop.media.pixels import fitted
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.presentation.overlays import Overlays
from runbox_desktop.presentation.palette import DARK

_COLUMNS = 4
_CELL = (380, 380)
_GAP, _LINE, _SIZE = 8, 22, 14
_APART_SECONDS = Fraction(1, 6)


def ticks_around(timeline: Transport, tick: int) -> list[int]:
    """The tick before it, and some from it on."""
    step = max(round(timeline.rate * _APART_SECONDS), timeline.stride)
    return sorted({timeline.clamp(each) for each in (tick - 1, *range(tick, tick + step * (_COLUMNS - 1), step))})


def ticks_across(timeline: Transport) -> list[int]:
    return sorted({timeline.first + (timeline.last - timeline.first) * at // _COLUMNS for at in range(_COLUMNS)})


def contact_sheet(sides: Sequence[Side], ticks: Sequence[int], overlays: Overlays) -> Image.Image:
    sizes = [fitted(side.playable.clip.size, _CELL, _CELL[0]) if side.playable else (_CELL[0], _LINE) for side in sides]
    height, pitch = max(height for _, height in sizes) + 3 * _LINE + _GAP, _CELL[0] + _GAP
    sheet = Image.new("RGB", (pitch * len(ticks) + _GAP, height * len(sides) + _GAP), DARK.window)
    draw = ImageDraw.Draw(sheet)

    def line(left: int, top: int, text: str, color: str) -> None:
        write(draw, left, top + _LINE - 6, shortened(text, _SIZE, _CELL[0]), _SIZE, color)

    with pictures_of(sides, sizes, overlays) as pictures:
        for column, tick in enumerate(ticks):
            for slot, (side, pixels) in enumerate(zip(sides, pictures(tick), strict=True)):
                left, top = _GAP + column * pitch, _GAP + slot * height
                line(left, top, f"{SLOT_NAMES[slot]} · tick {tick} · {side.run.label}", DARK.slot(slot))
                if pixels is None:
                    line(left, top + _LINE, side.why_no_picture, DARK.dim)
                else:
                    sheet.paste(Image.fromarray(pixels), (left, top + _LINE))
                texts = side.remark(tick), " · ".join(side.clip_warnings(tick))
                for row, text in enumerate(filter(None, texts), 1):
                    line(left, top + sizes[slot][1] + row * _LINE, text, DARK.warn)
    return sheet
