"""Colours, light and dark, and icons drawn in them."""

import json
from dataclasses import asdict
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from runbox_desktop.presentation.palette import DARK, LIGHT, Colors
from runbox_desktop.system.folders import resource

TITLE = "Runbox Desktop"
_current = DARK


def colors() -> Colors:
    return _current


def apply(app: QApplication, choice: str) -> None:
    global _current
    dark = choice == "dark" or (choice == "system" and app.styleHints().colorScheme() != Qt.ColorScheme.Light)
    _current = now = DARK if dark else LIGHT
    if app.property("theme") == now.window:
        return
    if app.property("theme") is None:
        app.setStyle("Fusion")
    app.setProperty("theme", now.window)
    role = QPalette.ColorRole
    palette = QPalette(QColor(now.raised), QColor(now.window))
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), now.text),
        ((role.Base,), now.field),
        ((role.AlternateBase, role.ToolTipBase), now.raised),
        ((role.Highlight, role.Link, role.Accent), now.a),
        ((role.HighlightedText,), now.panel),
        ((role.PlaceholderText,), now.faint),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(now.faint))
    app.setPalette(palette)
    app.setStyleSheet(Template(resource("style.qss").read_text("utf-8")).substitute(asdict(now)))


def faded(color: str, alpha: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


@cache
def font(scale: float = 1, *, bold: bool = False) -> QFont:
    result = QFont(QApplication.font())
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Digits of one width, so that a running tick does not shiver.
    result.setFeature(QFont.Tag("tnum"), 1)
    return result


@cache
def _shapes() -> dict[str, str]:
    shapes: dict[str, str] = json.loads(resource("icons.json").read_bytes())
    return shapes


@lru_cache(256)
def _pixmap(name: str, color: str) -> QPixmap:
    svg = (
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><g fill='none' stroke='currentColor' "
        f"stroke-width='1.9' stroke-linecap='round' stroke-linejoin='round'>{_shapes()[name]}</g></svg>"
    )
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.replace("currentColor", color).encode()).render(painter)
    return pixmap


@lru_cache(256)
def _icon(name: str, color: str, disabled: str) -> QIcon:
    result = QIcon(_pixmap(name, color))
    result.addPixmap(_pixmap(name, disabled), QIcon.Mode.Disabled)
    return result


def icon(name: str, color: str | None = None) -> QIcon:
    return _icon(name, color or _current.text, _current.faint)


def draw_icon(painter: QPainter, name: str, color: str, box: QRectF) -> None:
    icon(name, color).paint(painter, box.toRect())
