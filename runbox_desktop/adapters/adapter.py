"""One adapter process, and asking it one thing at a time."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from runbox_desktop.adapters import limits
from runbox_desktop.adapters.bridge import Bridge
from runbox_desktop.adapters.protocol import Fault, Observation, observation_of, request_line, result_of
from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.child import how_it_exited
from runbox_desktop.system.documents import Json
from runbox_desktop.system.environment import outside_the_bundle, without_credentials
from runbox_desktop.system.pipes import Pipes
from runbox_desktop.system.process_groups import ProcessGroups
from runbox_desktop.system.programs import find_program, refuse_shell_characters

_GLANCE_SECONDS = 0.05


class Stopped(Exception):
    """The work was called off while a game was being played."""


class Adapter:
    def __init__(self, process: subprocess.Popen[bytes], groups: ProcessGroups, stopped: Callable[[], bool]) -> None:
        self._process, self._groups, self._stopped = process, groups, stopped
        self._pipes = Pipes(process)
        self._unread = b""
        self._asked = 0
        self._closed = False

    def start(self, seed: str, strategy: str, max_steps: int) -> Observation:
        params = {"version": 1, "seed": seed, "strategy": strategy, "max_steps": max_steps}
        return self._ask("simulation.start", params, None)

    def step(self, action: str) -> Observation:
        return self._ask("simulation.step", {"action": action}, action)

    def call(self, method: str, params: Json, seconds: float) -> Any:
        """Returns the result, unchecked."""
        self._asked += 1
        self._pipes.send(request_line(self._asked, method, params))
        return result_of(self._line(seconds), self._asked)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._pipes.end_input()
            self._groups.end(self._process)
            self._pipes.close()

    def last_words(self, cause: str) -> str:
        """End the process, and add the end of its stderr to `cause`."""
        self.close()
        end = self._pipes.stderr_end.decode(errors="replace").replace("\r\n", "\n").strip()
        return f"{cause}\nIts stderr ends:\n{end}" if end else cause

    def _ask(self, method: str, params: Json, action: str | None) -> Observation:
        return observation_of(self.call(method, params, limits.REPLY_SECONDS), action)

    def _line(self, seconds: float) -> bytes:
        until, exited = time.monotonic() + seconds, False
        while True:
            line, whole, rest = self._unread.lstrip().partition(b"\n")
            if len(line) > limits.REPLY_BYTES:
                raise Fault("size", f"The adapter's reply is larger than {limits.REPLY_BYTES // 1024} KiB.")
            if whole:
                self._unread = rest
                return line
            if self._stopped():
                raise Stopped
            if time.monotonic() > until:
                raise Fault(
                    "timeout",
                    f"The adapter timed out: no reply in {seconds:g} s. "
                    "It must end each reply with a newline, and flush stdout.",
                )
            chunk = self._pipes.receive(_GLANCE_SECONDS)
            if chunk:
                self._unread = line + chunk
            elif chunk is not None or exited:
                raise self._ended()
            else:
                # Its children may hold stdout open. One more read takes whatever it wrote last.
                exited = self._process.poll() is not None

    def _ended(self) -> Fault:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        code = self._process.returncode
        if code is None:
            return Fault("exit", "The adapter closed its stdout before it replied.")
        return Fault("exit", f"The adapter {how_it_exited(code)} before it replied.")


Launch = Callable[[], Adapter]


@contextmanager
def launching(bridge: Bridge, stopped: Callable[[], bool]) -> Iterator[Launch]:
    """Gives a function, for any thread, that starts an adapter. Its caller closes that adapter."""
    program = find_program(bridge.command, cwd := Path(bridge.cwd))
    if program is None or not cwd.is_dir():
        raise Refusal(f"The adapter can't be started: {bridge.cwd if program else bridge.command} is gone. Restore it.")
    refuse_shell_characters(program, bridge.args)
    command = (program, *bridge.args)
    environment = without_credentials()
    with closing(ProcessGroups()) as groups:

        def launch() -> Adapter:
            try:
                with outside_the_bundle():
                    return Adapter(groups.start(command, cwd, environment), groups, stopped)
            except OSError as error:
                raise Refusal(
                    f"{program} can't be started in {bridge.cwd}: {error.strerror}. Check the bridge's command and cwd."
                ) from error

        yield launch
