"""What tracks add to the window. Runs without tracks, measures or sound get none of it."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.tracks import TrackDivergence
from runbox_desktop.presentation.lanes import TrackLane, lanes_on_offer
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.goal_dragging import GoalDragging
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, menu_button, row
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.tape_editor import TapeEditor
from runbox_desktop.ui.state.wall_tracks import WallTracks
from runbox_desktop.ui.tracks.edit_bar import EditBar
from runbox_desktop.ui.tracks.lane_chooser import LaneChooser
from runbox_desktop.ui.tracks.lane_editing import LaneEditing
from runbox_desktop.ui.tracks.lanes import Lanes, LanesPage
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER
from runbox_desktop.ui.tracks.measuring import Measuring
from runbox_desktop.ui.tracks.overlay_menu import OverlayMenu
from runbox_desktop.ui.tracks.paths import Paths


class TrackTabs(SourceTabs):
    needs_room = False

    def __init__(self, context: Context, timeline: Timeline, canvas: Canvas, editor: TapeEditor) -> None:
        super().__init__(context)
        self._context, self._timeline = context, timeline
        tracking, player, actions = context.tracking, context.slots.player, context.actions
        self._editor = editor
        self._is_editor_shown = False
        self.lanes = Lanes(tracking, player, timeline, LaneEditing(editor, timeline))
        self.paths = Paths(tracking, player, timeline)
        self.edit_bar = EditBar(editor, actions)
        self.edit_bar.typing_ended.connect(canvas.setFocus)
        self.pages = {"Tracks": Panel(column(self.edit_bar, LanesPage(self.lanes), spacing=0)), "Paths": self.paths}
        GoalDragging(editor, canvas)
        self.measuring = Measuring(context.session, tracking, timeline, context.window)
        wall = WallTracks(context.session, context.slots)
        self.overlays = OverlayMenu(tracking, wall, player, canvas, actions, context.window)
        self.chooser = LaneChooser(tracking, actions, timeline)
        self._has_points = False
        self._buttons = QWidget(timeline)
        choose, measure = menu_button("Lanes", self.chooser), button("Measure…", actions["measure"].trigger)
        self.edit = button("Edit", actions["edit-tape"].trigger)
        self.edit.setCheckable(True)
        self.edit.setToolTip(actions["edit-tape"].toolTip())
        self.edit.clicked.connect(self._on_editor)
        self.edit.hide()
        for each in (choose, measure, self.edit):
            each.setProperty("role", "corner")
            each.setStyleSheet("QAbstractButton { padding: 1px 4px; }")
        self._buttons.setLayout(row(choose, measure, self.edit, STRETCH, spacing=3))
        self._buttons.setGeometry(6, 1, GUTTER - 14, 22)
        self._buttons.hide()
        actions.bind({"measure": self.measuring.ask, "first-track": self._go_to_first})
        self.chooser.aboutToShow.connect(lambda: self.wanted.emit(self.pages["Tracks"]))
        self.lanes.menu_asked.connect(self._show_menu)
        tracking.changed.connect(self._refresh)
        editor.changed.connect(self._on_editor)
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
        had_points = self._has_points
        self._has_points = any(side.points for side in sides)
        self.set_relevant(bool(lanes_on_offer(sides, {})) or self._editor.is_editing)
        if had_points != self._has_points:
            self.changed.emit()
        self._buttons.setVisible(self.relevant)
        self._timeline.set_gutter(GUTTER if self.relevant else None)

    def _on_editor(self) -> None:
        editor = self._editor
        self.edit.setVisible(editor.file is not None)
        self.edit.setChecked(editor.is_editing)
        was_shown = self._is_editor_shown
        self._is_editor_shown = editor.is_editing or editor.proposal is not None
        if self._is_editor_shown and not was_shown:
            self.set_relevant(True)
            self.wanted.emit(self.pages["Tracks"])

    def _show_menu(self, lane: TrackLane, point: QPointF, at: QPoint) -> None:
        editor, actions = self._editor, self._context.actions
        if self.lanes.editing.is_its_own(lane):
            menu = QMenu(self._context.window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            editor.select(self.lanes.editing.bar_at(lane, point.x()))
            menu.addAction(actions["delete-press"])
        else:
            menu = self.measuring.lane_menu(lane, point)
        if editor.file:
            menu.addSeparator()
            menu.addActions([actions[name] for name in ("edit-tape", "play-on", "start-here")])
        menu.popup(at)

    def _go_to_first(self) -> None:
        tracking = self._context.tracking
        if found := TrackDivergence.among(tracking.differences):
            self._context.slots.player.go(found.tick)
            if not any(TrackLane("track", name) in tracking.lanes for name in found.tracks):
                tracking.show_lane(TrackLane("track", found.tracks[0]))
            self.wanted.emit(self.pages["Tracks"])
        elif not tracking.reading:
            self._context.session.notices.tell(Notice("No track differs.", topic="difference"))
