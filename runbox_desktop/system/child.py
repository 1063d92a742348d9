"""Running a program to its end, so that however that goes it leaves no process."""

import re
import subprocess
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.environment import child_environment, outside_the_bundle
from runbox_desktop.system.pipes import Pipes
from runbox_desktop.system.process_groups import ProcessGroups

_GLANCE_SECONDS = 0.05
_TAIL_BYTES = 4000
MOST_OUTPUT_MIB = 256
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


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


def how_it_exited(code: int) -> str:
    return f"was ended by signal {-code}" if code < 0 else f"exited with code {code}"


def run_child(launch: Launch, seconds: float, watch: Callable[[str], str | None]) -> Ended:
    """`watch` is often given the end of the output. It returns a fault to end the program for, or it raises."""
    with closing(ProcessGroups()) as groups:
        try:
            with outside_the_bundle():
                environment = child_environment() | dict(launch.variables)
                process = groups.start(launch.command, launch.folder, environment, subprocess.STDOUT)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Refusal(f"{launch.command[0]} can't be started: {cause}. Check its command.") from error
        pipes = Pipes(process)
        pipes.end_input()
        try:
            return _follow(process, pipes, seconds, watch)
        finally:
            groups.end(process)
            pipes.close()


def _follow(
    process: subprocess.Popen[bytes], pipes: Pipes, seconds: float, watch: Callable[[str], str | None]
) -> Ended:
    until, tail, size, closed = time.monotonic() + seconds, b"", 0, False
    exited_at: float | None = None
    while True:
        if closed:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GLANCE_SECONDS)
        elif (chunk := pipes.receive(_GLANCE_SECONDS)) is not None:
            tail, size, closed = tail[-_TAIL_BYTES:] + chunk, size + len(chunk), not chunk
        output = tail.decode(errors="replace")
        fault, now = watch(output), time.monotonic()
        if process.poll() is not None:
            exited_at = exited_at or now
        # Its children may hold the pipe open for ever.
        over = exited_at is not None and (closed or now - exited_at > 4 * _GLANCE_SECONDS)
        if over and process.returncode:
            fault = fault or how_it_exited(process.returncode)
        elif size > MOST_OUTPUT_MIB << 20:
            fault = f"printed more than {MOST_OUTPUT_MIB} MiB, and was stopped"
        elif now > until and exited_at is None:
            fault = f"timed out after {seconds:g} s, and was stopped"
        if fault or over:
            return Ended(fault, readable(output))


def readable(output: str) -> str:
    return _ESCAPES.sub("", output[-_TAIL_BYTES:]).replace("\r\n", "\n").strip()
