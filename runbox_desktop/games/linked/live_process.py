"""One process of a game that a person plays, and the threads that listen to it."""

import threading
from collections.abc import Callable
from contextlib import suppress

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.linked.link import Link, LinkClosed
from runbox_desktop.games.live_game import Ended
from runbox_desktop.games.protocol import FromGame, Hello, Refused, ToGame
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.system.child import Child, Launch, how_it_exited

_GLANCE_SECONDS = 0.02
_EXIT_SECONDS = 2


class _Closing(Exception):
    pass


class LiveProcess:
    """`hear` is given each of the game's messages, and at last `Ended`. It is called on a thread of this object's."""

    def __init__(self, launch: Launch, hear: Callable[["LiveProcess", FromGame | Ended], object]) -> None:
        self.hello: Hello | None = None
        self.ended: Ended | None = None
        self._hear = hear
        self._has_spoken = threading.Event()
        self._is_closing = False
        self._sending = threading.Lock()
        self._link = Link()
        try:
            self._child = Child(launch._replace(variables={**launch.variables, **self._link.variables}))
        except BaseException:
            self._link.close()
            raise
        self._threads = [
            threading.Thread(target=work, name="by hand", daemon=True) for work in (self._listen, self._drain_output)
        ]
        for thread in self._threads:
            thread.start()

    def wait_for_hello(self, watch: Watch) -> Hello:
        while not self._has_spoken.wait(_GLANCE_SECONDS):
            watch.check_cancelled()
        if self.ended:
            raise Refusal(self.ended.sentence)
        assert self.hello
        return self.hello

    def send(self, message: ToGame) -> None:
        """Does nothing unless the game has said hello. That it has gone is told by `Ended`."""
        if self.hello:
            with self._sending, suppress(LinkClosed):
                self._link.send(message)

    def close(self) -> None:
        if self._is_closing:
            return
        self._is_closing = True
        for thread in self._threads:
            thread.join()
        # The link goes first, so that a game can delete its copy of the saves.
        self._link.close()
        if self.hello:
            self._child.exit_code(_EXIT_SECONDS)
        self._child.close()

    def _listen(self) -> None:
        try:
            self.ended = self._pass_on_messages()
        except _Closing:
            return
        self._has_spoken.set()
        self._hear(self, self.ended)

    def _pass_on_messages(self) -> Ended:
        try:
            self.hello = self._link.accept(self._check_running)
            self._hear(self, self.hello)
            self._has_spoken.set()
            while not self._is_closing:
                message = self._link.receive(self._check_running)
                if isinstance(message, Refused):
                    return Ended(message.message, is_fault=True)
                self._hear(self, message)
            raise _Closing
        except LinkClosed:
            return self._how_it_ended()
        except GameFault as fault:
            return Ended(str(fault), is_fault=True)

    def _check_running(self) -> None:
        if self._is_closing:
            raise _Closing
        if self._child.process.poll() is not None:
            raise LinkClosed

    def _how_it_ended(self) -> Ended:
        """The game's output is left out, as it could name a value during a blind choice."""
        if code := self._child.exit_code(_EXIT_SECONDS):
            return Ended(f"The game {how_it_exited(code)}.", is_fault=True)
        return Ended("The game was closed.")

    def _drain_output(self) -> None:
        """A game whose output is not read stops once the pipe is full."""
        while not self._is_closing and not self._child.output_ended:
            self._child.read(_GLANCE_SECONDS)
