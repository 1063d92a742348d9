"""The manual, read from the docs that come with the app."""

import re
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from runbox_desktop.system.folders import manual_page
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, row
from runbox_desktop.ui.dialogs.base import show_sheet

_FIRST_PAGE = "manual.md"
_PICTURE_WIDTH = 760


class Manual(QTextBrowser):
    def __init__(self, page: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._lay_out)
        self.setSource(QUrl.fromLocalFile(manual_page(page)))

    def _follow(self, link: QUrl) -> None:
        url = self.source().resolved(link)
        if not url.isLocalFile():
            QDesktopServices.openUrl(url)
        elif url.path().endswith(".md") and Path(url.toLocalFile()).is_file():
            self.setSource(url)

    def _lay_out(self, url: QUrl) -> None:
        """Size the pictures and scroll to the linked heading, as Qt does neither."""
        document = self.document()
        wanted = None
        document.setDocumentMargin(22)
        block = document.begin()
        while block.isValid():
            cursor = QTextCursor(block)
            if block.blockFormat().headingLevel():
                form = block.blockFormat()
                form.setTopMargin(18)
                form.setBottomMargin(8)
                cursor.setBlockFormat(form)
                if re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-") == url.fragment():
                    wanted = wanted or block
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
            if (picture := cursor.charFormat().toImageFormat()).isValid() and block.length() > 1:
                picture.setWidth(_PICTURE_WIDTH)
                cursor.setCharFormat(picture)
            block = block.next()
        if wanted:
            self.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(wanted).top()))


def show_manual(parent: QWidget, page: str = _FIRST_PAGE) -> None:
    manual = Manual(page)
    back, start = button("Back", manual.backward, "small"), button("First Page", manual.home, "small")
    back.setEnabled(False)
    manual.backwardAvailable.connect(back.setEnabled)
    show_sheet("Manual", Panel(column(row(back, start, STRETCH, margins=(10, 8, 10, 0)), manual)), parent, (860, 800))
