"""Choosing what tracks draw on the pictures."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from runbox_desktop.presentation.overlays import Overlays
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.common.widgets import menu_text
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.state.tracking import Tracking
from runbox_desktop.ui.state.wall_tracks import WallTracks
from runbox_desktop.ui.tracks.view_dialog import ViewDialog

_TOGGLES = ("trails", "ghosts", "inputs")
_MOST_IN_MENU = 40


class OverlayMenu(QObject):
    def __init__(
        self,
        tracking: Tracking,
        wall: WallTracks,
        player: SyncedPlayer,
        canvas: Canvas,
        actions: Actions,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self._tracking = tracking
        self._wall = wall
        self._player = player
        self._canvas = canvas
        self._actions = actions
        self._window = window
        self._menu = actions.menus["points"]
        for name in _TOGGLES:
            actions[name].setChecked(True)
            actions[name].toggled.connect(self._refresh)
        actions.bind({"set-view": self._ask_for_view})
        self._menu.aboutToShow.connect(self._list_points)
        tracking.changed.connect(self._refresh)
        wall.changed.connect(self._refresh)
        tracking.previewed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        sides, renderer = self._tracking.sides, self._canvas.renderer
        renderer.sides = sides
        renderer.preview = self._tracking.preview
        renderer.wall_sides = self._wall.sides
        fields = self._wall.fields or self._tracking.fields
        renderer.overlays = Overlays(fields.points, *(self._actions[name].isChecked() for name in _TOGGLES))
        tracked = [side for side in sides if side and (side.points or side.tracks.inputs)]
        for name in _TOGGLES:
            self._actions[name].setVisible(any(side.view for side in tracked))
        if any(side.view and side.points for side in self._wall.sides):
            self._actions["trails"].setVisible(True)
        self._actions["set-view"].setVisible(any(side.run.view is None for side in tracked))
        self._menu.menuAction().setVisible(any(len(side.points) > 1 for side in tracked))
        self._canvas.update()

    def _list_points(self) -> None:
        sides = [side for side in self._tracking.sides if side]
        shown = list(dict.fromkeys(each for side in sides for each in self._canvas.renderer.overlays.points_of(side)))
        self._menu.clear()
        for point in list(dict.fromkeys(each for side in sides for each in side.points))[:_MOST_IN_MENU]:
            toggled = [each for each in shown if each != point] if point in shown else [*shown, point]
            action = self._menu.addAction(menu_text(point), partial(self._tracking.remember, "points", toggled))
            action.setCheckable(True)
            action.setChecked(point in shown)

    def _ask_for_view(self) -> None:
        size = next((shot.size for shot in self._player.showing.shots if shot and shot.size), (0, 0))
        dialog = ViewDialog(self._tracking, size, self._window)
        dialog.open()
        # Clear of the pictures, which show what it does.
        dialog.move(dialog.x(), self._window.geometry().bottom() - dialog.frameGeometry().height())
