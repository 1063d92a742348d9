"""A game's `playtest` table in runbox.toml."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.sources.playtest.personas import BUILT_IN, Persona
from runbox_desktop.system.user_files import UserFile, WrongField

_A_COMMAND = 'Write a list with each argument in quotes, such as ["python", "cave.py"].'
_LINES = 'Write a list of lines, such as ["north", "take lamp"].'
_A_PATTERN = "Write a regular expression in single quotes, such as '> $'."
_KEYS = {
    "text": {"command", "setup", "actions", "prompt", "ends"},
    "web": {"url", "folder", "keys"},
    "adapter": {"command"},
}


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise WrongField(
            f"That is no regular expression: {error}. Put \\ before a ( or [ that is plain text."
        ) from error
    return pattern


_Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f]*$", max_length=1000)]
_Pattern = Annotated[str, Field(min_length=1), AfterValidator(_compiles)]


class PlaytestConfig(UserFile):
    driver: Literal["text", "web", "adapter"] = Field(description='Write "text", "web" or "adapter".')
    command: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] = Field([], description=_A_COMMAND)
    setup: list[_Line] = Field([], description=_LINES)
    actions: list[_Line] = Field([], max_length=1000, description=_LINES)
    prompt: _Pattern | None = Field(None, description=_A_PATTERN)
    ends: _Pattern | list[_Pattern] = Field([], description=_A_PATTERN)
    url: str | None = Field(None, pattern=r"^https?://[^/\s]", description='Write one such as "http://localhost:8000".')
    folder: _Line | None = Field(None, description='Write the folder that has index.html, such as "web".')
    keys: list[_Line] = Field([], description='Write a list of keys, such as ["ArrowLeft", "Space"].')
    brief: _Line | None = Field(None, description='Write a path, such as "brief.json".')
    timeout: float = Field(5, gt=0, le=600, description="Write the seconds that an answer may take, such as 5.")
    personas: Any = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if other := sorted(self.model_fields_set & set().union(*_KEYS.values()) - _KEYS[self.driver]):
            raise WrongField(f"The {self.driver} driver does not use it. Remove it.", other[0])
        if self.driver != "web" and not self.command:
            raise WrongField(_A_COMMAND, "command")
        if self.driver == "web" and (self.url is None) == (self.folder is None):
            raise WrongField("Give either url or folder.", "url")
        return self

    @classmethod
    def of(cls, file: ProjectFile, game: str) -> Self:
        if (written := file.game(game).playtest) is None:
            raise Refusal(f"{file.path} does not say how {game} is played. Add a [games.{game}.playtest] table.")
        if not isinstance(written, dict) or not isinstance(own := written.get("personas", {}), dict):
            raise Refusal(f"{file.path}: games.{game}.playtest and its personas must be tables. Begin each with [ ].")
        personas = {name: _persona(name, fields, file.path, game) for name, fields in own.items()}
        return cls.checked(written | {"personas": personas}, file.path, "games", game, "playtest")

    @property
    def cast(self) -> dict[str, Persona]:
        return BUILT_IN | dict(self.personas)

    @property
    def started(self) -> list[str]:
        """What a person agrees to."""
        return self.command or ["browser", self.url or self.folder or ""]


def _persona(name: str, fields: Any, path: Path, game: str) -> Persona:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name):
        raise Refusal(f"{path}: “{name}” can't name a persona. Use up to 40 of a-z, 0-9, _ and -.")
    return Persona.checked(fields, path, "games", game, "playtest", "personas", name)


def playable_games(file: ProjectFile) -> list[str]:
    return [name for name, fields in file.games.items() if "playtest" in fields]
