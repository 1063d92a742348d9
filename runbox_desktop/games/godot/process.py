"""A Godot process that runs the game under resources/godot/start.gd, and our end of the link to it."""

import subprocess
import time
from contextlib import suppress
from typing import TypeVar

from runbox_desktop.games.godot.output import GameError, GodotOutput
from runbox_desktop.games.linked.link import Link, LinkClosed
from runbox_desktop.games.protocol import FromGame, Hello, MarkOutput, Refused, Summary, ToGame
from runbox_desktop.games.running_game import GameCrash, GameFault, ScriptError, Watch
from runbox_desktop.system.child import MOST_OUTPUT_MIB, Child, Launch, how_it_exited
from runbox_desktop.system.folders import resource

_Answer = TypeVar("_Answer", bound=FromGame)
_LAST_WORDS_SECONDS = 2
_GLANCE_SECONDS = 0.05


class GodotProcess:
    """Every method raises GameFault if the game fails, ends, or outlasts its time."""

    def __init__(self, launch: Launch, seconds: float, watch: Watch) -> None:
        self.watch = watch
        self._seconds, self._until = seconds, time.monotonic() + seconds
        self._link = Link()
        try:
            self._child = Child(launch._replace(variables={**launch.variables, **self._link.variables}))
        except BaseException:
            self._link.close()
            raise
        self.output = GodotOutput(self._child)

    @property
    def is_running(self) -> bool:
        return self._child.process.poll() is None

    def begin(self, seconds: float, watch: Watch) -> None:
        """Gives a process that has waited to a take. Its time counts from now."""
        self.watch = watch
        self._seconds, self._until = seconds, time.monotonic() + seconds

    def restart_clock(self) -> None:
        self._until = time.monotonic() + self._seconds

    def hello(self) -> Hello:
        return self._link.accept(self._check)

    def send(self, message: ToGame) -> None:
        # A game that has ended shows that by its answer.
        with suppress(LinkClosed):
            self._link.send(message)

    def receive(self, kind: type[_Answer]) -> _Answer:
        try:
            answer = self._link.receive(self._check_running)
        except LinkClosed:
            raise self._ended() from None
        if isinstance(answer, Refused | Summary):
            self.output.all_read.wait(_LAST_WORDS_SECONDS)
        self._check_running()
        if isinstance(answer, Refused):
            raise GameFault(answer.message, self.output.log, try_again=answer.try_again)
        if not isinstance(answer, kind):
            raise GameFault(f"The game sent “{answer.kind}” out of turn.", self.output.log)
        return answer

    def catch_up(self) -> None:
        """Returns once all that the game has printed so far has been read."""
        self.output.mark_read.clear()
        self.send(MarkOutput())
        while not self.output.mark_read.wait(_GLANCE_SECONDS):
            self._check()
        self._check_running()

    def wait_for_exit(self) -> None:
        """Movie Maker finishes its file as Godot ends."""
        while self._child.process.poll() is None:
            self._check_running()
            time.sleep(0.01)

    def close(self, *, at_once: bool = False) -> None:
        """With `at_once`, Godot gets no time to tidy up."""
        if at_once:
            self._child.process.kill()
        # The game ends itself when its link does, which also ends its output.
        self._link.close()
        self.output.close()
        self._child.close()

    def _check(self) -> None:
        self._check_running()
        if self._child.process.poll() is not None:
            raise self._ended()

    def _check_running(self) -> None:
        self.watch.check_cancelled()
        self.watch.output(self.output.log)
        if error := self.output.script_error:
            raise _fault_of(error, self.output.log)
        if self.output.is_too_long:
            raise GameFault(f"The game printed more than {MOST_OUTPUT_MIB} MiB, and was stopped.", self.output.log)
        if time.monotonic() > self._until:
            message = (
                f"The game timed out after {self._seconds:g} s. If it needs longer, raise “timeout” in runbox.toml."
            )
            raise GameFault(message, self.output.log)

    def _ended(self) -> GameFault:
        self.output.all_read.wait(_LAST_WORDS_SECONDS)
        if error := self.output.script_error:
            return _fault_of(error, self.output.log)
        # The link closes a moment before the system can tell how the process ended.
        with suppress(subprocess.TimeoutExpired):
            self._child.process.wait(_LAST_WORDS_SECONDS)
        code = self._child.process.poll()
        how = how_it_exited(code) if code else "ended"
        return GameCrash(f"Godot {how} before the run was over. See that the game runs in the editor.", self.output.log)


def _fault_of(error: GameError, log: str) -> GameFault:
    message = error.message.rstrip(".")
    is_ours = "runbox_run/" in error.place or resource("godot").as_posix() in error.place.replace("\\", "/")
    if is_ours or "runbox_run/" in message:
        text = f"Runbox Desktop's own script failed on this game, in {error.place}: {message}. Please report that."
        return GameFault(text, log)
    text = f"The game has a script error in {error.place}: {message}. Correct it, and record again."
    return ScriptError(text, log, what=message, where=error.place)
