"""One game of runbox.toml."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.moments import edge_in
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.recording.parameter import Parameter
from runbox_desktop.recording.placeholders import BUILT_IN, why_unfillable
from runbox_desktop.system.user_files import UserFile

_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
_A_COMMAND = 'Write a list with each argument in quotes, such as ["python", "hop.py", "--gravity", "{gravity}"].'


class Game(UserFile):
    record: list[_Text] | None = Field(None, min_length=1, description=_A_COMMAND)
    play: list[_Text] | None = Field(None, min_length=1, description=_A_COMMAND)
    scenarios: list[str] = Field([], description='Write a list of names, such as ["gap", "ledge"].')
    seed: int | _Text | None = Field(None, description="Write a whole number.")
    timeout: float = Field(120, gt=0, le=1e6, description="Write the seconds that one run may take, such as 120.")
    tuning_file: _Text | None = Field(None, min_length=1, description='Write a path, such as "tuning.json".')
    tuning: dict[str, Parameter] = Field({}, description="Write a table, with a line for each parameter.")
    measures: Any = None
    playtest: Any = None
    tolerance: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="Write lines such as position = 0.5, each with an amount of 0 or more."
    )
    engine: Literal["godot"] | None = Field(None, description='Write "godot". Any other engine takes a record command.')
    project: _Text = Field(".", description='Write the folder that has project.godot, such as ".".')
    scene: _Text | None = Field(None, pattern="^[^-]", description='Write a scene, such as "res://level.tscn".')
    tracks: dict[str, _Text] = Field({}, description='Write lines such as hero = "Level/Player:global_position".')
    events: dict[str, _Text] = Field({}, description='Write lines such as jump = "on_floor:off".')

    @field_validator("tolerance", mode="before")
    @classmethod
    def _with_dotted_names(cls, written: Any) -> Any:
        """TOML reads hero.x = 1 as a table called hero."""
        if not isinstance(written, dict):
            return written
        found: dict[str, Any] = {}
        for name, each in written.items():
            inner = cls._with_dotted_names(each)
            found |= (
                {f"{name}.{key}": value for key, value in inner.items()} if isinstance(inner, dict) else {name: each}
            )
        return found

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
        game = cls.checked(written, path, *where)
        for each in (name, *game.scenarios) if game.record or game.engine else ():
            if not is_folder_name(each):
                raise Refusal(f"{path}: {excerpt(each)} can't name a game or a scenario. Write {FOLDER_NAME}.")
        for each in game.tuning:
            if each in BUILT_IN or not each or not set(each).isdisjoint("{}=\0"):
                raise Refusal(f"{path}: a parameter of {name} can't be called {excerpt(each)}. Rename it.")
        for key, command in (("record", game.record), ("play", game.play)):
            if command and (reason := why_unfillable(command, game.tuning)):
                raise Refusal(f"{path}: in games.{name}.{key}, {reason}")
        if reason := game._why_not_for_its_engine():
            raise Refusal(f"{path}: in games.{name}, {reason}")
        return game

    def _why_not_for_its_engine(self) -> str | None:
        signals = {name: each for name, each in self.events.items() if not edge_in(each)}
        paths = self.tracks | signals
        if self.engine is None:
            return f'{next(iter(paths))} names a node, which needs engine = "godot".' if paths else None
        if other := next((key for key in ("record", "play", "tuning_file") if getattr(self, key)), None):
            return f"engine takes the place of {other}. Remove one of them."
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
