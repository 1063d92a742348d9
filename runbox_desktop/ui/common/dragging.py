"""What a drag carries: a run from the tree, or a path from a file manager."""

from pathlib import Path

from PySide6.QtCore import QMimeData

RUN_MIME = "application/x-runbox-run"


def dragged(key: str) -> QMimeData:
    mime = QMimeData()
    mime.setData(RUN_MIME, key.encode("utf-8", "surrogatepass"))
    return mime


def key_in(mime: QMimeData) -> str:
    return bytes(mime.data(RUN_MIME).data()).decode("utf-8", "surrogatepass")


def path_in(mime: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()), None)
