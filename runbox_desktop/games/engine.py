"""What an engine's folder provides: its harness, and all that setting a game up needs to know of its files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.games.config.game import Game
from runbox_desktop.games.edits import Edit, Edits
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import Survey, SurveyedNode

Fields = dict[str, Any]
"""A part of a game's table in runbox.toml."""
HERO = "hero"
"""The name of the track that holds the player's place."""


def is_place_broken(row: Mapping[str, str]) -> bool:
    """Whether the player's place is NaN or infinite in this row of a run's tracks. An absent player is not broken."""
    cells = [row.get(f"{HERO}.{axis}") or "" for axis in "xyz"]
    return any(cell.lower().lstrip("-") in ("nan", "inf", "infinity") for cell in cells)


class GameNumber(NamedTuple):
    """A number in the game's files that may reach the player."""

    name: str
    path: str
    value: int | float
    where: str = ""
    """Its file and line."""
    limits: tuple[float, float] | None = None
    is_near: bool = True
    """It belongs to the player, and not to something that the player only uses."""
    is_state: bool = False
    """The game changes it as it runs, so it is only a value to start with."""
    code: str = ""
    """For a bare number, which has no name in the game: its line."""
    group: str = ""
    """The heading that its script puts it under."""


class PlayerFiles(NamedTuple):
    """What the game's files say of a player that a survey has found."""

    path: str
    numbers: list[GameNumber]
    scripts: list[str]
    fields: Fields
    """Its tracks, events and measures."""
    pose: dict[str, str]
    """The tracks `HERO` and "turn", which say where it is and where it faces."""


class NumberInScript(NamedTuple):
    start: int
    end: int
    """Offsets in the characters of the script."""
    number: GameNumber


class Removal(NamedTuple):
    """What takes an add-on that an earlier release installed out of a project."""

    edits: Edits
    files: list[Path]
    """These are deleted, and so is their folder if that leaves it empty."""


class Engine(ABC):
    """A method that takes a harness takes one that this engine made."""

    @abstractmethod
    def harness(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> Harness:
        """`setting` gives the program that the user chose."""

    @abstractmethod
    def new_game(self, folder: Path) -> Fields:
        """The least that a game in this folder needs. Refuses a project that can't be recorded."""

    @abstractmethod
    def guessed_fields(self, folder: Path) -> Fields:
        """The tuning, tracks, events and measures that the files alone suggest."""

    @abstractmethod
    def why_no_program(self, folder: Path, setting: str | None) -> str | None:
        """What to tell the person if the engine's program is not found. Refuses one that is too old."""

    def what_to_install(self, folder: Path) -> str | None:
        """What to tell the person if something other than the engine's program is missing."""
        return None

    @abstractmethod
    def add_on_removal(self, harness: Harness) -> Removal | None:
        """None if the project has nothing to remove."""

    @abstractmethod
    def player_files(self, harness: Harness, survey: Survey, player: SurveyedNode) -> PlayerFiles:
        """A number that runbox.toml lists already has that name and path, and no other number has that name."""

    @abstractmethod
    def as_they_are_now(self, harness: Harness, numbers: Sequence[GameNumber]) -> list[GameNumber | None]:
        """Each with its present value, or None if the files no longer have it."""

    @abstractmethod
    def script(self, harness: Harness, name: str) -> tuple[str, list[NumberInScript]]:
        """The text of one of `PlayerFiles.scripts`, and the bare numbers in it."""

    @abstractmethod
    def naming_edit(self, harness: Harness, number: GameNumber, name: str) -> tuple[Edit, str]:
        """The edit that gives a bare number this name, and its path from then on."""
