"""A game that is running, and can be told things. Recording and all else that plays a game is written over this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, NamedTuple, Self

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Value

if TYPE_CHECKING:
    from runbox_desktop.games.protocol import InputChange, Played

_ONLY_WHOLE_TAPES = "A game with a record command can only play a whole tape."


class Watch(NamedTuple):
    """Who follows a running game. Each is called on the thread that plays it."""

    check_cancelled: Callable[[], None] = lambda: None
    output: Callable[[str], object] = lambda _: None
    """Is given the end of what the game has printed so far."""
    ticks: Callable[[int, int], object] = lambda _done, _total: None


class GameFault(Exception):
    """The game could not play a take. The message gives the cause and what to do."""

    def __init__(self, message: str, log: str = "", *, try_again: bool = False) -> None:
        super().__init__(message)
        self.log = log
        self.try_again = try_again
        """The cause has been removed, or is one that may pass."""


class ScriptError(GameFault):
    """The game's own code failed."""

    def __init__(self, message: str, log: str = "", *, what: str, where: str) -> None:
        super().__init__(message, log)
        self.what = what
        self.where = where
        """Its file and line, if the engine gave them."""


class GameCrash(GameFault):
    """The game's process ended without a word."""


class RunningGame(ABC):
    """`Harness.run` starts one from a take. It ends, with all that it started, when it is closed."""

    log = ""
    """The end of what the game printed."""

    @abstractmethod
    def play_take(self) -> None:
        """Plays the whole tape, or lets the person play, and leaves a run's files in its folder. Raises GameFault."""

    def play(self, ticks: int, inputs: "Sequence[InputChange]") -> "Played":
        """Plays so many more ticks, and returns their tracks. This needs a harness that `can_step`."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    def remember(self) -> None:
        """Makes a bookmark of how the game stands after the last `play`. They are numbered from 0."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    def go_back(self, bookmark: int) -> None:
        """Puts the game back as far as the engine can, which is only roughly. Its ticks and held inputs go on."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    def reload(self, first_tick: int) -> bool:
        """Goes back to before tick 0, to play another tape of the same scenario. False if it can't, and is unchanged.

        This needs a take that `may_reload`. The game may then play otherwise than in a fresh process.
        """
        return False

    def catch_up(self) -> None:
        """Raises any GameFault that `play` had yet to hear of, and leaves the game running."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    def finish(self) -> object:
        """Ends a game that was played tick by tick. It raises any GameFault that `play` had yet to hear of."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    def set_values(self, values: Mapping[str, Value]) -> None:
        """Changes parameters, by their names, between two ticks. Unless the harness `can_step`, only before any."""
        raise Refusal(_ONLY_WHOLE_TAPES)

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.close()
