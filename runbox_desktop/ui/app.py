"""Starting Qt and running the window until it closes."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QAbstractEventDispatcher, QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from runbox_desktop import __version__
from runbox_desktop.collector import keep_collections_short
from runbox_desktop.core.errors import Refusal
from runbox_desktop.courtesy import gui_rests
from runbox_desktop.playback.backend import configure_qt
from runbox_desktop.services.crashes import log_crash
from runbox_desktop.services.opening import Opening, Reply
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.theme import TITLE
from runbox_desktop.ui.window import Window

_ENDING = (signal.SIGINT, signal.SIGTERM)


def start_qt() -> QApplication:
    needs_server = sys.platform not in ("win32", "darwin")
    if needs_server and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise Refusal("There is no display to open the window on. Set DISPLAY, or use a command such as `runbox list`.")
    configure_qt()
    # The GUI thread waits this long for Python's lock each time that a worker has it. The default is 5 ms.
    sys.setswitchinterval(0.0003)
    keep_collections_short()
    app = QApplication(["runbox"])
    # A dialog may run its own event loop in the middle of work that has the right of way.
    QAbstractEventDispatcher.instance().aboutToBlock.connect(gui_rests.set)
    app.setApplicationName(TITLE)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("runbox-desktop")
    return app


def run_window(opening: Opening) -> Reply | None:
    """With a question, it goes to the project's open window, or else to a new one that closes once it is answered."""
    if opening.project and opening.question:
        from runbox_desktop.ui.asking.channel import ask_open_window

        if reply := ask_open_window(opening.project, opening.question):
            return reply
    app = start_qt()
    window = Window()
    report_crashes_in(window)
    replies: list[Reply] = []

    def replied(reply: Reply) -> None:
        replies.append(reply)
        QTimer.singleShot(0, window.close)

    if opening.question:
        window.panes.desk.takes_calls = False
    window.open(opening)
    if opening.question:
        # A pair that is asked about blind must not be seen in its own order first.
        window.slots.opening = None
        window.panes.desk.put(opening.question, replied)
    window.show()
    with _closing_on_signals(window):
        app.exec()
    # When the display is lost, the loop ends and the window is never closed.
    window.shut_down()
    return replies[0] if replies else None


def report_crashes_in(window: Window) -> None:
    def report(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
        # A signal, so that it may come from any thread.
        window.session.tell(Notice(log_crash(error or kind()), error=True, topic="crash"))

    sys.excepthook = report
    threading.excepthook = lambda failure: report(failure.exc_type, failure.exc_value, None)


@contextmanager
def _closing_on_signals(window: Window) -> Iterator[None]:
    """Ctrl+C closes the window as its button does."""
    before = {each: signal.signal(each, lambda *_: QTimer.singleShot(0, window.close)) for each in _ENDING}
    try:
        with _woken_by_signals():
            yield
    finally:
        # With no event loop, these would be ignored.
        for each, handler in before.items():
            signal.signal(each, handler)


@contextmanager
def _woken_by_signals() -> Iterator[None]:
    """Python sees a signal only when it runs, so one wakes it."""
    if sys.platform == "win32":
        # There a socket pair takes a port. The signal is seen at the window's next timer or event.
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
