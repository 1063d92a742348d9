"""A text file, shown as plain text."""

import os

from PySide6.QtWidgets import QWidget

from runbox_desktop.presentation.numbers import megabytes
from runbox_desktop.system.sharing import open_shared
from runbox_desktop.ui.common.widgets import code_view
from runbox_desktop.ui.dialogs.base import show_sheet

_MOST_BYTES = 2 << 20


def show_text_file(path: str, parent: QWidget) -> None:
    try:
        with open_shared(path) as file:
            text = file.read(_MOST_BYTES).decode("utf-8-sig", "replace")
        if (size := os.path.getsize(path)) > _MOST_BYTES:
            text = f"This is the first {megabytes(_MOST_BYTES)} of {megabytes(size)}. The whole is in {path}\n\n{text}"
    except OSError as error:
        text = f"{path} can't be read: {error.strerror}."
    show_sheet(os.path.basename(path), code_view(os.path.basename(path), text), parent, (860, 600), margin=8)
