"""What the user has set, in one JSON file that the window and the command line share."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic_core import SchemaValidator, ValidationError, core_schema

from runbox_desktop import disk
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.fields import (
    RATE,
    TEXT,
    TICK,
    WHOLE,
    by_name,
    field_path,
    instance_of,
    list_of,
    one_of,
    or_none,
    plain,
)
from runbox_desktop.core.placing import GameSetting, Placing
from runbox_desktop.services.project import Project

VERSION = 1
MOST_RECENT = 10
LEAST_MEMORY_MIB = 16

Theme = Literal["system", "light", "dark"]
_WRITTEN_IF_SET = {"sparse": True}
_LOCK_SECONDS = 30


@dataclass(kw_only=True)
class _Stored:
    unknown: dict[str, Any] = field(default_factory=dict)
    """Keys that a later release added are kept."""


@dataclass(kw_only=True)
class GameFields(_Stored):
    tick_rate: float | None = None
    capture_start: int | Literal["stride"] | None = None
    ignore_fields: list[str] = field(default_factory=list, metadata=_WRITTEN_IF_SET)
    place_by: Placing | None = field(default=None, metadata=_WRITTEN_IF_SET)
    runs: dict[str, Placing] = field(default_factory=dict, metadata=_WRITTEN_IF_SET)


@dataclass(kw_only=True)
class ProjectFields(_Stored):
    games: dict[str, GameFields] = field(default_factory=dict)
    launch: str | None = None
    games_folder: str | None = None


@dataclass(kw_only=True)
class Recent(_Stored):
    folder: str
    out: str | None = None


@dataclass(kw_only=True)
class Settings(_Stored):
    version: int = VERSION
    theme: Theme = "system"
    memory_cache_mib: int = 1024
    disk_cache_mib: int = 4096
    recent: list[Recent] = field(default_factory=list)
    layout: dict[str, str] = field(default_factory=dict)
    projects: dict[str, ProjectFields] = field(default_factory=dict)

    def of(self, project: Project) -> ProjectFields:
        return self.projects.get(project.id) or ProjectFields()

    def own(self, project: Project) -> ProjectFields:
        """`of`, to be changed."""
        return self.projects.setdefault(project.id, ProjectFields())

    def game(self, project: Project, game: str) -> GameSetting:
        fields = self.of(project).games.get(game) or GameFields()
        return GameSetting(
            fields.tick_rate, fields.capture_start, tuple(fields.ignore_fields), fields.place_by, dict(fields.runs)
        )

    def own_game(self, project: Project, game: str) -> GameFields:
        """To be changed field by field, so that what another process set meanwhile is kept."""
        return self.own(project).games.setdefault(game, GameFields())

    def set_launch(self, project: Project, template: str | None, games: str | None) -> None:
        self.own(project).launch, self.own(project).games_folder = template, games

    def remember(self, project: Project) -> None:
        latest = Recent(folder=str(project.folder), out=str(project.out) if project.out else None)
        self.recent = [latest, *(each for each in self.recent if each.folder != latest.folder)][:MOST_RECENT]


_START = core_schema.union_schema([TICK, core_schema.literal_schema(["stride"])])
_GAME_FIELDS = {
    "tick_rate": or_none(RATE),
    "capture_start": or_none(_START),
    "ignore_fields": list_of(TEXT),
    "place_by": or_none(one_of(Placing)),
    "runs": by_name(one_of(Placing)),
}
_GAME = instance_of(GameFields, {}, _GAME_FIELDS, "allow")
_PROJECT = instance_of(
    ProjectFields, {}, {"games": by_name(_GAME), "launch": or_none(TEXT), "games_folder": or_none(TEXT)}, "allow"
)
_SETTINGS = {
    "version": WHOLE,
    "theme": one_of(Theme),
    "memory_cache_mib": core_schema.int_schema(ge=LEAST_MEMORY_MIB),
    "disk_cache_mib": core_schema.int_schema(ge=0),
    "recent": list_of(instance_of(Recent, {"folder": TEXT}, {"out": or_none(TEXT)}, "allow")),
    "layout": by_name(core_schema.str_schema(pattern=r"^[ -~]*\Z", regex_engine="python-re")),
    "projects": by_name(_PROJECT),
}
_validate: Callable[[object], Settings] = SchemaValidator(instance_of(Settings, {}, _SETTINGS, "allow")).validate_python


class DamagedSettings(Refusal):
    pass


def path() -> Path:
    return disk.user_folder("config") / "settings.json"


def load() -> Settings:
    try:
        fields = json.loads(path().read_bytes())
        if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
            raise Refusal(f"{path()} is from a newer release, and is left untouched. Upgrade Runbox Desktop.")
        return _validate(fields)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise Refusal(f"{path()} can't be read: {error.strerror}. Correct its permissions.") from error
    except (ValueError, RecursionError) as error:
        why = f"{field_path(error.errors()[0]['loc'])} is wrong" if isinstance(error, ValidationError) else error
        raise DamagedSettings(f"The settings in {path()} can't be read ({why}). Correct or delete it.") from error


def change(edit: Callable[[Settings], None]) -> Settings:
    """Edit the file as it is now, under a lock, so that what another process changes meanwhile is kept."""
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with disk.lock(path().with_suffix(".lock"), _LOCK_SECONDS):
            try:
                settings = load()
            except DamagedSettings:
                path().rename(path().with_name(f"settings-damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"))
                settings = Settings()
            edit(settings)
            disk.write_text(path(), json.dumps(plain(_validate(plain(settings))), indent=2))
    except OSError as error:
        cause = error.strerror or "another program holds it"
        raise Refusal(f"Settings are not saved: {path()}: {cause}. Check that it can be written.") from error
    return settings
