"""Works a real window with the mouse and keys, and reads what it painted."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QKeySequence

from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.project import Project
from runbox_desktop.ui.sources.ledger.overview import Overview
from runbox_desktop.ui.sources.simulation.tabs import BatchTabs
from runbox_desktop.ui.tree.rows import badge_box
from runbox_desktop.ui.window import Window
from tests.kit import number_in

LEFT = Qt.MouseButton.LeftButton


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.bytesPerLine())
    return rows[:, : image.width() * 3].reshape(image.height(), image.width(), 3).copy()


class Driver:
    def __init__(self, qtbot, folder, **opening):
        self.qtbot, self.window = qtbot, Window()
        window = self.window
        self.session, self.slots, self.player = window.session, window.slots, window.slots.player
        self.canvas, self.timeline = window.bay.canvas, window.bay.timeline
        window.resize(1280, 720)
        window.open(OpenRequest(Project.at(folder) if folder else None, **opening))
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        self.tree, self.drawer, self.verdict = window.tree, window.drawer, window.verdict
        self.questions = window.questions
        if folder:
            self.until(lambda: self.session.is_scanned)
            self.settle()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=20_000)
        # What was waited for may have shown widgets. A person would only see them once they are laid out.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def settle(self):
        self.until(
            lambda: (
                self.player.settled
                and self.tree.up_to_date
                and self.session.project_file.value_jobs.idle
                and not (self.session.saving or self.verdict.guarded or self.window.tracking.reading)
            )
        )

    def close(self):
        assert self.window.close()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            self.qtbot.keyClick(self.window.focusWidget(), combination.key(), combination.keyboardModifiers())
        self.settle()

    def click(self, widget, at=None, modifier=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible()
        # One that has just been shown may have no size until Qt lays it out, and a click would then miss it.
        self.until(lambda: not widget.rect().isEmpty())
        self.qtbot.mouseClick(widget, LEFT, modifier, at or widget.rect().center())
        self.settle()

    def drag(self, widget, start, end):
        self.qtbot.mousePress(widget, LEFT, pos=start)
        self.qtbot.mouseMove(widget, end)
        self.qtbot.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def go(self, tick):
        self.press("G")
        self.qtbot.keyClicks(self.window.focusWidget(), str(tick))
        self.press("Return")

    def row(self, key, kind="Item"):
        self.until(lambda: self.tree.model.index_of(f"{kind}:{key}").isValid())
        index = self.tree.model.index_of(f"{kind}:{key}")
        self.tree.view.scrollTo(index)
        return self.tree.view.visualRect(index)

    def click_row(self, key, slot=None, kind="Item", modifier=Qt.KeyboardModifier.NoModifier):
        row = self.row(key, kind)
        at = QPoint(row.left() + 100, row.center().y()) if slot is None else badge_box(row, slot).center().toPoint()
        self.click(self.tree.view.viewport(), at, modifier)

    def choose(self, answer):
        """Click "a", "b" or "tie"."""
        self.click(self.verdict.choices[answer])

    def click_tool(self, name):
        self.click(self.verdict.buttons[name])

    @property
    def status(self):
        return self.verdict.status.text()

    @property
    def deltas(self):
        return self.window.deltas.toPlainText()

    @property
    def card(self):
        return self.drawer.card.toPlainText()

    @property
    def pick(self):
        return self.window.picking.current

    @property
    def batches(self):
        return next(tabs for tabs in self.drawer.sources if isinstance(tabs, BatchTabs))

    @property
    def overview(self):
        return self.window.findChild(Overview)

    def pick_from(self, menu, text):
        next(action for action in menu.actions() if action.text() == text).trigger()
        self.settle()

    @property
    def labels(self):
        return [run.label if run else None for run in self.slots.unmasked]

    @property
    def notices(self):
        return " ".join(self.window.notices.texts)

    def listed(self, parent=None):
        model = self.tree.model
        indexes = [
            model.index(row, 0, *filter(None, [parent])) for row in range(model.rowCount(*filter(None, [parent])))
        ]
        return [text for index in indexes for text in (index.data(), *self.listed(index))]

    def frames(self):
        """What is on screen in each slot's frame."""
        screen = pixels_of(self.canvas.grab().toImage())
        boxes = [place.frame.toRect() for place in self.canvas.arrangement.places]
        return [screen[box.top() : box.bottom() + 1, box.left() : box.right() + 1] for box in boxes]

    def numbers(self):
        return [number_in(frame) for frame in self.frames()]

    def watch(self):
        """A list that gets the tick and the painted numbers of every tick that is shown from now on."""
        seen = []

        def look():
            if not any(shot and shot.waiting for shot in self.player.showing.shots):
                seen.append((self.player.showing.tick, self.numbers()))

        self.player.shown.connect(look)
        return seen
