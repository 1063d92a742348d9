"""Drawing the pair side by side, with labels, the tick, markers and the measured span."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from runbox_desktop.core.comparison import measured_alike, measured_since
from runbox_desktop.core.markers import Markers
from runbox_desktop.export.lanes_picture import GUTTER, LanesPicture
from runbox_desktop.export.lettering import shortened, width_of, write
from runbox_desktop.export.sides import Side, timeline_of
from runbox_desktop.media.pixels import Pixels, fitted
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.marker_styles import MarkerStyle, MarkerStyles
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.presentation.slot_grid import SlotGrid
from runbox_desktop.presentation.wording import measured_text, span_text

_WINDOW, _STAGE, _RAISED, _TEXT, _DIM, _WARN = DARK.window, DARK.stage, DARK.raised, DARK.text, DARK.dim, DARK.warn
_SLOTS, _SPANS = (DARK.a, DARK.b), ("#2d4f6e", "#67503a")
_GAP, _HEAD, _FOOT, _LANE, _LEGEND = 20, 56, 76, 34, 52
_NARROWEST, _WIDEST, _TALLEST = 640, 930, 720
_SMALL, _LARGE = 16, 21
# Pillow's polygons have jagged edges unless they are drawn large and reduced.
_MARK, _OVERSAMPLING = 18, 4


def _stencil(mark: MarkerStyle) -> Image.Image:
    side = _MARK * _OVERSAMPLING
    image = Image.new("L", (side, side))
    ImageDraw.Draw(image).polygon([(side * (0.5 + x * 0.4), side * (0.5 + y * 0.4)) for x, y in mark.corners], 255)
    return image.reduce(_OVERSAMPLING)


class PairPicture:
    def __init__(self, sides: Sequence[Side], lanes: Sequence[TrackLane] = ()) -> None:
        self._sides, self.timeline = sides, timeline_of(sides)
        self._markers = [Markers(side.run) for side in sides]
        self._marks = MarkerStyles().of_all([side.run for side in sides])
        self._stencils = {mark: _stencil(mark) for mark in set(self._marks.values())}
        natural = [side.playable.clip.size if side.playable else (_NARROWEST, 120) for side in sides]
        self._width = min(max(_NARROWEST, *(width for width, _ in natural)), _WIDEST) // 2 * 2
        self.sizes = [fitted(size, (self._width, _TALLEST), _WIDEST) for size in natural]
        self._height = (max(height for _, height in self.sizes) + 1) // 2 * 2
        self._grid = SlotGrid(self._width, self._height, _GAP, _HEAD, _FOOT)
        corners = (self._grid.corner(slot, *size) for slot, size in enumerate(self.sizes))
        self.corners = [(int(left), int(top)) for left, top in corners]
        """The top left of each picture."""
        self._lanes, self._right = int(self._grid.pitch), self._left(1) + self._width
        self._tracks = LanesPicture(lanes, [side.recorded for side in sides], _GAP, self._lanes + 2 * _LANE)
        self._gutter, self._foot = GUTTER if lanes else 32, self._lanes + 2 * _LANE + self._tracks.height
        self._ground = Image.new("RGB", (self._right + _GAP, self._foot + _LEGEND), _WINDOW)
        self._tracks.draw_ground(self._ground, self.timeline, self._right)
        self._values: list[tuple[int, int, int, int]] = []
        """Where numbers stand in the lanes. The playhead passes behind them."""
        draw = ImageDraw.Draw(self._ground)
        for slot, side in enumerate(sides):
            self._draw_slot(draw, slot, side)
            self._draw_lane(draw, slot, side)
        self._draw_legend(draw)

    def at(self, tick: int, pictures: Sequence[Pixels | None]) -> Image.Image:
        image = self._ground.copy()
        draw, baseline = ImageDraw.Draw(image), _HEAD + self._height + 54
        for slot, (side, pixels) in enumerate(zip(self._sides, pictures, strict=True)):
            if pixels is not None:
                image.paste(Image.fromarray(pixels), self.corners[slot])
            self._draw_doubts(draw, slot, side.doubts(tick))
            remark, own = side.remark(tick), tick - side.offset
            start = self._left(slot) + self._width - width_of(remark, _SMALL)
            write(draw, start, baseline, remark, _SMALL, _WARN)
            now = ", ".join(dict.fromkeys(event.name for event in self._markers[slot].between(own, own)))
            write(draw, self._left(slot), baseline, shortened(now, _SMALL, start - self._left(slot) - 8), _SMALL, _TEXT)
        x = round(self._x(tick))
        draw.rectangle((x - 1, self._lanes - 6, x, self._foot), _TEXT)
        self._tracks.draw_values(draw, tick)
        for box in self._values:
            image.paste(self._ground.crop(box), box)
        write(draw, _GAP, image.height - 18, f"tick {tick} / {self.timeline.last}", _LARGE, _TEXT)
        return image

    def _left(self, slot: int) -> int:
        return int(self._grid.cell(slot)[0])

    def _x(self, tick: int) -> float:
        first, last, left = self.timeline.first, self.timeline.last, _GAP + self._gutter
        return left + (self._right - left) * (self.timeline.clamp(tick) - first) / max(last - first, 1)

    def _draw_mark(self, kind: str, x: int, y: int) -> None:
        mark = self._marks[kind]
        self._ground.paste(mark.on_dark, (x - _MARK // 2, y - _MARK // 2), self._stencils[mark])

    def _draw_doubts(self, draw: ImageDraw.ImageDraw, slot: int, doubts: Sequence[str]) -> None:
        """On the picture itself, so that no crop of it loses them."""
        left, top = self.corners[slot]
        right = max(left + self.sizes[slot][0], self._left(slot) + self._width // 2) - 8
        for row, doubt in enumerate(doubts):
            x, y = right - width_of(doubt, _SMALL) - 16, top + self.sizes[slot][1] - 31 - row * 30
            draw.rounded_rectangle((x, y, right, y + 25), 5, _WARN)
            write(draw, x + 8, y + 18, doubt, _SMALL, _STAGE)

    def _draw_slot(self, draw: ImageDraw.ImageDraw, slot: int, side: Side) -> None:
        left, run, bottom = self._left(slot), side.run, _HEAD + self._height
        draw.rounded_rectangle((left, 16, left + 28, 44), 6, _SLOTS[slot])
        write(draw, left + 14 - width_of(SLOT_NAMES[slot], 18) / 2, 37, SLOT_NAMES[slot], 18, _STAGE)
        doubt = "" if run.passed else "failed"
        start = left + self._width - width_of(doubt, _SMALL)
        write(draw, start, 37, doubt, _SMALL, _WARN)
        write(draw, left + 40, 38, shortened(run.label, _LARGE, start - left - 48), _LARGE, _TEXT)
        draw.rectangle((left, _HEAD, left + self._width - 1, bottom - 1), _STAGE)
        if side.playable is None:
            for row, line in enumerate(textwrap.wrap(side.why_no_picture, 64, max_lines=3)):
                x = left + (self._width - width_of(line, _SMALL)) / 2
                write(draw, x, _HEAD + self._height / 2 + 22 * row, line, _SMALL, _DIM)
        facts = f"measured {measured_text(run)}"
        if slot and not measured_alike(self._sides[0].run, run):
            facts += " · not measured as A is"
        elif slot and (change := measured_since(self._sides[0].run, run)) is not None:
            facts += f" · B − A {amount(change, signed=True)}"
        write(draw, left, bottom + 28, shortened(facts, 18, self._width), 18, _SLOTS[slot])

    def _draw_lane(self, draw: ImageDraw.ImageDraw, slot: int, side: Side) -> None:
        top, run = self._lanes + slot * _LANE, side.run
        bottom = top + _LANE - 6
        write(draw, _GAP, top + 20, SLOT_NAMES[slot], _SMALL, _SLOTS[slot])
        draw.rounded_rectangle((self._x(side.offset), top, self._x(side.offset + run.frames), bottom), 4, _RAISED)
        marks = dict.fromkeys((each.name, round(self._x(each.tick + side.offset))) for each in run.markers)
        if (span := run.measurement.span) and span.end is not None:
            start, end = self._x(span.start + side.offset), self._x(span.end + side.offset)
            draw.rectangle((start, top, end, bottom), _SPANS[slot])
            text = span_text(span, run.rule)[1]
            # In the widest gap between markers, as one on a digit or the sign would make it another number.
            edges = sorted({start, end, *(x for _, x in marks if start < x < end)})
            left, right = max(pairwise(edges), key=lambda gap: gap[1] - gap[0], default=(start, end))
            if (spare := right - left - width_of(text, 14)) > _MARK + 4:
                write(draw, left + spare / 2, top + 19, text, 14, _TEXT)
                self._values.append((round(left + spare / 2) - 3, top + 5, round(right - spare / 2) + 3, bottom - 4))
        for kind, x in marks:
            self._draw_mark(kind, x, (top + bottom) // 2)

    def _draw_legend(self, draw: ImageDraw.ImageDraw) -> None:
        x, baseline = 290.0, self._ground.height - 20
        for kind in self._marks:
            name = shortened(kind, _SMALL, 200)
            if x + width_of(name, _SMALL) + 60 > self._ground.width:
                write(draw, x, baseline, "…", _SMALL, _DIM)
                return
            self._draw_mark(kind, round(x), baseline - 6)
            x = write(draw, x + 14, baseline, name, _SMALL, _DIM) + 30
