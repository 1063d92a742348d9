"""A game's `playtest` table in runbox.toml."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.table import harness_for
from runbox_desktop.sources.playtest.patterns import SearchLimit, UserPattern, checked_pattern
from runbox_desktop.sources.playtest.personas import BUILT_IN, Persona
from runbox_desktop.system.programs import program_named
from runbox_desktop.system.user_files import UserFile, WrongField

_A_COMMAND = 'Write a list with each argument in quotes, such as ["python", "cave.py"].'
_LINES = 'Write a list of lines, such as ["north", "take lamp"].'
_A_PATTERN = "Write a regular expression in single quotes, such as '> $'."
_CONTROLS = 'Write a list of CSS selectors or labels, such as [".card", "Delete save"].'
_KEYS: dict[str | None, set[str]] = {
    "text": {"command", "setup", "actions", "prompt", "ends"},
    "web": {"url", "folder", "keys", "setup", "ends", "controls", "avoid"},
    "adapter": {"command"},
    None: {"progress", "inputs", "place_size"},
}
_A_DRIVER = 'Write "text", "web" or "adapter".'


_Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=1000)]
_Pattern = Annotated[str, Field(min_length=1), AfterValidator(checked_pattern)]


class SearchWishes(NamedTuple):
    """What a game's `playtest` table says about a search."""

    progress: Sequence[str] = ()
    inputs: Sequence[str] = ()
    place_size: float | None = None
    timeout: float = 5


class PlaytestConfig(UserFile):
    driver: Literal["text", "web", "adapter"] | None = Field(None, description=_A_DRIVER)
    """Without one, the game is searched tick by tick."""
    progress: list[_Line] = Field([], max_length=20, description='Write a list of tracks, such as ["coins", "level"].')
    inputs: list[_Line] = Field([], max_length=100, description='Write a list of inputs, such as ["left", "jump"].')
    place_size: float | None = Field(None, ge=1e-6, le=1e9, description="Write a length in the world, such as 32.")
    command: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] = Field([], description=_A_COMMAND)
    setup: list[_Line] = Field([], description=_LINES)
    actions: list[_Line] = Field([], max_length=1000, description=_LINES)
    prompt: _Pattern | None = Field(None, description=_A_PATTERN)
    ends: _Pattern | list[_Pattern] = Field([], description=_A_PATTERN)
    url: str | None = Field(None, pattern=r"^https?://[^/\s]", description='Write one such as "http://localhost:8000".')
    folder: _Line | None = Field(None, description='Write the folder that has index.html, such as "web".')
    keys: list[_Line] = Field([], description='Write a list of keys, such as ["ArrowLeft", "Space"].')
    controls: list[_Line] = Field([], max_length=100, description=_CONTROLS)
    avoid: list[_Line] = Field([], max_length=100, description=_CONTROLS)
    brief: _Line | None = Field(None, description='Write a path, such as "brief.json".')
    timeout: float = Field(5, gt=0, le=600, description="Write the seconds that an answer may take, such as 5.")
    shrink_seconds: float = Field(120, ge=0, le=86_400, description="Write a number of seconds, such as 120.")
    personas: Any = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        keys_of_other_drivers = set().union(*_KEYS.values()) - _KEYS[self.driver]
        other = sorted(self.model_fields_set & keys_of_other_drivers)
        if other and self.driver is None:
            raise WrongField(_A_DRIVER, "driver")
        if other:
            raise WrongField(f"The {self.driver} driver does not use it. Remove it.", other[0])
        if self.driver in ("text", "adapter") and not self.command:
            raise WrongField(_A_COMMAND, "command")
        if self.driver == "web" and (self.url is None) == (self.folder is None):
            raise WrongField("Give either url or folder.", "url")
        return self

    @classmethod
    def of(cls, file: ProjectFile, game: str) -> Self:
        table = file.game(game)
        written = {} if table.playtest is None and table.engine else table.playtest
        if written is None:
            raise Refusal(f"{file.path} does not say how {game} is played. Add a [games.{game}.playtest] table.")
        if not isinstance(written, dict) or not isinstance(written.get("personas", {}), dict):
            raise Refusal(f"{file.path}: games.{game}.playtest and its personas must be tables. Begin each with [ ].")
        own = written.get("personas", {})
        personas = {name: _persona(name, fields, file.path, game) for name, fields in own.items()}
        config = cls.checked(written | {"personas": personas}, file.path, "games", game, "playtest")
        if config.driver:
            return config
        command = harness_for(game, table, file.path.parent, lambda _: None).command("record")
        if command is None:
            raise Refusal(f"{file.path}: games.{game}.playtest has no driver. {_A_DRIVER}")
        return config.model_copy(update={"command": command})

    def command_for(self, seed: str, folder: Path) -> list[str]:
        name, *arguments = (each.replace("{seed}", seed) for each in self.command)
        return [*program_named(name, folder, [seed]), *arguments]

    def endings(self, limit: SearchLimit) -> list[UserPattern]:
        written = [self.ends] if isinstance(self.ends, str) else self.ends
        return [UserPattern(each, limit, by_line=True) for each in written]

    @property
    def cast(self) -> dict[str, Persona]:
        """The built-in personas and the game's own."""
        return BUILT_IN | dict(self.personas)

    @property
    def wishes(self) -> SearchWishes:
        return SearchWishes(self.progress, self.inputs, self.place_size, self.timeout)

    @property
    def purpose(self) -> str:
        """What the person agrees to. A search starts the game just as a recording does."""
        return "playtest" if self.driver else "record"

    @property
    def started(self) -> list[str]:
        """What is started to play the game, as a person is shown it and agrees to it."""
        return self.command or ["browser", self.url or self.folder or ""]


def _persona(name: str, fields: Any, path: Path, game: str) -> Persona:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise Refusal(f"{path}: “{name}” can't name a persona. Use up to 40 of a-z, 0-9, _ and -.")
    return Persona.checked(fields, path, "games", game, "playtest", "personas", name)


def playable_games(file: ProjectFile) -> list[str]:
    return [name for name, fields in file.games.items() if "playtest" in fields or "engine" in fields]


def search_wishes(file: ProjectFile, game: str) -> SearchWishes:
    return PlaytestConfig.of(file, game).wishes if game in playable_games(file) else SearchWishes()
