"""The goal's box on the pictures. It takes the mouse only while the tape is edited, or the goal is proposed."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_box import box_in, with_box
from runbox_desktop.games.tape_editing import with_goal
from runbox_desktop.presentation.goal_shapes import BoxLook, Edge, PlacedBox
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.state.tape_editor import TapeEditor

_CLICK_SLOP = 4
_Cursor = Qt.CursorShape


class _Grip(NamedTuple):
    goal: Goal
    placed: PlacedBox
    edges: list[Edge]
    start: QPointF


class GoalDragging(QObject):
    def __init__(self, editor: TapeEditor, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._editor, self._canvas = editor, canvas
        self._grip: _Grip | None = None
        self._has_moved = False
        self._file = editor.file
        editor.changed.connect(self._show)
        canvas.installEventFilter(self)

    @property
    def _look(self) -> BoxLook:
        if self._editor.is_editing:
            return "editable"
        return "proposed" if self._editor.proposal else "fixed"

    def _show(self) -> None:
        if self._editor.file is not self._file:
            self._file, self._grip = self._editor.file, None
        goal, renderer = self._editor.goal, self._canvas.renderer
        box = box_in(goal) if goal else None
        if (box, self._look) != (renderer.goal_box, renderer.goal_look):
            renderer.goal_box, renderer.goal_look = box, self._look
            self._canvas.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or self._look == "fixed" or self._canvas.dragging:
            return False
        if event.type() == QEvent.Type.MouseMove:
            return self._move(event.position())
        if event.type() == QEvent.Type.MouseButtonRelease:
            grip, self._grip = self._grip, None
            if grip:
                self._editor.drop()
            return grip is not None
        grip = self._grip_at(event.position())
        if grip and event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._has_moved = grip, False
        elif grip and event.button() == Qt.MouseButton.RightButton:
            menu = QMenu(self._canvas)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Remove the Goal's Box", self._remove)
            menu.popup(event.globalPosition().toPoint())
        return grip is not None

    def _grip_at(self, point: QPointF) -> _Grip | None:
        goal = self._editor.goal
        for seen, placed in self._canvas.renderer.placed_goals.values():
            if goal and seen.contains(point) and (edges := placed.edges_at(point.x(), point.y())):
                return _Grip(goal, placed, edges, point)
        return None

    def _move(self, point: QPointF) -> bool:
        grip = self._grip
        if grip is None:
            under = self._grip_at(point)
            if under:
                self._canvas.setCursor(_cursor_for(under.edges))
            return under is not None
        moved = point - grip.start
        self._has_moved = self._has_moved or moved.manhattanLength() > _CLICK_SLOP
        if self._has_moved:
            self._set(with_box(grip.goal, grip.placed.dragged(grip.edges, moved.x(), moved.y())))
        return True

    def _set(self, goal: Goal | None) -> None:
        editor = self._editor
        if editor.file and editor.is_editing:
            editor.drag(with_goal(editor.file.tape, goal))
        elif editor.file:
            editor.propose(editor.file.path, goal)

    def _remove(self) -> None:
        goal = self._editor.goal
        self._set(with_box(goal, None) if goal and self._editor.is_editing else None)
        self._editor.drop()


def _cursor_for(edges: list[Edge]) -> Qt.CursorShape:
    if len(edges) > 1:
        return _Cursor.SizeAllCursor
    return _Cursor.SizeHorCursor if edges[0][0] == "x" else _Cursor.SizeVerCursor
