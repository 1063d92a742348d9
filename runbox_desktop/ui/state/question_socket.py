"""The line between `runbox ask` and its project's window: a local socket that only this user can use."""

import hashlib
import os
import sys
import time
from pathlib import Path

from pydantic_core import ValidationError
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from runbox_desktop.services.projects.open_request import Question, Reply
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.folders import user_folder

CLOSED = Reply(reason="The window was closed.")
TIMED_OUT = Reply(reason="There was no answer in time.")
_CONNECT_MS = 1000
_LOOK_UP_MS = 200
# The window keeps the time, so that an answer that is being saved is not missed. This is for one that hangs.
_GRACE_SECONDS = 3
_LONGEST_SOCKET_PATH = 85
_MOST_BYTES = 1 << 20


def _address(project: Project) -> str | None:
    name = hashlib.sha256(os.fsencode(f"{user_folder('data')}\n{project.id}")).hexdigest()[:16]
    if sys.platform == "win32":
        return f"runbox-desktop-{name}"
    for folder in (user_folder("cache") / "windows", Path(f"/tmp/runbox-desktop-{os.getuid()}")):
        if len(os.fsencode(folder / name)) <= _LONGEST_SOCKET_PATH:
            try:
                folder.mkdir(0o700, parents=True, exist_ok=True)
                if (status := folder.lstat()).st_uid == os.getuid() and not status.st_mode & 0o077:
                    return str(folder / name)
            except OSError:
                continue
    return None


def _line_of(message: Question | Reply) -> bytes:
    return message.model_dump_json().encode() + b"\n"


def _connect(project: Project) -> QLocalSocket | None:
    link, address = QLocalSocket(), _address(project)
    if address:
        link.connectToServer(address)
    return link if address and link.waitForConnected(_CONNECT_MS) else None


def ask_open_window(project: Project, question: Question) -> Reply | None:
    """Waits for the reply. None when no window has this project open."""
    link = _connect(project)
    if link is None:
        return None
    link.write(_line_of(question))
    link.flush()
    began = time.monotonic()
    while not link.canReadLine():
        if link.state() != QLocalSocket.LocalSocketState.ConnectedState:
            return CLOSED
        if question.timeout is not None and time.monotonic() - began > question.timeout + _GRACE_SECONDS:
            return TIMED_OUT
        link.waitForReadyRead(_LOOK_UP_MS)
    return Reply.model_validate_json(bytes(link.readLine().data()))


class Caller(QObject):
    """One `runbox ask` that is waiting."""

    asked = Signal(object)
    hung_up = Signal()

    def __init__(self, link: QLocalSocket, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        link.setParent(self)
        link.setReadBufferSize(_MOST_BYTES)
        link.readyRead.connect(self._read)
        link.disconnected.connect(self.hung_up)
        link.disconnected.connect(self.deleteLater)

    def reply(self, reply: Reply) -> None:
        self._link.write(_line_of(reply))
        self._link.flush()

    def _read(self) -> None:
        if self._link.canReadLine():
            try:
                self.asked.emit(Question.model_validate_json(bytes(self._link.readLine().data())))
            except ValidationError:
                self.reply(Reply(reason="The open window is of another release. Close it, and ask again."))


class QuestionServer(QObject):
    called = Signal(Caller)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    @property
    def listening(self) -> bool:
        return self._server.isListening()

    def listen(self, project: Project) -> None:
        """Take this project's questions, unless another window does already."""
        # The socket is in the cache, which may have been cleared.
        if sys.platform != "win32" and not os.path.exists(self._server.fullServerName()):
            self._server.close()
        if not self._server.isListening() and (address := _address(project)) and _connect(project) is None:
            QLocalServer.removeServer(address)
            self._server.listen(address)

    def close(self) -> None:
        self._server.close()

    def _accept(self) -> None:
        while link := self._server.nextPendingConnection():
            self.called.emit(Caller(link, self))
