"""Importing the window quickly."""

import builtins

from runbox_desktop.collector import keep_collections_short
from runbox_desktop.processes import set_for_ourselves
from runbox_desktop.services.opening import OpenWindow


def load_window() -> OpenWindow:
    keep_collections_short()
    # NumPy starts a thread for each core as it is imported, and they spin for a while. The window needs none.
    set_for_ourselves("OPENBLAS_NUM_THREADS", "1")
    # PySide hooks every later import to read the module's source, for `from __feature__`, which nothing here uses.
    ordinary = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = ordinary
    from runbox_desktop.ui.app import run_window

    return run_window
