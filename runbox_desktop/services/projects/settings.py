"""What the user has set, in one JSON file that the window and the command line share."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.ranges import Rate, Tick
from runbox_desktop.core.text import field_path
from runbox_desktop.core.timing.placing import GameSetting, Placing
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.core.verdicts.verdict import Mark
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.files import write_text
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.locks import file_lock
from runbox_desktop.system.sharing import patiently, read_shared

VERSION = 1
MOST_RECENT = 10
LEAST_MEMORY_MIB = 16

Theme = Literal["system", "light", "dark"]
_LOCK_SECONDS = 30
_MOST_BYTES = 1 << 28


def _is_unset(value: object) -> bool:
    return not value


def _is_none(value: object) -> bool:
    return value is None


class _Stored(BaseModel, extra="allow", validate_assignment=True, defer_build=True):
    """Keys that a later release added are kept."""


class GameFields(_Stored):
    tick_rate: Rate | None = None
    capture_start: Tick | Literal["stride"] | None = None
    ignore_fields: list[str] = Field([], exclude_if=_is_unset)
    place_by: Placing | None = Field(None, exclude_if=_is_unset)
    runs: dict[str, Placing] = Field({}, exclude_if=_is_unset)
    lanes: list[str] | None = Field(None, exclude_if=_is_none)
    points: list[str] | None = Field(None, exclude_if=_is_none)
    """The points that have a trail."""
    view: View | None = Field(None, exclude_if=_is_none)
    previews: bool | None = Field(None, exclude_if=_is_none)
    """False if the Tune tab is not to play previews."""
    agreed: dict[str, list[str]] = Field({}, exclude_if=_is_unset)
    """The commands of runbox.toml that may be run, by what they are for."""


class LastInUse(_Stored):
    a: str | None = None
    b: str | None = None
    tick: int = 0
    looping: bool = False
    loop_range: tuple[int, int] | None = None
    following: bool = False


class ProjectFields(_Stored):
    games: dict[str, GameFields] = {}
    launch: str | None = None
    games_folder: str | None = None
    launch_in_game: bool = Field(False, exclude_if=_is_unset)
    runbox_marks: dict[str, Mark] | None = Field(None, exclude_if=_is_none)
    """What runbox's own verdict file held when it was last read."""
    last: LastInUse | None = Field(None, exclude_if=_is_unset)


class Recent(_Stored):
    folder: str
    out: str | None = None


class Settings(_Stored):
    version: int = VERSION
    theme: Theme = "system"
    memory_cache_mib: int = Field(1024, ge=LEAST_MEMORY_MIB)
    disk_cache_mib: int = Field(4096, ge=0)
    godot: str | None = Field(None, exclude_if=_is_none)
    web: str | None = Field(None, exclude_if=_is_none)
    recent: list[Recent] = []
    layout: dict[str, Annotated[str, Field(pattern=r"^[ -~]*$")]] = {}
    projects: dict[str, ProjectFields] = {}

    def of(self, project: Project) -> ProjectFields:
        return self.projects.get(project.id) or ProjectFields()

    def own(self, project: Project) -> ProjectFields:
        """Like `of`, but the result is part of the settings, so that a change to it is saved."""
        return self.projects.setdefault(project.id, ProjectFields())

    def game_fields(self, project: Project | None, game: str) -> GameFields:
        games = self.of(project).games if project else {}
        return games.get(game) or GameFields()

    def game(self, project: Project, game: str) -> GameSetting:
        fields = self.game_fields(project, game)
        return GameSetting(
            fields.tick_rate, fields.capture_start, tuple(fields.ignore_fields), fields.place_by, dict(fields.runs)
        )

    def own_game(self, project: Project, game: str) -> GameFields:
        """A game's fields. Change them one by one, so that what another process set meanwhile is kept."""
        return self.own(project).games.setdefault(game, GameFields())

    def set_launch(self, project: Project, template: str | None, games: str | None, in_game: bool) -> None:
        own = self.own(project)
        own.launch, own.games_folder, own.launch_in_game = template, games, in_game

    def remember(self, project: Project) -> None:
        latest = Recent(folder=str(project.folder), out=str(project.out) if project.out else None)
        self.recent = [latest, *(each for each in self.recent if each.folder != latest.folder)][:MOST_RECENT]


class DamagedSettings(Refusal):
    pass


def path() -> Path:
    return user_folder("config") / "settings.json"


def load() -> Settings:
    try:
        fields = json.loads(patiently(lambda: read_shared(path(), _MOST_BYTES)))
        version = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > VERSION:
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
    """Edit the file as it is now, under a lock, so that what another process changes meanwhile is kept."""
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with file_lock(path().with_suffix(".lock"), _LOCK_SECONDS):
            try:
                settings = load()
            except DamagedSettings:
                path().rename(path().with_name(f"settings-damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}.json"))
                settings = Settings()
            edit(settings)
            write_text(path(), json.dumps(settings.model_dump(), indent=2))
    except OSError as error:
        cause = error.strerror or "another program holds it"
        raise Refusal(f"Settings are not saved: {path()}: {cause}. Check that it can be written.") from error
    return settings
