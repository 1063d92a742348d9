"""What playtest.json holds of a search, and its map.json."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, field_validator

from runbox_desktop.games.config.parameter import Value
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.system.documents import Stored, write_object

MAP_NAME = "map.json"
MAP_PICTURE = "map.png"
"""In `pictures`."""
SearchEnding = Literal["", "budget", "bored", "changed"]


class PersonaTally(BaseModel, defer_build=True):
    outings: int = 0
    ticks: int = 0
    places: int = 0
    """Those that it was the first to see."""
    furthest: float = 0
    """From its scenario's start, as the crow flies."""


class SearchRecord(BaseModel, defer_build=True):
    seed: int | str
    """The search's own."""
    budget: SearchBudget
    game_seed: Any
    label: str = ""
    """Empty for the game's own values."""
    asked: dict[str, Value] = {}
    """The values that were asked for."""
    tuning: dict[str, Value] = {}
    """Every parameter's value."""
    game_state: str
    """It changes with the game's files, its table and the tapes that are started from."""
    areas: dict[str, str]
    """For each scenario that is started from, its area."""
    rate: int = Field(gt=0)
    axes: tuple[str, ...]
    place_size: FiniteFloat = Field(gt=0)
    progress: tuple[str, ...] = ()
    inputs: list[str]
    drift: tuple[int, int] | None = None
    seconds: float = 0
    tallies: dict[str, PersonaTally] = {}
    ended: SearchEnding = ""

    @field_validator("budget")
    @classmethod
    def _allows_some_play(cls, budget: SearchBudget) -> SearchBudget:
        if budget.most_seconds <= 0 or budget.most_ticks <= 0:
            raise ValueError("its seconds and ticks must be above 0")
        return budget

    @property
    def ticks(self) -> int:
        return sum(each.ticks for each in self.tallies.values())

    @property
    def places(self) -> int:
        return sum(each.places for each in self.tallies.values())


class StoredMap(Stored):
    areas: dict[str, list[tuple[int, int, int]]]
    """Each square is its column, its row, and how many outings came by. A 3D game is seen from above."""

    @classmethod
    def at(cls, folder: Path) -> "StoredMap":
        return cls.read(folder / MAP_NAME, "Delete it, and the playtest opens without its map.")

    def write(self, folder: Path) -> None:
        write_object(folder / MAP_NAME, self.model_dump(mode="json"), indent=None)
