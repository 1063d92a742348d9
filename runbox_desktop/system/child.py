"""Starting another program and reading its output, so that however that goes it leaves no process."""

import re
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.environment import child_environment, outside_the_bundle
from runbox_desktop.system.pipes import Pipes
from runbox_desktop.system.process_groups import ProcessGroups
from runbox_desktop.system.terminal import start_at_terminal

MOST_OUTPUT_MIB = 256
_GLANCE_SECONDS = 0.05
_LAST_OUTPUT_SECONDS = 0.2
_TAIL_BYTES = 4000
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")

Streams = Literal["output", "requests", "terminal"]
"""How a program is connected.

output: it gets no input, and its stderr is joined to its stdout.
requests: it is sent lines, and its stderr is kept apart.
terminal: it is sent lines as if they were typed, and its stderr is joined to its stdout.
"""


class Launch(NamedTuple):
    command: list[str]
    folder: Path
    variables: Mapping[str, str]
    """They are added to the user's."""


class Ended(NamedTuple):
    fault: str | None
    """How it went wrong, as in "exited with code 3"."""
    output: str
    """The end of its stdout and stderr."""


class Child:
    """A running program. `close` ends it and all that it started."""

    def __init__(
        self,
        launch: Launch,
        streams: Streams = "output",
        *,
        environment: Mapping[str, str] | None = None,
        groups: ProcessGroups | None = None,
    ) -> None:
        """`environment` takes the place of the user's. Whoever starts many programs saves time by sharing `groups`."""
        self.output_size = 0
        self.output_ended = False
        self.is_done = False
        """Nothing more will be heard of it: its output has ended, or it has exited and all that it wrote was read."""
        self._tail = b""
        self._was_seen_exited = False
        self._is_closed = False
        self._owns_groups = groups is None
        self._groups = groups or ProcessGroups()
        try:
            with outside_the_bundle():
                inherited = child_environment() if environment is None else environment
                self.process, self._pipes = self._start(launch, streams, {**inherited, **launch.variables})
        except (OSError, ValueError) as error:
            if self._owns_groups:
                self._groups.close()
            cause = getattr(error, "strerror", None) or error
            raise Refusal(f"{launch.command[0]} can't be started: {cause}. Check its command.") from error
        if streams == "output":
            self._pipes.end_input()

    def _start(
        self, launch: Launch, streams: Streams, environment: Mapping[str, str]
    ) -> tuple[subprocess.Popen[bytes], Pipes]:
        if streams == "terminal":
            return start_at_terminal(self._groups, launch.command, launch.folder, environment)
        stderr = subprocess.PIPE if streams == "requests" else subprocess.STDOUT
        process = self._groups.start(launch.command, launch.folder, environment, stderr)
        return process, Pipes(process)

    @property
    def stderr_tail(self) -> str:
        """The end of a stderr that is kept apart. It is complete after `close`."""
        return self._pipes.stderr_end.decode(errors="replace").replace("\r\n", "\n").strip()

    @property
    def tail(self) -> str:
        """The end of what has been read so far."""
        return self._tail.decode(errors="replace")

    def send(self, line: bytes) -> None:
        """It never blocks, and never fails. A program that has stopped reading shows that by not answering."""
        self._pipes.send(line)

    def read(self, seconds: float) -> bytes:
        """Waits this long at most for more output, and returns what came."""
        if self.output_ended:
            self.exit_code(seconds)
            return b""
        chunk = self._pipes.receive(seconds)
        if chunk is None:
            # Its children may hold the output open. One more read after its exit takes whatever it wrote last.
            self.is_done = self._was_seen_exited
            self._was_seen_exited = self.process.poll() is not None
            return b""
        if not chunk:
            self.output_ended = self.is_done = True
        self._tail = self._tail[-_TAIL_BYTES:] + chunk
        self.output_size += len(chunk)
        return chunk

    def exit_code(self, seconds: float) -> int | None:
        """Waits this long at most for it to exit. None if it still runs."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode

    def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        try:
            with closing(self._pipes):
                self._pipes.end_input()
                self._groups.end(self.process)
        finally:
            if self._owns_groups:
                self._groups.close()


def how_it_exited(code: int) -> str:
    return f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"


def run_child(launch: Launch, seconds: float, watch: Callable[[str], str | None]) -> Ended:
    """`watch` is often given the end of the output. It returns a fault to end the program for, or it raises."""
    with closing(Child(launch)) as child:
        until = time.monotonic() + seconds
        exited_at: float | None = None
        while True:
            child.read(_GLANCE_SECONDS)
            fault = watch(child.tail)
            now = time.monotonic()
            if exited_at is None and child.process.poll() is not None:
                exited_at = now
            # Its children may hold the pipe open for ever.
            over = exited_at is not None and (child.output_ended or now - exited_at > _LAST_OUTPUT_SECONDS)
            if over and child.process.returncode:
                fault = fault or how_it_exited(child.process.returncode)
            elif child.output_size > MOST_OUTPUT_MIB << 20:
                fault = f"printed more than {MOST_OUTPUT_MIB} MiB, and was stopped"
            elif now > until and exited_at is None:
                fault = f"timed out after {seconds:g} s, and was stopped"
            if fault or over:
                return Ended(fault, readable(child.tail))


def readable(output: str) -> str:
    """The end of a program's output, without its colours."""
    return _ESCAPES.sub("", output[-_TAIL_BYTES:]).replace("\r\n", "\n").strip()
