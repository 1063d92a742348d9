"""The development server of a game that has a `url`, started by its `serve` command."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from runbox_desktop.games.running_game import GameFault
from runbox_desktop.system.child import Child, Launch, how_it_exited, readable
from runbox_desktop.system.programs import program_named

PORT = "{port}"
"""In `url` and `serve`, it stands for a port that is free."""
_START_SECONDS = 90
_GLANCE_SECONDS = 0.05


class ServerPlan(NamedTuple):
    url: str
    command: tuple[str, ...]
    folder: Path
    fingerprint: str
    """A server that was started before the files changed may not have seen that yet."""


class DevServer:
    """Where something answers at the address already, that is the person's own server, and it is used."""

    def __init__(self, plan: ServerPlan, check_cancelled: Callable[[], None]) -> None:
        port = str(_free_port())
        self.url = plan.url.replace(PORT, port)
        self._child: Child | None = None
        self._is_closing = False
        self._reader = threading.Thread(target=self._drain_output, name="serve", daemon=True)
        if self.answers():
            return
        if not plan.command:
            raise GameFault(f"Nothing answers at {self.url}. Start its server, or add “serve” to runbox.toml.")
        program, *arguments = (each.replace(PORT, port) for each in plan.command)
        command = [*program_named(program, plan.folder, arguments), *arguments]
        # Without these, many servers open the person's own browser, or end when their input does.
        self._child = Child(Launch(command, plan.folder, {"BROWSER": "none", "CI": "true"}))
        try:
            self._wait_until_it_answers(self._child, check_cancelled)
        except BaseException:
            self._child.close()
            raise
        self._reader.start()

    def answers(self) -> bool:
        place = urlsplit(self.url)
        with suppress(OSError), socket.create_connection((place.hostname, place.port or 80), 1):
            return True
        return False

    def close(self) -> None:
        self._is_closing = True
        if self._child:
            self._reader.join()
            self._child.close()

    def _wait_until_it_answers(self, child: Child, check_cancelled: Callable[[], None]) -> None:
        until = time.monotonic() + _START_SECONDS
        while not self.answers():
            check_cancelled()
            child.read(_GLANCE_SECONDS)
            code = child.process.poll()
            if code is not None and child.is_done:
                message = f"“serve” {how_it_exited(code)} before {self.url} answered. See that it works at a prompt."
                raise GameFault(message, readable(child.tail))
            if time.monotonic() > until:
                message = f"{self.url} did not answer within {_START_SECONDS} s. See that “serve” uses that address."
                raise GameFault(message, readable(child.tail))

    def _drain_output(self) -> None:
        """A server whose output is not read stops once the pipe is full."""
        while self._child and not self._is_closing and not self._child.output_ended:
            self._child.read(_GLANCE_SECONDS)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        port: int = server.getsockname()[1]
    return port
