"""Small parts that every pane is built from. Text from files is never read as markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFontDatabase, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from runbox_desktop.presentation.palette import DARK
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.painting import draw_text, first_that_fits, one_line

STRETCH = None
_WIDEST_STEP = 460
W = TypeVar("W", bound=QWidget)

Part = QWidget | QLayout | int | None
"""A number is a gap, and STRETCH takes the spare room."""


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margins: tuple[int, int, int, int], spacing: int) -> None:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, margins, spacing)
    return layout


def column(*parts: Part, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, margins, spacing)
    return layout


class Panel(QWidget):
    def __init__(self, layout: QLayout | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("panel", True)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if layout:
            self.setLayout(layout)


def centered(layout: QLayout) -> QHBoxLayout:
    """For a page of one step, which fills a narrow pane and stands in the middle of a wide one."""
    page = Panel(layout)
    page.setMaximumWidth(_WIDEST_STEP)
    result = row(STRETCH, page, STRETCH, spacing=0)
    result.setStretchFactor(page, 1)
    return result


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:
        # A long path has no place to break, and must not push the pane wider.
        result.setMinimumWidth(1)
    return result


class ElidedLabel(QLabel):
    """One line that gives way, and never widens its pane."""

    def __init__(self, role: str = "", *, keeps_end: bool = False) -> None:
        """With `keeps_end` it loses its middle."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._keeps_end = keeps_end
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            color = self.palette().color(self.foregroundRole()).name()
            box, text = QRectF(self.contentsRect()), self.text()
            if self._keeps_end:
                text = first_that_fits([text], self.font(), box.width())
            draw_text(painter, box, text, color, self.font())


def tool(action: QAction, *, text: bool = False) -> QToolButton:
    """A button for an action. A click on it leaves the keyboard where it was."""
    result = QToolButton()
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setDefaultAction(action)
    result.setIconSize(QSize(18, 18))
    result.setAccessibleName(action.text().replace("&", ""))
    if text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def menu_button(name: str, menu: QMenu) -> QToolButton:
    result = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", "menu")
    result.setMenu(menu)
    result.setAccessibleName(name)
    result.setToolTip(name)
    result.setText(f"{name} ▾")
    return result


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    result = QPushButton(menu_text(text), autoDefault=False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", role)
    result.setAccessibleName(text)
    result.clicked.connect(lambda: clicked())
    return result


def tip(text: str) -> str:
    """A tooltip guesses whether its text is markup, so it is always given markup."""
    wrap = "pre" if max(map(len, text.splitlines()), default=0) < 80 else "pre-wrap"
    return f"<p style='white-space:{wrap}'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    return one_line(text).replace("&", "&&")


def chip(name: str, clicked: Callable[[], object]) -> QToolButton:
    """Shows a state that is not the usual one. A click ends it."""
    result = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    result.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    result.setIcon(theme.icon("close", DARK.stage))
    result.setIconSize(QSize(14, 14))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setProperty("role", "chip")
    result.setAccessibleName(name)
    result.setToolTip(name)
    result.clicked.connect(lambda: clicked())
    return result


def is_typing(event: QKeyEvent) -> bool:
    command = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
    return bool(event.text()) and event.text().isprintable() and not event.modifiers() & command


def code_view(name: str, text: str = "") -> QPlainTextEdit:
    """A program's or a file's own words, to be read and copied."""
    view = QPlainTextEdit(text, readOnly=True)
    view.setProperty("role", "code")
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(theme.font(0.92).pointSizeF())
    view.setFont(font)
    view.setAccessibleName(name)
    return view


def by_tab_only(widget: W) -> W:
    """A click on it leaves the keyboard with the pictures."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def scroller(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(Panel(layout))
    return area
