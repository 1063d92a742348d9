"""runbox.toml: what a project says of its games."""

import os
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tracks.track_format import NamedMeasure, why_not_a_measure
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.game import Game, unknown
from runbox_desktop.system.files import write_text

NAME = "runbox.toml"
VERSION = 1


class ProjectFile:
    """A fault in one measure or one game spoils no other."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or Path()) / NAME
        self.games: dict[str, dict[str, Any]] = {}
        """Each game's table as it is written, unchecked."""
        self.measures: dict[str, dict[str, NamedMeasure]] = {}
        self.leads: dict[str, str] = {}
        """For each game that names one, the measure that stands in place of `measured`."""
        self.faults: list[str] = []
        self.measure_faults: dict[str, str] = {}
        """For each game that has a faulty measure, the last such fault."""
        try:
            text = toml_file.read_text(self.path) if folder else None
            self.games = _games(toml_file.parse(text or "", self.path), self.path)
        except Refusal as refusal:
            self.faults.append(str(refusal))
        self._games: dict[str, Game | Refusal] = {}
        for game, fields in self.games.items():
            if faults := self._read_measures(game, fields.get("measures", {})):
                self.faults += faults
                self.measure_faults[game] = faults[-1]
            if isinstance(fields.get("lead"), str):
                self.leads[game] = fields["lead"]
            try:
                self._games[game] = Game.of(game, fields, self.path)
            except Refusal as refusal:
                self._games[game] = refusal
                self.faults.append(str(refusal))

    def game(self, name: str) -> Game:
        found = self._games.get(name)
        if isinstance(found, Game):
            return found
        if found or (self.faults and not self.games):
            raise Refusal(str(found or self.faults[0]))
        if not os.path.exists(self.path):
            raise Refusal(f"There is no {self.path}, which says how a game is recorded. `runbox init` writes one.")
        raise unknown("game", name, self.games, str(self.path))

    def _read_measures(self, game: str, written: Any) -> list[str]:
        """Returns the faults."""
        if not isinstance(written, dict):
            return [f"{self.path}: games.{game}.measures is {excerpt(written)}. Write a table."]
        faults = []
        for name, fields in written.items():
            try:
                self.measures.setdefault(game, {})[name] = NamedMeasure.model_validate(fields)
            except ValidationError as error:
                faults.append(f"{self.path}: the measure “{name}” of {game} is left out. {why_not_a_measure(error)}")
        return faults


def _games(fields: dict[str, Any], path: Path) -> dict[str, dict[str, Any]]:
    version = fields.get("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        fix = "Upgrade Runbox Desktop." if isinstance(version, int) and version > VERSION else "Write version = 1."
        raise Refusal(f"{path} has version {excerpt(version)}, and this release reads version {VERSION}. {fix}")
    if other := next((key for key in fields if key not in ("version", "games")), None):
        raise Refusal(f"{path}: {excerpt(other)} is not a key at its top. Put a game's keys under [games.NAME].")
    games = fields.get("games", {})
    if not isinstance(games, dict) or not all(isinstance(each, dict) for each in games.values()):
        raise Refusal(f"{path}: each of its games must be a table. Begin one with [games.NAME].")
    return games


def present_text(folder: Path) -> str:
    """The text of runbox.toml, to be edited. A project without the file gets a new one's first line."""
    text = toml_file.read_text(folder / NAME) or f"version = {VERSION}\n"
    _games(toml_file.parse(text, folder / NAME), folder / NAME)
    return text


def save(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(Path(os.path.realpath(path)), text)
    except OSError as error:
        raise Refusal(f"{path} can't be written: {error.strerror}. Check the folder and its free space.") from error


def set_measure(folder: Path, game: str, name: str, measure: NamedMeasure | None, replaces: str | None = None) -> None:
    """Writes the measure into runbox.toml, or removes it if it is None."""

    # Reading the file, which every command does, needs none of this.
    from runbox_desktop.games.edits import Edit, Edits

    def edit(document: Any) -> None:
        measures = toml_file.table_at(document, "games", game, "measures")
        if not isinstance(measures, dict):
            raise Refusal(f"{folder / NAME}: games.{game}.measures is not a table. Correct it first.")
        if replaces and replaces != name and replaces in measures:
            del measures[replaces]
        if measure:
            measures[name] = toml_file.inline(measure.as_written)
        elif name in measures:
            del measures[name]
        table = document["games"][game]
        if table.get("lead") == (replaces or name):
            if measure:
                table["lead"] = name
            else:
                del table["lead"]

    path = folder / NAME
    Edits([Edit(path, toml_file.read_text(path) or "", toml_file.edited(present_text(folder), path, edit))], []).make()
