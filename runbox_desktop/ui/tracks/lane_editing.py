"""The input lanes while a tape is edited: what they show, and what the mouse does in them."""

from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from runbox_desktop.core.tracks.tracks import is_input
from runbox_desktop.games import tape_editing as rules
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import Bar, bars_of
from runbox_desktop.presentation.lane_shapes import LaneArea
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.tape_shapes import bar_shapes, range_shapes, veil_shapes
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common.shape_painting import paint_shapes
from runbox_desktop.ui.state.tape_editor import TapeEditor
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER, LanesRenderer

RANGE_LANE = TrackLane("track", "start and end")
_INPUT = "input."
_REACH = 6
_CLICK_SLOP = 4
_Part = Literal["press", "release", "whole", "gap", "start", "end"]
_CURSORS = {"whole": Qt.CursorShape.OpenHandCursor, "gap": Qt.CursorShape.CrossCursor}
_HINTS = {
    "gap": "Drag to draw a press. A click moves the playhead.",
    "start": "Drag to where the run begins. The ticks before it are still played.",
    "end": "Drag to where the run ends.",
}


class _Grip(NamedTuple):
    part: _Part
    bar: Bar
    """In a gap, it has no length and lies at the pointer."""
    x: float


class LaneEditing:
    def __init__(self, editor: TapeEditor, timeline: Timeline) -> None:
        self.editor = editor
        self._timeline = timeline
        self._grip: _Grip | None = None
        self._gripped_tape: Tape | None = None
        self._gripped_tick = 0.0
        self._has_moved = False

    @property
    def is_gripping(self) -> bool:
        return self._grip is not None

    def lanes_with(self, usual: list[TrackLane]) -> list[TrackLane]:
        """While editing, every input of the tape has a lane, above the others."""
        file = self.editor.file
        if not (file and self.editor.is_editing):
            return usual
        names = dict.fromkeys([*file.saved.shown, *self.editor.added_inputs, *file.tape.shown])
        inputs = [TrackLane("track", _INPUT + name) for name in names]
        return [RANGE_LANE, *inputs, *(lane for lane in usual if not (lane.kind == "track" and is_input(lane.name)))]

    def is_its_own(self, lane: TrackLane) -> bool:
        return self.editor.is_editing and (lane == RANGE_LANE or bool(_input_of(lane)))

    def paint(self, painter: QPainter, renderer: LanesRenderer) -> None:
        tape, selected = self.editor.tape, self.editor.selected
        if not (tape and self.editor.is_editing):
            return
        first, last = (tick + self.editor.shift for tick in renderer.in_view)
        for lane, top, height in zip(renderer.lanes, renderer.tops, renderer.heights, strict=False):
            area = LaneArea(first, last, renderer.width, height - 1)
            name = _input_of(lane)
            if self.is_its_own(lane):
                painter.fillRect(0, top, 3, height, QColor(renderer.colors.warn))
            painter.save()
            painter.translate(GUTTER, top)
            painter.setClipRect(0, 0, renderer.width + 1, height - 1)
            if lane == RANGE_LANE:
                paint_shapes(painter, range_shapes(tape.first_tick, tape.ticks, area), renderer.colors)
            elif name:
                spans = [(bar.first, bar.release) for bar in bars_of(tape, name)]
                own = (selected.first, selected.release) if selected and selected.name == name else None
                paint_shapes(painter, bar_shapes(spans, own, area), renderer.colors)
            paint_shapes(painter, veil_shapes(tape.first_tick, tape.ticks, area), renderer.colors)
            painter.restore()

    def bar_at(self, lane: TrackLane | None, x: float) -> Bar | None:
        grip = self._grip_at(lane, x)
        return grip.bar if grip and grip.part in ("press", "release", "whole") else None

    def cursor_at(self, lane: TrackLane | None, x: float) -> Qt.CursorShape:
        grip = self._grip or self._grip_at(lane, x)
        return _CURSORS.get(grip.part, Qt.CursorShape.SizeHorCursor) if grip else Qt.CursorShape.ArrowCursor

    def hint_at(self, lane: TrackLane | None, x: float) -> str:
        grip = self._grip_at(lane, x)
        if grip is None:
            return ""
        name, first, release = grip.bar
        about_bar = f"{name} from {first} to {release}\nDrag it or an end. To delete it, click it and press Delete."
        return _HINTS.get(grip.part, about_bar)

    def press(self, lane: TrackLane | None, point: QPointF) -> bool:
        """Returns whether the editor takes this press of the left button."""
        self._grip = self._grip_at(lane, point.x())
        if self._grip is None:
            return False
        self._gripped_tape, self._gripped_tick = self.editor.tape, self._tick_at(point.x())
        self._has_moved = False
        self.editor.select(self.bar_at(lane, point.x()))
        return True

    def move(self, x: float) -> None:
        grip, file = self._grip, self.editor.file
        # An undo, or another scenario, may have come in the middle of the drag.
        if not (grip and file and self.editor.is_editing and file.tape is self._gripped_tape):
            return
        self._has_moved = self._has_moved or abs(x - grip.x) > _CLICK_SLOP
        if not self._has_moved:
            return
        tape = _dragged(file.tape, grip, round(self._tick_at(x) - self._gripped_tick))
        others = set(bars_of(file.tape, grip.bar.name)) - {grip.bar}
        self.editor.selected = next((bar for bar in bars_of(tape, grip.bar.name) if bar not in others), None)
        self.editor.drag(tape)

    def release(self) -> None:
        grip, self._grip = self._grip, None
        if self._has_moved:
            self.editor.drop()
        elif grip:
            self._timeline.go(round(self._timeline.tick_at(grip.x)))

    def _tick_at(self, x: float) -> float:
        return self._timeline.tick_at(x) + self.editor.shift

    def _x_of(self, tick: int) -> float:
        return self._timeline.x_of(tick - self.editor.shift)

    def _grip_at(self, lane: TrackLane | None, x: float) -> _Grip | None:
        tape = self.editor.tape
        if not (tape and lane and self.editor.is_editing) or x < GUTTER - _REACH:
            return None
        if lane == RANGE_LANE:
            whole = Bar("", tape.first_tick, tape.ticks)
            part = self._part_at(whole, x)
            if part == "press":
                return _Grip("start", whole, x)
            return _Grip("end", whole, x) if part == "release" else None
        name = _input_of(lane)
        if not name:
            return None
        tick = self._tick_at(x)
        nearest = min(bars_of(tape, name), key=lambda bar: max(bar.first - tick, tick - bar.release), default=None)
        if nearest and (part := self._part_at(nearest, x)):
            return _Grip(part, nearest, x)
        return _Grip("gap", Bar(name, round(tick), round(tick)), x)

    def _part_at(self, bar: Bar, x: float) -> _Part | None:
        """A short bar is moved from inside, and has its ends just outside."""
        left, right = self._x_of(bar.first), self._x_of(bar.release)
        right = max(right, left + _CLICK_SLOP)
        inside = min(_REACH, (right - left) / 4)
        if not left - _REACH <= x <= right + _REACH:
            return None
        if x < left + inside:
            return "press"
        return "release" if x > right - inside else "whole"


def _input_of(lane: TrackLane) -> str:
    return lane.name.removeprefix(_INPUT) if lane.kind == "track" and lane.name.startswith(_INPUT) else ""


def _dragged(tape: Tape, grip: _Grip, by: int) -> Tape:
    bar = grip.bar
    match grip.part:
        case "whole":
            return rules.moved(tape, bar, by)
        case "press":
            return rules.with_press_at(tape, bar, bar.first + by)
        case "release":
            return rules.with_release_at(tape, bar, bar.release + by)
        case "gap":
            return rules.drawn(tape, bar.name, bar.first, bar.first + by)
        case "start":
            return rules.starting_at(tape, bar.first + by)
        case "end":
            return rules.ending_at(tape, bar.release + by)
