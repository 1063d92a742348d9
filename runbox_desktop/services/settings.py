"""What the user has set, in one JSON file that the window and the command line share."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from runbox_desktop import disk
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.schema import MAX_TICK, field_path
from runbox_desktop.core.timebase import GameSetting
from runbox_desktop.services.project import Project

VERSION = 1
MOST_RECENT = 10


class _Stored(BaseModel):
    # Keys that a later release added are kept.
    model_config = ConfigDict(extra="allow", validate_assignment=True, defer_build=True)


class GameFields(_Stored):
    tick_rate: Annotated[float, Field(ge=0.001, le=1e6)] | None = None
    capture_start: Annotated[int, Field(ge=0, le=MAX_TICK)] | Literal["stride"] | None = None


class ProjectFields(_Stored):
    games: dict[str, GameFields] = {}
    launch: str | None = None
    games_folder: str | None = None


class Recent(_Stored):
    folder: str
    out: str | None = None


class Settings(_Stored):
    version: int = VERSION
    theme: Literal["system", "light", "dark"] = "system"
    memory_cache_mib: int = Field(1024, ge=16)
    disk_cache_mib: int = Field(4096, ge=0)
    recent: list[Recent] = []
    layout: dict[str, Annotated[str, Field(pattern=r"^[ -~]*$")]] = {}
    projects: dict[str, ProjectFields] = {}

    def of(self, project: Project) -> ProjectFields:
        return self.projects.setdefault(project.id, ProjectFields())

    def game(self, project: Project, game: str) -> GameSetting:
        fields = self.of(project).games.get(game) or GameFields()
        return GameSetting(fields.tick_rate, fields.capture_start)

    def set_game(self, project: Project, game: str, setting: GameSetting) -> None:
        self.of(project).games[game] = GameFields(tick_rate=setting.tick_rate, capture_start=setting.capture_start)

    def set_launch(self, project: Project, template: str | None, games: str | None) -> None:
        self.of(project).launch, self.of(project).games_folder = template, games

    def remember(self, project: Project) -> None:
        latest = Recent(folder=str(project.folder), out=str(project.out) if project.out else None)
        self.recent = [latest, *(each for each in self.recent if each.folder != latest.folder)][:MOST_RECENT]


class DamagedSettings(Refusal):
    pass


def path() -> Path:
    return disk.user_folder("config") / "settings.json"


def load() -> Settings:
    try:
        fields = json.loads(path().read_bytes())
        if isinstance(fields, dict) and isinstance(version := fields.get("version"), int) and version > VERSION:
            raise Refusal(f"{path()} is from a newer release, and is left untouched. Upgrade Runbox Desktop.")
        return Settings.model_validate(fields)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except OSError as error:
        raise Refusal(f"{path()} can't be read: {error.strerror}. Correct its permissions.") from error
    except (ValueError, RecursionError) as error:
        why = f"{field_path(error.errors()[0]['loc'])} is wrong" if isinstance(error, ValidationError) else error
        raise DamagedSettings(f"The settings in {path()} can't be read ({why}). Correct or delete it.") from error


def change(edit: Callable[[Settings], None]) -> Settings:
    """Edit the file as it is now, so that what another process changed meanwhile is kept."""
    try:
        try:
            settings = load()
        except DamagedSettings:
            path().rename(path().with_name(f"settings-damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"))
            settings = Settings()
        edit(settings)
        path().parent.mkdir(parents=True, exist_ok=True)
        disk.write_text(path(), json.dumps(settings.model_dump(), indent=2))
    except OSError as error:
        raise Refusal(f"Settings are not saved: {path()}: {error.strerror}. Check that it can be written.") from error
    return settings
