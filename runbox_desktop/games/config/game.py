"""One game of runbox.toml."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, Field, field_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.core.tracks.moments import edge_in, why_mistyped
from runbox_desktop.games.config.parameter import Parameter
from runbox_desktop.games.config.placeholders import BUILT_IN, why_unfillable
from runbox_desktop.games.config.tolerance import read_tolerance
from runbox_desktop.games.table import ENGINES
from runbox_desktop.system.user_files import UserFile, WrongField

_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
_A_COMMAND = 'Write a list with each argument in quotes, such as ["python", "hop.py", "--gravity", "{gravity}"].'
_ENGINE_NAMES = " or ".join(f'"{name}"' for name in ENGINES)
_AN_ENGINE = f"Write {_ENGINE_NAMES}. Any other engine takes a record command."


class Game(UserFile):
    record: list[_Text] | None = Field(None, min_length=1, description=_A_COMMAND)
    play: list[_Text] | None = Field(None, min_length=1, description=_A_COMMAND)
    scenarios: list[str] = Field([], description='Write a list of names, such as ["gap", "ledge"].')
    seed: int | _Text | None = Field(None, description="Write a whole number.")
    timeout: float = Field(120, gt=0, le=1e6, description="Write the seconds that one run may take, such as 120.")
    tuning_file: _Text | None = Field(None, min_length=1, description='Write a path, such as "tuning.json".')
    tuning: dict[str, Parameter] = Field({}, description="Write a table, with a line for each parameter.")
    measures: Any = None
    lead: _Text | None = Field(None, min_length=1, description='Write the name of a measure, such as "height".')
    playtest: Any = None
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="Write lines such as position = 0.5, each with an amount of 0 or more."
    )
    engine: str | None = Field(None, description=_AN_ENGINE)
    project: _Text = Field(
        ".",
        validation_alias=AliasChoices("project", "folder"),
        description='Write the folder that has project.godot or index.html, such as ".".',
    )
    page: _Text | None = Field(None, min_length=1, description='Write a page in the folder, such as "game.html".')
    url: _Text | None = Field(None, min_length=1, description='Write an address, such as "http://localhost:5173".')
    serve: list[_Text] | None = Field(None, min_length=1, description='Write a list such as ["npm", "run", "dev"].')
    keys: list[_Text] = Field([], description='Write a list of keys, such as ["ArrowLeft", "Space"].')
    scene: _Text | None = Field(None, pattern="^[^-]", description='Write a scene, such as "res://level.tscn".')
    tracks: dict[str, _Text] = Field({}, description='Write lines such as hero = "Level/Player:global_position".')
    events: dict[str, _Text] = Field({}, description='Write lines such as jump = "on_floor:off".')

    @field_validator("engine")
    @classmethod
    def _is_in_the_table(cls, engine: str) -> str:
        if engine not in ENGINES:
            raise WrongField(_AN_ENGINE)
        return engine

    @classmethod
    def of(cls, name: str, written: dict[str, Any], path: Path) -> Self:
        where = ("games", name)
        if isinstance(tuning := written.get("tuning"), dict):
            parameters = {
                key: Parameter.checked(
                    each if isinstance(each, dict) else {"default": each}, path, *where, "tuning", key
                )
                for key, each in tuning.items()
            }
            written = written | {"tuning": parameters}
        tolerance = read_tolerance(written.get("tolerance", {}), f"{path}: games.{name}.tolerance")
        game = cls.checked(written | {"tolerance": tolerance}, path, *where)
        for each in (name, *game.scenarios) if game.record or game.engine else ():
            if not is_folder_name(each):
                raise Refusal(f"{path}: {excerpt(each)} can't name a game or a scenario. Write {FOLDER_NAME}.")
        for each in game.tuning:
            if each in BUILT_IN or not each or not set(each).isdisjoint("{}=\0"):
                raise Refusal(f"{path}: a parameter of {name} can't be called {excerpt(each)}. Rename it.")
        if "tick" in game.tracks:
            raise Refusal(
                f"{path}: a track of {name} can't be called tick, as that column counts the ticks. "
                "Rename it, such as to game_tick."
            )
        for key, command in (("record", game.record), ("play", game.play)):
            if command and (reason := why_unfillable(command, game.tuning)):
                raise Refusal(f"{path}: in games.{name}.{key}, {reason}")
        for event, moment in game.events.items():
            if reason := why_mistyped(moment):
                raise Refusal(f"{path}: in games.{name}.events.{event}, {reason}")
        if reason := game._why_not_for_its_engine():
            raise Refusal(f"{path}: in games.{name}, {reason}")
        return game

    @property
    def signals(self) -> dict[str, str]:
        """The events that name a node's signal. The others are moments of tracks."""
        return {name: each for name, each in self.events.items() if ":" in each and not edge_in(each)}

    def _why_not_for_its_engine(self) -> str | None:
        paths = self.tracks | self.signals
        if self.engine is None and self.serve:
            return "serve is only for a game that has an engine. Add one, or remove it."
        if self.engine is None:
            return f"{next(iter(paths))} names a node, which needs engine = {_ENGINE_NAMES}." if paths else None
        if other := next((key for key in ("record", "play", "tuning_file") if getattr(self, key)), None):
            return f"engine takes the place of {other}. Remove one of them."
        row = ENGINES[self.engine]
        for engine, other_row in ENGINES.items():
            if other := next((key for key in other_row.keys if key not in row.keys and getattr(self, key)), None):
                return f'{other} is only for engine = "{engine}". Remove it.'
        if not row.has_nodes:
            return None
        for name, each in (*paths.items(), *((name, each.path or "") for name, each in self.tuning.items())):
            if not each.partition(":")[2]:
                key = "property" if name in self.tuning else name
                return f'{name} must name a node and a member of it, as in {key} = "Level/Player:speed".'
        return None


def unknown(kind: str, name: str, known: Iterable[str], where: str) -> Refusal:
    names = list(known)
    near = difflib.get_close_matches(name, names, 1)
    fix = (
        f"Did you mean {near[0]}?" if near else f"It has: {some_of(names, 12)}." if names else "Add it to runbox.toml."
    )
    return Refusal(f"{where} has no {kind} “{name}”. {fix}")
