"""What tracks add to the window. Runs without tracks, measures or sound get none of it."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QWidget

from runbox_desktop.core.run import Run
from runbox_desktop.core.tracks import TrackDivergence
from runbox_desktop.presentation.lanes import TrackLane, lanes_on_offer
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common.widgets import STRETCH, button, menu_button, row
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.tracks.lane_chooser import LaneChooser
from runbox_desktop.ui.tracks.lanes import Lanes, LanesPage
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER
from runbox_desktop.ui.tracks.measuring import Measuring
from runbox_desktop.ui.tracks.overlay_menu import OverlayMenu
from runbox_desktop.ui.tracks.paths import Paths


class TrackTabs(SourceTabs):
    needs_room = False

    def __init__(self, context: Context, timeline: Timeline, canvas: Canvas) -> None:
        super().__init__(context)
        self._context, self._timeline = context, timeline
        tracking, player, actions = context.tracking, context.slots.player, context.actions
        self.lanes, self.paths = Lanes(tracking, player, timeline), Paths(tracking, player, timeline)
        self.pages = {"Tracks": LanesPage(self.lanes), "Paths": self.paths}
        self.measuring = Measuring(context.session, tracking, timeline, context.window)
        self.overlays = OverlayMenu(tracking, player, canvas, actions, context.window)
        self.chooser = LaneChooser(tracking, actions, timeline)
        self._has_points = False
        self._buttons = QWidget(timeline)
        choose, measure = menu_button("Lanes", self.chooser), button("Measure…", actions["measure"].trigger)
        for each in (choose, measure):
            each.setProperty("role", "corner")
        self._buttons.setLayout(row(choose, measure, STRETCH, spacing=4))
        self._buttons.setGeometry(10, 1, GUTTER - 40, 22)
        self._buttons.hide()
        actions.bind({"measure": self.measuring.ask, "first-track": self._go_to_first})
        self.chooser.aboutToShow.connect(lambda: self.wanted.emit(self.pages["Tracks"]))
        self.lanes.menu_asked.connect(self._show_menu)
        tracking.changed.connect(self._refresh)
        self._refresh()

    def shows(self, page: QWidget) -> bool:
        return self.relevant and (page is not self.paths or self._has_points)

    def show_measure(self, name: str) -> None:
        self._context.tracking.show_lane(TrackLane("measure", name))
        self.wanted.emit(self.pages["Tracks"])

    def _refresh(self) -> None:
        tracking, slots, actions = self._context.tracking, self._context.slots, self._context.actions
        sides = [side for side in tracking.sides if side]
        actions.enable(any(isinstance(side.run, Run) for side in sides), "measure")
        actions.enable(len(sides) == 2 and all(side.tracks.by_name for side in sides), "first-track")
        self._buttons.setVisible(self.relevant and not (slots.blind or slots.wall))
        if tracking.reading or slots.blind or slots.wall:
            return
        had_points, self._has_points = self._has_points, any(side.points for side in sides)
        self.set_relevant(bool(lanes_on_offer(sides, {})))
        if had_points != self._has_points:
            self.changed.emit()
        self._buttons.setVisible(self.relevant)
        self._timeline.set_gutter(GUTTER if self.relevant else None)

    def _show_menu(self, lane: TrackLane, point: QPointF, at: QPoint) -> None:
        self.measuring.lane_menu(lane, point).popup(at)

    def _go_to_first(self) -> None:
        tracking = self._context.tracking
        if found := TrackDivergence.among(tracking.differences):
            self._context.slots.player.go(found.tick)
            if not any(TrackLane("track", name) in tracking.lanes for name in found.tracks):
                tracking.show_lane(TrackLane("track", found.tracks[0]))
            self.wanted.emit(self.pages["Tracks"])
        elif not tracking.reading:
            self._context.session.notices.tell(Notice("No track differs.", topic="difference"))
