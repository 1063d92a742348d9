"""The game's end of the link, for a Python game that a person plays from Runbox Desktop."""

import json
import os
import socket
import struct
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from functools import partial
from typing import Any

from runbox_desktop.record._request import read_tape, set_live

_PROTOCOL = 2
_LENGTH = struct.Struct("<I")
_BUTTONS = {"f5": "again", "f6": "swap", "f7": "better", "f8": "same"}


class ByHand:
    """Keeps `values`, which `tuning` returned, up to date while the game is played. Unlinked, it does nothing."""

    def __init__(self, values: MutableMapping[str, Any]) -> None:
        self._values = values
        self._label = ""
        self._turn: int | None = None
        self._received = bytearray()
        self._peer: socket.socket | None = None
        if os.environ.get("RUNBOX_BY_HAND"):
            self._peer = socket.create_connection(("127.0.0.1", int(os.environ["RUNBOX_PORT"])))
            self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._send(kind="hello", protocol=_PROTOCOL, token=os.environ["RUNBOX_TOKEN"])
            self._peer.setblocking(False)

    def lead_in(self) -> Iterator[Callable[[str], float]]:
        """For each tick before the tape's `from`, gives a function like `Recorder.held`. Play those ticks first."""
        if self._peer is None:
            return
        tape = read_tape()
        for tick in range(tape.first_tick):
            yield partial(tape.held, tick)

    def update(self) -> str:
        """Call this before each frame. It never waits. Returns the label to draw, which may have several lines.

        Raises SystemExit when Runbox Desktop ends the game.
        """
        if self._peer is None:
            return ""
        self._receive(self._peer)
        while message := self._next_message():
            if message["kind"] == "put":
                set_live(message["values"])
                self._values.update(message["values"])
                self._turn = message["turn"]
                self._send(kind="in_hand", turn=self._turn)
            self._label = message.get("label", self._label)
        return self._label

    def press(self, key: str) -> bool:
        """Call this with the name of each key that goes down, such as "f6". If it returns true, ignore that key."""
        button = _BUTTONS.get(key.lower())
        if self._peer is None or button is None:
            return False
        if self._turn is not None:
            self._send(kind="pressed", button=button, turn=self._turn)
        return True

    def _receive(self, peer: socket.socket) -> None:
        try:
            chunk = peer.recv(1 << 16)
        except BlockingIOError:
            return
        except OSError:
            chunk = b""
        if not chunk:
            peer.close()
            raise SystemExit
        self._received += chunk

    def _next_message(self) -> dict[str, Any] | None:
        if len(self._received) < _LENGTH.size:
            return None
        end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
        if len(self._received) < end:
            return None
        message: dict[str, Any] = json.loads(self._received[_LENGTH.size : end])
        del self._received[:end]
        return message

    def _send(self, **fields: object) -> None:
        assert self._peer
        body = json.dumps(fields).encode()
        # If Runbox Desktop has gone, the next `update` finds that out.
        with suppress(OSError):
            self._peer.sendall(_LENGTH.pack(len(body)) + body)
