"""The real game in a person's hands, linked to us. All that is played by hand is written over this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.protocol import InHand, NeedsRestart, Pressed
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take


class Ended(NamedTuple):
    """The game's process is gone, and it was not we who ended it."""

    sentence: str
    is_fault: bool = False


Heard = InHand | NeedsRestart | Pressed | Ended
Hear = Callable[[Heard], object]
"""It is called on any thread."""


class LiveGame(ABC):
    """Has one process in hand at a time.

    A *turn* is a number for one set of values. The game names it when it has them, and with each key that is pressed.
    """

    @property
    @abstractmethod
    def is_linked(self) -> bool:
        """Whether the game speaks the protocol. One that does not can only be started again."""

    @abstractmethod
    def start(self, take: Take, turn: int, label: str, watch: Watch) -> None:
        """Ends the process that is in hand, and starts the scenario with the take's values. Raises Refusal."""

    @abstractmethod
    def change(self, values: Tuning, turn: int, label: str) -> None:
        """Sets these parameters on the running game, and its label in the same frame. It must be in hand."""

    @abstractmethod
    def show(self, label: str) -> None: ...

    @abstractmethod
    def close(self) -> None: ...
