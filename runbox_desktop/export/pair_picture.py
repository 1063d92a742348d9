"""Drawing the pair side by side, with labels, the tick, markers and the measured span."""

import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw

from runbox_desktop.core.comparing.comparison import measured_alike
from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.export.lanes_picture import GUTTER, LanesPicture
from runbox_desktop.export.lettering import shortened, width_of, write
from runbox_desktop.export.marker_drawing import PixelBox, draw_marker, draw_marker_lane
from runbox_desktop.export.sides import Side, timeline_of
from runbox_desktop.media.pixels import Pixels, fitted
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.marker_lane import MarkerLane
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.presentation.slot_grid import SlotGrid
from runbox_desktop.presentation.wording import leading_text

_GAP, _HEAD, _FOOT, _LANE, _LEGEND = 20, 56, 76, 34, 52
_NARROWEST, _WIDEST, _TALLEST = 640, 930, 720
_SMALL, _LARGE = 16, 21


class PairPicture:
    def __init__(self, sides: Sequence[Side], lanes: Sequence[TrackLane] = ()) -> None:
        self._sides = sides
        self.timeline = timeline_of(sides)
        self._markers = [Markers(side.run) for side in sides]
        self._styles = MarkerStyles().of_all([side.run for side in sides])
        natural = [side.playable.clip.size if side.playable else (_NARROWEST, 120) for side in sides]
        self._width = min(max(_NARROWEST, *(width for width, _ in natural)), _WIDEST) // 2 * 2
        self.sizes = [fitted(size, (self._width, _TALLEST), _WIDEST) for size in natural]
        self._height = (max(height for _, height in self.sizes) + 1) // 2 * 2
        self._grid = SlotGrid(self._width, self._height, _GAP, _HEAD, _FOOT)
        corners = (self._grid.corner(slot, *size) for slot, size in enumerate(self.sizes))
        self.corners = [(int(left), int(top)) for left, top in corners]
        """The top left of each picture."""
        self._lanes_top = int(self._grid.pitch)
        self._right = self._left(1) + self._width
        self._tracks = LanesPicture(lanes, [side.recorded for side in sides], _GAP, self._lanes_top + 2 * _LANE)
        self._gutter = GUTTER if lanes else 32
        self._foot = self._lanes_top + 2 * _LANE + self._tracks.height
        self._ground = Image.new("RGB", (self._right + _GAP, self._foot + _LEGEND), DARK.window)
        self._tracks.draw_ground(self._ground, self.timeline, self._right)
        self._numbers: list[PixelBox] = []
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
            self._draw_clip_warnings(draw, slot, side.clip_warnings(tick))
            remark, own = side.remark(tick), tick - side.offset
            start = self._left(slot) + self._width - width_of(remark, _SMALL)
            write(draw, start, baseline, remark, _SMALL, DARK.warn)
            now = ", ".join(dict.fromkeys(event.name for event in self._markers[slot].between(own, own)))
            write(
                draw,
                self._left(slot),
                baseline,
                shortened(now, _SMALL, start - self._left(slot) - 8),
                _SMALL,
                DARK.text,
            )
        x = round(self._x(tick))
        draw.rectangle((x - 1, self._lanes_top - 6, x, self._foot), DARK.text)
        self._tracks.draw_values(draw, tick)
        for box in self._numbers:
            image.paste(self._ground.crop(box), box)
        write(draw, _GAP, image.height - 18, f"tick {tick} / {self.timeline.last}", _LARGE, DARK.text)
        return image

    def _left(self, slot: int) -> int:
        return int(self._grid.cell(slot)[0])

    def _x(self, tick: int) -> float:
        first, last, left = self.timeline.first, self.timeline.last, _GAP + self._gutter
        return left + (self._right - left) * (self.timeline.clamp(tick) - first) / max(last - first, 1)

    def _draw_clip_warnings(self, draw: ImageDraw.ImageDraw, slot: int, warnings: Sequence[str]) -> None:
        """They are on the picture itself, so that no crop of it loses them."""
        left, top = self.corners[slot]
        right = max(left + self.sizes[slot][0], self._left(slot) + self._width // 2) - 8
        for row, warning in enumerate(warnings):
            x, y = right - width_of(warning, _SMALL) - 16, top + self.sizes[slot][1] - 31 - row * 30
            draw.rounded_rectangle((x, y, right, y + 25), 5, DARK.warn)
            write(draw, x + 8, y + 18, warning, _SMALL, DARK.stage)

    def _draw_slot(self, draw: ImageDraw.ImageDraw, slot: int, side: Side) -> None:
        left, run, bottom = self._left(slot), side.run, _HEAD + self._height
        draw.rounded_rectangle((left, 16, left + 28, 44), 6, DARK.slot(slot))
        write(draw, left + 14 - width_of(SLOT_NAMES[slot], 18) / 2, 37, SLOT_NAMES[slot], 18, DARK.stage)
        alarm = "" if run.passed else "failed"
        start = left + self._width - width_of(alarm, _SMALL)
        write(draw, start, 37, alarm, _SMALL, DARK.warn)
        write(draw, left + 40, 38, shortened(run.label, _LARGE, start - left - 48), _LARGE, DARK.text)
        draw.rectangle((left, _HEAD, left + self._width - 1, bottom - 1), DARK.stage)
        if side.playable is None:
            for row, line in enumerate(textwrap.wrap(side.why_no_picture, 64, max_lines=3)):
                x = left + (self._width - width_of(line, _SMALL)) / 2
                write(draw, x, _HEAD + self._height / 2 + 22 * row, line, _SMALL, DARK.dim)
        leading = _leading_of(side)
        facts = leading_text(leading)
        if slot and leading.measure is None and not measured_alike(self._sides[0].run, run):
            facts += " · not measured as A is"
        elif slot and (change := leading.since(_leading_of(self._sides[0]))) is not None:
            facts += f" · B − A {amount(change, signed=True)}"
        write(draw, left, bottom + 28, shortened(facts, 18, self._width), 18, DARK.slot(slot))

    def _draw_lane(self, draw: ImageDraw.ImageDraw, slot: int, side: Side) -> None:
        top, left = self._lanes_top + slot * _LANE, _GAP + self._gutter
        write(draw, _GAP, top + 20, SLOT_NAMES[slot], _SMALL, DARK.slot(slot))
        first, last = self.timeline.first - side.offset, self.timeline.last - side.offset
        lane = MarkerLane(self._markers[slot], left, top, self._right - left, _LANE - 6, first, last)
        if number := draw_marker_lane(self._ground, lane, DARK.slot(slot), self._styles):
            self._numbers.append(number)

    def _draw_legend(self, draw: ImageDraw.ImageDraw) -> None:
        x, baseline = 290.0, self._ground.height - 20
        for kind, style in self._styles.items():
            name = shortened(kind, _SMALL, 200)
            if x + width_of(name, _SMALL) + 60 > self._ground.width:
                write(draw, x, baseline, "…", _SMALL, DARK.dim)
                return
            draw_marker(self._ground, style, x, baseline - 6)
            x = write(draw, x + 14, baseline, name, _SMALL, DARK.dim) + 30


def _leading_of(side: Side) -> Leading:
    return Leading.of(side.run, side.recorded.measures if side.recorded else {})
