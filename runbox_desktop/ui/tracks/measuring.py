"""The menus of markers and lanes, from which a measure is made: right-click where it starts, then where it ends."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.moments import moments_between
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.games.config.old_height import height_correction
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.wording import moment_text
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common.widgets import menu_text
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.tracks.measure_dialog import MeasureDialog

_REACH = 12
_MOST_MOMENTS = 4


class Measuring(QObject):
    def __init__(self, session: Session, tracking: Tracking, timeline: Timeline, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._tracking, self._timeline, self._window = session, tracking, timeline, window
        self._start: str | None = None
        timeline.marker_menu_asked.connect(self._show_marker_menu)
        session.opened.connect(partial(self._begin, None))

    def ask(self, name: str = "") -> None:
        """Opens the dialog for a new measure, or to edit the one of this name."""
        sides = [side for side in self._tracking.sides if side]
        known = (side.measures[name].rule for side in sides if name in side.measures)
        if rule := next(filter(None, known), None):
            self._open(name, rule)
        elif sides:
            self._finish(sides[-1].run.rule.start, sides[-1].run.rule.end)

    def correct_height(self) -> None:
        self._session.project_file.change(lambda folder: height_correction(folder).make())

    def lane_menu(self, lane: TrackLane, point: QPointF) -> QMenu:
        tracking, menu = self._tracking, self._menu()
        low, high = (self._timeline.tick_at(point.x() + reach) for reach in (-_REACH, _REACH))
        near: list[str] = []
        for side in tracking.sides:
            track = lane.track_of(side)
            if side and track and lane.kind == "track":
                near += moments_between(track, side.tracks, low - side.offset, high - side.offset)
        self._offer(menu, list(dict.fromkeys(near))[:_MOST_MOMENTS])
        if lane.kind == "measure":
            menu.addAction("Edit the Measure…", partial(self.ask, lane.name))
        if lane.kind == "track" and lane.is_curve(tracking.sides):
            menu.addAction("Show Its Rate of Change", partial(tracking.show_lane, TrackLane("rate", lane.name)))
        if lane.kind == "track" and (tick := tracking.differences.get(lane.name)) is not None:
            menu.addAction(f"Go to Its First Difference, Tick {tick}", partial(self._timeline.go, tick))
        menu.addAction("Move to the Top", partial(tracking.show_lane, lane))
        menu.addAction("Close the Lane", partial(tracking.show_lane, lane, False))
        return menu

    def _show_marker_menu(self, kind: str, at: QPoint) -> None:
        if any(side and isinstance(side.run, Run) for side in self._tracking.sides):
            menu = self._menu()
            self._offer(menu, [kind])
            menu.popup(at)

    def _menu(self) -> QMenu:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _offer(self, menu: QMenu, moments: list[str]) -> None:
        if start := self._start:
            for moment in moments:
                menu.addAction(
                    menu_text(f"Measure from “{moment_text(start)}” to “{moment_text(moment)}”…"),
                    partial(self._finish, start, moment),
                )
        for moment in moments:
            menu.addAction(menu_text(f"Measure from “{moment_text(moment)}”"), partial(self._begin, moment))
        menu.addSeparator()

    def _begin(self, start: str | None) -> None:
        self._start = start
        text = ""
        if start:
            text = f"Measuring from “{moment_text(start)}”. Right-click the marker or the edge where it ends."
        offer = ("Choose from a List…", partial(self._finish, start or "", start or ""))
        self._session.notices.tell(Notice(text, topic="measuring", offer=offer))

    def _finish(self, start: str, end: str) -> None:
        self._begin(None)
        self._open("", NamedMeasure.model_validate({"from": start, "to": end}))

    def _open(self, name: str, rule: NamedMeasure) -> None:
        if self._tracking.game:
            MeasureDialog(self._session, self._tracking, name, rule, self._window).open()
