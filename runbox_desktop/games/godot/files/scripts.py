"""A project's scripts, and how they extend each other. They are parsed, and never run."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from runbox_desktop.games.godot.files.c_sharp import read_c_sharp
from runbox_desktop.games.godot.files.code import Script
from runbox_desktop.games.godot.files.defaults import is_engine_class
from runbox_desktop.games.godot.files.gdscript import read_gdscript
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.text_format import CACHED_FILES, Text, text_in, unescaped
from runbox_desktop.games.godot.syntax import parse_c_sharp, parse_gdscript

SCRIPT_ENDINGS = (".gd", ".cs")


def script_in(path: Path) -> Script:
    return _script_in(path, text_in(path))


@lru_cache(CACHED_FILES)
def _script_in(path: Path, whole: str) -> Script:
    return _parsed(path, whole, whole, None)


@lru_cache(CACHED_FILES)
def built_in_script(quoted: Text) -> Script:
    """The script that a scene holds as a string."""
    characters = list(re.compile(r"\\.|[\s\S]").finditer(quoted.whole, quoted.start + 1, quoted.end - 1))
    offsets = [each.start() for each in characters] + [quoted.end - 1]
    return _parsed(quoted.path, quoted.whole, "".join(unescaped(each[0]) for each in characters), offsets)


def _parsed(path: Path, whole: str, code: str, offsets: Sequence[int] | None) -> Script:
    source = code.encode(errors="replace")
    if path.suffix == ".cs":
        script = Script(path, whole, source, parse_c_sharp(source))
        read_c_sharp(script)
    else:
        script = Script(path, whole, source, parse_gdscript(source), offsets)
        read_gdscript(script)
    return script


class Scripts:
    """It remembers what it has read, so it serves one question about files that stay as they are."""

    def __init__(self, project: GodotProject) -> None:
        self.project = project
        self._classes: dict[str, Script | None] = {}
        self._lineages: dict[Script, list[Script]] = {}

    def mentioning(self, word: str) -> list[Script]:
        return [script_in(each) for each in self.project.files(*SCRIPT_ENDINGS) if word in text_in(each)]

    def of_class(self, name: str) -> Script | None:
        if name not in self._classes and not is_engine_class(name):
            self._classes[name] = next((each for each in self.mentioning(name) if each.class_name == name), None)
        return self._classes.get(name)

    def file_named(self, name: str, by: Script) -> Path | None:
        """A script may name a file from its own folder."""
        return self.project.resolve(name if "://" in name else self.project.res_path(by.path.parent / name))

    def lineage(self, script: Script) -> list[Script]:
        """The script, and then those that it extends."""
        if script not in self._lineages:
            scripts = [script]
            while (base := self._base_of(scripts[-1])) and base not in scripts:
                scripts.append(base)
            self._lineages[script] = scripts
        return self._lineages[script]

    def _base_of(self, script: Script) -> Script | None:
        if script.base.startswith(('"', "'")):
            path = self.file_named(script.base[1:-1], script)
            return script_in(path) if path else None
        return self.of_class(script.base) if script.base else None
