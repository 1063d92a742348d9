"""Starting Qt and running the window until it closes."""

import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from runbox_desktop import __version__
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.open_request import OpenRequest, Reply
from runbox_desktop.system.crashes import log_crash
from runbox_desktop.system.folders import resource
from runbox_desktop.ui.common.theme import TITLE
from runbox_desktop.ui.playback.backend import configure_qt
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.question_socket import ask_open_window
from runbox_desktop.ui.window import Window

_LOOK_UP_MS = 500
_ENDING = (signal.SIGINT, signal.SIGTERM)


def start_qt() -> QApplication:
    needs_server = sys.platform not in ("win32", "darwin")
    if needs_server and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise Refusal("There is no display to open the window on. Set DISPLAY, or use a command such as `runbox list`.")
    configure_qt()
    # The GUI thread waits this long for Python's lock each time that a worker has it. The default is 5 ms.
    # Windows waits in whole milliseconds, and would spin on less.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0003)
    app = QApplication(["runbox"])
    app.setApplicationName(TITLE)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("runbox-desktop")
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    return app


def run_window(opening: OpenRequest) -> Reply | None:
    """With a question, it goes to the project's open window, or else to a new one that closes once it is answered."""
    if opening.project and opening.question and (reply := ask_open_window(opening.project, opening.question)):
        return reply
    app = start_qt()
    window = Window()
    report_crashes_in(window)
    replies: list[Reply] = []

    def replied(reply: Reply) -> None:
        replies.append(reply)
        QTimer.singleShot(0, window.close)

    if opening.question:
        window.questions.takes_calls = window.opening.remembers = False
    window.open(opening)
    if opening.question:
        window.questions.put(opening.question, replied)
    window.show()
    with _closing_on_signals(window):
        app.exec()
    # When the display is lost, the loop ends and the window is never closed.
    window.shut_down()
    return replies[0] if replies else None


def report_crashes_in(window: Window) -> None:
    def report(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
        # A signal, so that it may come from any thread.
        window.session.notices.tell(Notice(log_crash(error or kind()), error=True, topic="crash"))

    sys.excepthook = report

    def report_thread(failure: threading.ExceptHookArgs) -> None:
        # A watch that the system refuses or ends is no bug. The watcher notices, and polls.
        modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(failure.exc_traceback))
        if not (isinstance(failure.exc_value, OSError) and "watchdog.observers.winapi" in modules):
            report(failure.exc_type, failure.exc_value, None)

    threading.excepthook = report_thread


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
        # There a socket pair takes a port.
        timer = QTimer(interval=_LOOK_UP_MS)
        timer.timeout.connect(lambda: None)
        timer.start()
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
