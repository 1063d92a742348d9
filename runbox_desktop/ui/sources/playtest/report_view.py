"""A playtest's report, with its pictures."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTextBrowser

from runbox_desktop.sources.playtest.exploring.record import MAP_PICTURE

_PICTURE_WIDTH = 480


class ReportView(QTextBrowser):
    def __init__(self, folder: Path, markdown: str) -> None:
        super().__init__()
        self._folder = folder
        self.setOpenLinks(False)
        self.setAccessibleName("Report")
        self.document().setDocumentMargin(18)
        self.setMarkdown(markdown)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Only the playtest's own pictures are loaded, at a size that fits the page."""
        picture = QImage(str(self._folder / "pictures" / QUrl(name).fileName()))
        if picture.width() <= _PICTURE_WIDTH or QUrl(name).fileName() == MAP_PICTURE:
            return picture
        ratio = self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture
