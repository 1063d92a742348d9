"""A Godot project's settings and its files."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.godot.files.text_format import Text, sections_in, unquoted
from runbox_desktop.system.sharing import read_shared

PROJECT_NAME = "project.godot"
OVERRIDE_NAME = "override.cfg"
_LEAST_PICTURE_RATE = 50
_UID = re.compile(rb"uid://\w+")


class GodotProject:
    """The settings and the list of files are read once. Make a new one after they have changed."""

    def __init__(self, folder: Path, scene: str | None = None) -> None:
        self.folder = folder
        self.file = folder / PROJECT_NAME
        self._scene = scene

    def check(self) -> None:
        if not os.path.isfile(self.file):
            raise Refusal(f'There is no {self.file}. In runbox.toml, set project = "FOLDER" to the folder that has it.')
        if self.number("config_version", 5) < 5:
            raise Refusal(f"{self.file} is of Godot 3, and only Godot 4 is recorded. Write a harness, or convert it.")
        if self.main_scene is None and self._scene:
            raise Refusal(f"The scene {self._scene} was not found. Correct it in runbox.toml.")
        if self.main_scene is None:
            raise Refusal(
                f'{self.file} has no main scene. Choose one in Godot, or set scene = "res://…" in runbox.toml.'
            )

    @cached_property
    def settings(self) -> dict[str, Text]:
        """Those of override.cfg win, as they do in the game."""
        sections = [*sections_in(self.file), *sections_in(self.folder / OVERRIDE_NAME)]
        return {f"{each.tag}/{key}".lstrip("/"): text for each in sections for key, text in each.entries.items()}

    def setting(self, name: str) -> str:
        return unquoted(self.settings[name].text) if name in self.settings else ""

    def number(self, name: str, usual: int) -> int:
        text = self.setting(name)
        return int(text) if text.isdecimal() and int(text) else usual

    @property
    def version(self) -> tuple[int, int] | None:
        """The version of Godot that last saved the project."""
        found = re.search(r'"(\d+)\.(\d+)[\d.]*"', self.setting("application/config/features"))
        return (int(found[1]), int(found[2])) if found else None

    @property
    def tick_rate(self) -> int:
        return self.number("physics/common/physics_ticks_per_second", 60)

    @property
    def stride(self) -> int:
        """The ticks in one of Godot's frames, which must each have the same whole number of them."""
        rate = self.tick_rate
        most = self.number("physics/common/max_physics_steps_per_frame", 8)
        strides = range(1, min(rate // _LEAST_PICTURE_RATE, most) + 1)
        return max((each for each in strides if rate % each == 0), default=1)

    @property
    def is_c_sharp(self) -> bool:
        return any(self.folder.glob("*.csproj"))

    @cached_property
    def main_scene(self) -> Path | None:
        return self.resolve(self._scene or self.setting("application/run/main_scene"))

    @cached_property
    def autoloads(self) -> dict[str, Path]:
        names = [each.removeprefix("autoload/") for each in self.settings if each.startswith("autoload/")]
        files = {name: self.resolve(self.setting(f"autoload/{name}").lstrip("*")) for name in names}
        return {name: file for name, file in files.items() if file}

    def resolve(self, name: str) -> Path | None:
        """The file that a res:// or uid:// path names, if there is one."""
        if name.startswith("uid://"):
            return self.resolve_uid(name)
        path = self.folder / os.path.normpath(name.removeprefix("res://"))
        return path if os.path.isfile(path) else None

    def resolve_uid(self, uid: str, likely: Path | None = None) -> Path | None:
        """A copied file has the uid of its original, so the likely file wins if it has this one."""
        paths = self._uids.get(uid, []) if uid else []
        if likely in paths:
            return likely
        return next((each for each in paths if os.path.isfile(each)), None)

    def res_path(self, path: Path) -> str:
        return "res://" + os.path.relpath(path, self.folder).replace(os.sep, "/")

    def where(self, text: Text) -> str:
        return f"{self.res_path(text.path)}, line {text.line}"

    def files(self, *endings: str) -> Iterator[Path]:
        for parent, names in self._folders:
            yield from (Path(parent, name) for name in names if name.endswith(endings))

    @cached_property
    def _folders(self) -> list[tuple[str, list[str]]]:
        """Each folder that Godot looks into, with the names of its files."""
        found = []
        for parent, folders, names in os.walk(self.folder):
            is_another_project = PROJECT_NAME in names and parent != str(self.folder)
            if ".gdignore" in names or is_another_project:
                folders.clear()
                continue
            folders[:] = sorted(each for each in folders if not each.startswith("."))
            found.append((parent, sorted(names)))
        return found

    @cached_property
    def _uids(self) -> dict[str, list[Path]]:
        uids: dict[str, list[Path]] = {}
        for path in self.files(".tscn", ".tres", ".uid"):
            with suppress(OSError):
                if found := _UID.search(read_shared(path, 1024).partition(b"\n")[0]):
                    named = path.with_suffix("") if path.suffix == ".uid" else path
                    uids.setdefault(found[0].decode(), []).append(named)
        return uids
