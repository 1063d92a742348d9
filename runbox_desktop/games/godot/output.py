"""Reading what Godot prints while it runs, for the errors in it."""

import re
import threading
from typing import NamedTuple

from runbox_desktop.system.child import MOST_OUTPUT_MIB, Child, readable

_GLANCE_SECONDS = 0.05
_MOST_LINE_BYTES = 64 << 10
_END_MARK = "RUNBOX: end"
_ASKED_MARK = "RUNBOX: mark"
_ERROR = re.compile(r"(SCRIPT |USER |USER SCRIPT )?ERROR: (.*)")
_AT = re.compile(r"\s+at: (.*?) \((.*)\)\s*")
_IN_BACKTRACE = re.compile(r"\s+\[\d+\] .* \((res://.*)\)\s*")
_EXCEPTION = re.compile(r"[\w.]+Exception\b")


class GameError(NamedTuple):
    message: str
    place: str
    """Such as res://player.gd:12. It is empty if Godot gave none."""


class GodotOutput:
    """Follows the output on a thread of its own, so that the game never waits for it to be read."""

    def __init__(self, child: Child) -> None:
        self.script_error: GameError | None = None
        """The first one."""
        self.pushed_error: GameError | None = None
        """The first that the game reported itself, with push_error or by an exception in C#."""
        self.all_read = threading.Event()
        """Set once the run has said that it is over, or the output has ended."""
        self.mark_read = threading.Event()
        """Set by the mark that `MarkOutput` asks for."""
        self._child = child
        self._open: tuple[str, str] | None = None
        """The kind and the message of an error whose place is on the next line."""
        self._stopping = False
        self._thread = threading.Thread(target=self._follow, name="godot output", daemon=True)
        self._thread.start()

    @property
    def log(self) -> str:
        return readable(self._child.tail.replace(_END_MARK, "").replace(_ASKED_MARK, ""))

    @property
    def is_too_long(self) -> bool:
        return self._child.output_size > MOST_OUTPUT_MIB << 20

    def close(self) -> None:
        """Call this before the child is closed."""
        self._stopping = True
        self._thread.join()

    def _follow(self) -> None:
        rest = b""
        while not self._stopping and not self._child.output_ended:
            *lines, rest = (rest[-_MOST_LINE_BYTES:] + self._child.read(_GLANCE_SECONDS)).split(b"\n")
            for line in lines:
                if not self.all_read.is_set():
                    self._read(re.sub(r"\x1b\[[0-9;]*m", "", line.decode(errors="replace")).rstrip("\r"))
        self.all_read.set()

    def _read(self, line: str) -> None:
        if line.endswith(_END_MARK):
            self.all_read.set()
        elif line.endswith(_ASKED_MARK):
            self.mark_read.set()
        elif error := _ERROR.fullmatch(line):
            self._open = (error[1] or "", error[2].strip())
        elif self._open and (at := _AT.fullmatch(line)):
            self._note(*self._open, function=at[1], place=at[2])
            self._open = None
        elif self.pushed_error and not self.pushed_error.place and (frame := _IN_BACKTRACE.fullmatch(line)):
            self.pushed_error = self.pushed_error._replace(place=frame[1])

    def _note(self, kind: str, message: str, function: str, place: str) -> None:
        if "SCRIPT" in kind:
            self.script_error = self.script_error or GameError(message, place)
        elif kind or function == "push_error" or "PushError" in function or _EXCEPTION.match(message):
            self.pushed_error = self.pushed_error or GameError(message, "")
