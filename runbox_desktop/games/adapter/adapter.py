"""One adapter process, and asking it one thing at a time."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.bridge import Bridge
from runbox_desktop.games.adapter.protocol import Fault, Observation, observation_of, request_line, result_of
from runbox_desktop.system.child import Child, Launch, how_it_exited
from runbox_desktop.system.documents import Json
from runbox_desktop.system.environment import without_credentials
from runbox_desktop.system.process_groups import ProcessGroups
from runbox_desktop.system.programs import find_program, refuse_shell_characters

_GLANCE_SECONDS = 0.05


class Adapter:
    def __init__(self, child: Child, check_cancelled: Callable[[], None]) -> None:
        """The child's streams must be "requests"."""
        self._child = child
        self._check_cancelled = check_cancelled
        self._unread = b""
        self._asked = 0

    def start(self, seed: str, strategy: str, max_steps: int) -> Observation:
        params = {"version": 1, "seed": seed, "strategy": strategy, "max_steps": max_steps}
        return self._ask("simulation.start", params, None)

    def step(self, action: str) -> Observation:
        return self._ask("simulation.step", {"action": action}, action)

    def call(self, method: str, params: Json, seconds: float) -> Any:
        """Returns the result, unchecked."""
        self._asked += 1
        self._child.send(request_line(self._asked, method, params))
        return result_of(self._read_line(seconds), self._asked)

    def close(self) -> None:
        self._child.close()

    def last_words(self, cause: str) -> str:
        """End the process, and add the end of its stderr to `cause`."""
        self.close()
        end = self._child.stderr_tail
        return f"{cause}\nIts stderr ends:\n{end}" if end else cause

    def _ask(self, method: str, params: Json, action: str | None) -> Observation:
        return observation_of(self.call(method, params, limits.REPLY_SECONDS), action)

    def _read_line(self, seconds: float) -> bytes:
        until = time.monotonic() + seconds
        while True:
            line, line_end, rest = self._unread.lstrip().partition(b"\n")
            if len(line) > limits.REPLY_BYTES:
                raise Fault("size", f"The adapter's reply is larger than {limits.REPLY_BYTES // 1024} KiB.")
            if line_end:
                self._unread = rest
                return line
            self._check_cancelled()
            if time.monotonic() > until:
                raise Fault(
                    "timeout",
                    f"The adapter timed out: no reply in {seconds:g} s. "
                    "It must end each reply with a newline, and flush stdout.",
                )
            self._unread = line + self._child.read(_GLANCE_SECONDS)
            if self._child.is_done:
                raise self._exit_fault()

    def _exit_fault(self) -> Fault:
        code = self._child.exit_code(0.5)
        if code is None:
            return Fault("exit", "The adapter closed its stdout before it replied.")
        return Fault("exit", f"The adapter {how_it_exited(code)} before it replied.")


AdapterLaunch = Callable[[], Adapter]


@contextmanager
def launching(bridge: Bridge, check_cancelled: Callable[[], None]) -> Iterator[AdapterLaunch]:
    """Gives a function, for any thread, that starts an adapter. Its caller closes that adapter."""
    cwd = Path(bridge.cwd)
    program = find_program(bridge.command, cwd)
    if program is None or not cwd.is_dir():
        raise Refusal(f"The adapter can't be started: {bridge.cwd if program else bridge.command} is gone. Restore it.")
    refuse_shell_characters(program, bridge.args)
    launch = Launch([program, *bridge.args], cwd, {})
    environment = without_credentials()
    with closing(ProcessGroups()) as groups:
        yield lambda: Adapter(Child(launch, "requests", environment=environment, groups=groups), check_cancelled)
