"""A Godot project as its files have it: settings, the nodes of its scenes, and the scripts on them."""

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording.godot.scripts import Script
from runbox_desktop.recording.godot.text_format import Section, Text, sections_in, unquoted
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.sharing import read_shared

PROJECT_NAME = "project.godot"
_DEEPEST = 12
_LEAST_PICTURE_RATE = 50
_REFERENCE = re.compile(r'(Ext|Sub)Resource\(\s*"?([^")]+?)"?\s*\)')
_known: dict[tuple[Path, str, str], Path] = {}


class Thing(NamedTuple):
    """A node or a resource: the sections that set its properties, the one that wins first, and its scripts."""

    sections: list[Section]
    scripts: list[Script]

    @property
    def type(self) -> str:
        return next((each.attributes["type"] for each in self.sections if "type" in each.attributes), "")

    def entry(self, name: str) -> Text | None:
        return next((each.entries[name] for each in self.sections if name in each.entries), None)


class GodotProject:
    def __init__(self, folder: Path, scene: str | None = None) -> None:
        self.folder, self.file, self._scene = folder, folder / PROJECT_NAME, scene

    def check(self) -> None:
        if not os.path.isfile(self.file):
            raise Refusal(f'There is no {self.file}. In runbox.toml, set project = "FOLDER" to the folder that has it.')
        if self.number("config_version", 5) < 5:
            raise Refusal(f"{self.file} is of Godot 3, and the add-on is for Godot 4. Write a harness, or convert it.")
        if self.main_scene is None:
            raise Refusal(
                f"The scene {self._scene} was not found. Correct it in runbox.toml."
                if self._scene
                else f'{self.file} has no main scene. Choose one in Godot, or set scene = "res://…" in runbox.toml.'
            )

    @cached_property
    def settings(self) -> dict[str, Text]:
        sections = sections_in(self.file)
        return {f"{each.tag}/{key}".lstrip("/"): text for each in sections for key, text in each.entries.items()}

    def setting(self, name: str) -> str:
        return unquoted(self.settings[name].text) if name in self.settings else ""

    def number(self, name: str, usual: int) -> int:
        return int(text) if (text := self.setting(name)).isdecimal() and int(text) else usual

    @property
    def tick_rate(self) -> int:
        return self.number("physics/common/physics_ticks_per_second", 60)

    @property
    def stride(self) -> int:
        """Godot's frames must each have the same whole number of ticks."""
        rate, most = self.tick_rate, self.number("physics/common/max_physics_steps_per_frame", 8)
        strides = range(1, min(rate // _LEAST_PICTURE_RATE, most) + 1)
        return max((each for each in strides if rate % each == 0), default=1)

    @property
    def is_c_sharp(self) -> bool:
        return any(self.folder.glob("*.csproj"))

    @cached_property
    def main_scene(self) -> Path | None:
        return self.resolve(self._scene or self.setting("application/run/main_scene"))

    def resolve(self, name: str) -> Path | None:
        if name.startswith("uid://"):
            found = self._search((".tscn", ".tres", ".uid"), rf"\A[^\n]*{re.escape(name)}\b")
            return found.with_suffix("") if found and found.suffix == ".uid" else found
        path = self.folder / name.removeprefix("res://")
        return path if name and os.path.isfile(path) else None

    def files(self, *endings: str) -> Iterator[Path]:
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [] if ".gdignore" in names else sorted(each for each in folders if each[0] != ".")
            yield from (Path(parent, name) for name in sorted(names) if name.endswith(endings))

    def _search(self, endings: tuple[str, ...], pattern: str) -> Path | None:
        """The file that has this near its top. Where it was the last time is tried first."""
        key = self.folder, endings[0], pattern
        for path in itertools.chain([_known[key]] if key in _known else [], self.files(*endings)):
            with suppress(OSError):
                if re.search(pattern, read_shared(path, 4096).decode(errors="replace"), re.MULTILINE):
                    _known[key] = path
                    return path
        return None

    def node(self, path: str) -> Thing | None:
        names, scene = [each for each in path.split("/") if each not in ("", ".")], self.main_scene
        if path.startswith("/root/") and len(names) > 1:
            scene, names = self.resolve(self.setting(f"autoload/{names[1]}").lstrip("*")), names[2:]
        if scene and scene.suffix in (".gd", ".cs"):
            return None if names else Thing([], self._scripts(scene))
        return self._thing(self._sections(scene, "/".join(names), _DEEPEST))

    def node_paths(self, scene: Path | None = None, depth: int = _DEEPEST) -> Iterator[str]:
        for path, section in _nodes_in(scene or self.main_scene).items():
            yield path
            if depth and (inner := self._file_of(section.attributes.get("instance", ""), section.head.path)):
                yield from (f"{path}/{each}".lstrip("/") for each in self.node_paths(inner, depth - 1) if each)

    def resource(self, reference: Text) -> Thing | None:
        if file := self._file_of(reference.text, reference.path):
            return self._thing([each for each in sections_in(file) if each.tag == "resource"])
        return self._thing([section] if (section := _named(reference.text, reference.path)) else [])

    def _sections(self, scene: Path | None, path: str, depth: int) -> list[Section]:
        nodes, names = _nodes_in(scene), path.split("/") if path else []
        found = [nodes[path]] if path in nodes else []
        for count in range(len(names), -1, -1) if depth else ():
            above = nodes.get("/".join(names[:count]))
            if above and (inner := self._file_of(above.attributes.get("instance", ""), above.head.path)):
                found += self._sections(inner, "/".join(names[count:]), depth - 1)
        return found

    def _thing(self, sections: list[Section]) -> Thing | None:
        script = Thing(sections, []).entry("script")
        return Thing(sections, self._scripts(script and self._file_of(script.text, script.path))) if sections else None

    def _scripts(self, path: Path | None) -> list[Script]:
        """It, and those that it extends."""
        scripts: list[Script] = []
        while path and len(scripts) < _DEEPEST:
            scripts.append(script := Script(path))
            if script.base.startswith('"'):
                name = unquoted(script.base)
                path = self.resolve(name) if "://" in name else path.parent / name
            elif not script.base or re.fullmatch(r"\w+[23]D|Node|Control|Resource|RefCounted|Object", script.base):
                path = None
            else:
                path = self._search((path.suffix,), rf"(\bclass_name|partial class) {script.base}\b")
        return scripts

    def _file_of(self, reference: str, within: Path) -> Path | None:
        section = _named(reference, within)
        named = section.attributes if section and section.tag == "ext_resource" else {}
        return self.resolve(named.get("path", "")) or self.resolve(named.get("uid", ""))


def _named(reference: str, within: Path) -> Section | None:
    found = _REFERENCE.fullmatch(reference)
    return _index(within, file_stamp(within)).get(f"{found[1].lower()}_resource:{found[2]}") if found else None


def _nodes_in(scene: Path | None) -> dict[str, Section]:
    index = _index(scene, file_stamp(scene)) if scene and scene.suffix == ".tscn" else {}
    return {key.removeprefix("node:"): section for key, section in index.items() if section.tag == "node"}


@lru_cache(256)
def _index(path: Path, _stamp: object) -> dict[str, Section]:
    def name_of(section: Section) -> str:
        if (parent := section.attributes.get("parent")) is None:
            return section.attributes.get("id", "")
        return f"{parent}/{section.attributes.get('name')}".removeprefix("./")

    return {f"{each.tag}:{name_of(each)}": each for each in sections_in(path)}
