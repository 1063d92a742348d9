"""The connection to one game: a loopback socket, which only the process that was given its token can use."""

import secrets
import socket
import struct
import time
from collections.abc import Callable

from pydantic import ValidationError

from runbox_desktop.games.protocol import FROM_GAME, VERSION, FromGame, Hello, ToGame
from runbox_desktop.games.running_game import GameFault

_GLANCE_SECONDS = 0.05
_SEND_SECONDS = 30
_MOST_HELLO_BYTES = 64 << 10
_MOST_BYTES = 256 << 20
_LENGTH = struct.Struct("<I")
_STRANGER_GLANCES = 40


class LinkClosed(Exception):
    """The game has closed its end, most likely by ending."""


class Link:
    """`waiting` is called often while nothing comes, and raises to give up. One thread may send while one receives."""

    def __init__(self) -> None:
        self._token = secrets.token_hex(16)
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(_GLANCE_SECONDS)
        self._peer: socket.socket | None = None
        self._received = bytearray()

    @property
    def variables(self) -> dict[str, str]:
        """For the game's environment."""
        return {"RUNBOX_PORT": str(self._server.getsockname()[1]), "RUNBOX_TOKEN": self._token}

    def accept(self, waiting: Callable[[], None]) -> Hello:
        while True:
            try:
                self._peer, _ = self._server.accept()
            except TimeoutError:
                waiting()
                continue
            self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._peer.settimeout(_GLANCE_SECONDS)
            if hello := self._hello(waiting):
                break
            self._peer.close()
            self._received.clear()
        self._server.close()
        if hello.protocol != VERSION:
            raise GameFault(f"The game speaks version {hello.protocol} of the protocol, and we {VERSION}. Update it.")
        return hello

    def send(self, message: ToGame) -> None:
        assert self._peer
        body = message.model_dump_json(by_alias=True).encode()
        unsent = memoryview(_LENGTH.pack(len(body)) + body)
        until = time.monotonic() + _SEND_SECONDS
        while unsent:
            try:
                unsent = unsent[self._peer.send(unsent) :]
            except TimeoutError as error:
                if time.monotonic() > until:
                    raise LinkClosed from error
            except OSError as error:
                raise LinkClosed from error

    def receive(self, waiting: Callable[[], None]) -> FromGame:
        while (body := self._next_body(_MOST_BYTES)) is None:
            waiting()
        try:
            return FROM_GAME.validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            raise GameFault(f"The game sent a message that can't be read ({where}: {first['msg']}).") from error

    def close(self) -> None:
        self._server.close()
        if self._peer:
            self._peer.close()

    def _hello(self, waiting: Callable[[], None]) -> Hello | None:
        """None if another program has connected."""
        for _ in range(_STRANGER_GLANCES):
            try:
                body = self._next_body(_MOST_HELLO_BYTES)
                message = None if body is None else FROM_GAME.validate_json(body)
            except (LinkClosed, GameFault, ValidationError):
                return None
            if isinstance(message, Hello) and secrets.compare_digest(message.token.encode(), self._token.encode()):
                return message
            if message:
                return None
            waiting()
        return None

    def _next_body(self, most_bytes: int) -> bytes | None:
        """None if no whole message has come within a glance."""
        assert self._peer
        while True:
            if len(self._received) >= _LENGTH.size:
                end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
                if end > most_bytes:
                    raise GameFault(f"The game sent a message of over {most_bytes >> 20} MiB. Track smaller values.")
                if len(self._received) >= end:
                    body = bytes(self._received[_LENGTH.size : end])
                    del self._received[:end]
                    return body
            try:
                chunk = self._peer.recv(1 << 20)
            except TimeoutError:
                return None
            except OSError as error:
                raise LinkClosed from error
            if not chunk:
                raise LinkClosed
            self._received += chunk
