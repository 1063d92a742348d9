"""Play, step, speed and loop."""

from fractions import Fraction
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QSizePolicy

from runbox_desktop.core.timing.transport import SPEEDS
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.bay.tick_field import TickField
from runbox_desktop.ui.common.widgets import Panel, chip, label, menu_button, row, tool
from runbox_desktop.ui.playback.synced_player import SyncedPlayer

_MOVES = ("first", "back-10", "back", "play", "forward", "forward-10", "last")
_MARKERS = ("marker-back", "marker-forward")


def _speed_text(speed: Fraction) -> str:
    return f"{float(speed):g}×"


class PlaybackControls(Panel):
    def __init__(self, player: SyncedPlayer, marking: Marking, actions: Actions) -> None:
        super().__init__()
        self._player, self._actions = player, actions
        self._shown: object = None
        self._usual_speed: Fraction | None = None
        """The speed to go back to, after J or L was pressed again for more."""
        self.range = chip("Clear the loop range", actions["loop-all"].trigger)
        self.tick = TickField(player)
        self.tick.setToolTip(actions["go"].toolTip())
        self._unit, self._length = label(role="dim"), label(role="dim")
        self.buttons = {name: tool(actions[name]) for name in (*_MOVES, *_MARKERS, "loop")}
        menu, group = QMenu(self), QActionGroup(self)
        self._speeds = {speed: menu.addAction(_speed_text(speed), partial(player.set_speed, speed)) for speed in SPEEDS}
        for action in self._speeds.values():
            action.setCheckable(True)
            group.addAction(action)
        self.speed = menu_button("Speed", menu)
        self.speed.setFixedWidth(self.fontMetrics().horizontalAdvance("0.25× ▾") + 22)
        moves, markers = ([self.buttons[name] for name in names] for names in (_MOVES, _MARKERS))
        self.setLayout(row(*moves, 8, *markers, 8, self.speed, 4, self.buttons["loop"], 2, self.range, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.position = Panel(row(self._unit, self.tick, self._length, spacing=5))
        self.position.setSizePolicy(self.sizePolicy())
        transport = player.transport
        actions.bind(
            {
                "play": lambda: player.pause() if transport.playing else player.play(),
                "slower": partial(self._shift_speed, -1),
                "faster": partial(self._shift_speed, 1),
                "loop": lambda: player.set_loop(not transport.looping, transport.loop_range),
                "reverse": partial(self._shuttle, -1),
                "stop": player.pause,
                "onward": partial(self._shuttle, 1),
                "loop-in": self._start_loop_here,
                "loop-out": self._end_loop_here,
                "loop-span": self._loop_span,
                "loop-all": lambda: player.set_loop(transport.looping, None),
                "back": partial(player.step, -1),
                "forward": partial(player.step, 1),
                "back-10": partial(player.step, -10),
                "forward-10": partial(player.step, 10),
                "first": lambda: player.go(transport.first),
                "last": lambda: player.go(transport.last),
                "go": self.tick.begin,
                "marker-back": partial(marking.go, -1),
                "marker-forward": partial(marking.go, 1),
            }
        )
        player.moved.connect(self._refresh)
        self._refresh()

    def _shift_speed(self, by: int) -> None:
        at = SPEEDS.index(self._player.transport.speed) + by
        self._player.set_speed(SPEEDS[min(max(at, 0), len(SPEEDS) - 1)])

    def _shuttle(self, direction: int) -> None:
        transport = self._player.transport
        if transport.playing and transport.direction == direction:
            self._usual_speed = self._usual_speed or transport.speed
            self._shift_speed(1)
        else:
            self._restore_speed()
            self._player.play(direction)

    def _restore_speed(self) -> None:
        speed, self._usual_speed = self._usual_speed, None
        if speed:
            self._player.set_speed(speed)

    def _start_loop_here(self) -> None:
        transport = self._player.transport
        _, end = transport.loop_range or (transport.first, transport.last)
        self._player.set_loop(True, (transport.tick, end if end > transport.tick else transport.last))

    def _end_loop_here(self) -> None:
        transport = self._player.transport
        start, _ = transport.loop_range or (transport.first, transport.last)
        self._player.set_loop(True, (start if start < transport.tick else transport.first, transport.tick))

    def _loop_span(self) -> None:
        """Loops around the span nearest to the playhead in each run, so that both are seen whole."""
        tick = self._player.transport.tick
        ends: list[int] = []
        for run, offset in zip(self._player.runs, self._player.offsets, strict=True):
            if run and run.measurement.spans:
                spans = (
                    (each.start + offset, (run.frames if each.end is None else each.end) + offset)
                    for each in run.measurement.spans
                )
                ends += min(spans, key=lambda span: max(span[0] - tick, tick - span[1], 0))
        if ends:
            self._player.set_loop(True, (min(ends), max(ends)))
            self._player.play()

    def _refresh(self) -> None:
        transport, loaded = self._player.transport, any(self._player.clips)
        if not transport.playing:
            self._restore_speed()
        unit = next((clip_player.run.unit for clip_player in self._player.clips if clip_player), "tick")
        state = (
            transport.loop_range,
            transport.playing,
            transport.speed,
            transport.looping,
            transport.last,
            loaded,
            unit,
        )
        if state == self._shown:
            return
        self._shown = state
        self._actions.set_icon("play", "pause" if transport.playing else "play")
        self._actions["loop"].setChecked(transport.looping)
        self._actions.enable(loaded, *_MOVES, *_MARKERS, "go", "reverse", "onward", "loop-in", "loop-out", "loop-span")
        self.range.setText("–".join(map(str, transport.loop_range or ())))
        self.range.setVisible(transport.loop_range is not None)
        self._speeds[transport.speed].setChecked(True)
        self.speed.setText(f"{_speed_text(transport.speed)} ▾")
        self._unit.setText(unit)
        self._length.setText(f"/ {transport.last}")
        self.tick.setEnabled(loaded)
        self.tick.setFixedWidth(self.tick.fontMetrics().horizontalAdvance(f"-{max(transport.last, 999)}") + 22)
        self.tick.refresh()
