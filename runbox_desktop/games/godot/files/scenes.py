"""The nodes and resources that a project's scenes hold, through instances and inherited scenes."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.games.godot.files.code import Member, Script
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.scripts import SCRIPT_ENDINGS, Scripts, built_in_script, script_in
from runbox_desktop.games.godot.files.text_format import Section, Text, sections_in

_DEEPEST = 12
_REFERENCE = re.compile(r'(Ext|Sub)Resource\(\s*"?([^")]+?)"?\s*\)')


class Thing(NamedTuple):
    """A node or a resource."""

    sections: list[Section]
    """Those that set its properties. The outermost, which wins, is first."""
    scripts: list[Script]
    """Its script, and then those that it extends."""

    @property
    def type(self) -> str:
        for section in self.sections:
            if section.tag == "resource":
                heads = [each for each in sections_in(section.head.path) if each.tag == "gd_resource"]
                return heads[0].attributes.get("type", "") if heads else ""
            if "type" in section.attributes:
                return section.attributes["type"]
        return self.scripts[-1].base if self.scripts else ""

    @property
    def name(self) -> str:
        return self.sections[0].attributes.get("name", "") if self.sections else ""

    def entry(self, name: str) -> Text | None:
        return next((each.entries[name] for each in self.sections if name in each.entries), None)

    def member(self, name: str) -> Member | None:
        return next((each.members[name] for each in self.scripts if name in each.members), None)

    def is_made_from(self, other: "Thing") -> bool:
        """It is the other, or an instance of it."""
        return bool(other.sections) and any(each.key == other.sections[0].key for each in self.sections)

    def is_same_in_any_level(self, other: "Thing") -> bool:
        """It is the other, or they are instances of one scene that two levels have under one name."""
        if not (self.sections and other.sections) or self.sections[-1].key != other.sections[-1].key:
            return False
        own, others = self.sections[0], other.sections[0]
        if own.head.path == others.head.path:
            return own.key == others.key
        return self.name == other.name and not _is_scene_of_a_body(own.head.path)


def _is_scene_of_a_body(scene: Path) -> bool:
    """Such a scene is a player or an enemy, which may both have a component of one name, and not a level."""
    root = next(each for each in sections_in(scene) if each.tag == "node")
    return root.attributes.get("type", "").startswith(("CharacterBody", "RigidBody", "Area"))


def outermost(things: list[Thing]) -> list[Thing]:
    """Leaves out a scene's node if an instance of it is among the others, as the game has the instance."""
    instanced = {section.key for each in things for section in each.sections[1:]}
    return [each for each in things if not (each.sections and each.sections[0].key in instanced)]


def joined(*paths: str) -> str:
    return "/".join(name for path in paths for name in path.split("/") if name not in ("", "."))


class Scenes:
    """It remembers what it has read, so it serves one question about files that stay as they are."""

    def __init__(self, project: GodotProject) -> None:
        self.project = project
        self.scripts = Scripts(project)
        self._nodes: dict[Path, dict[str, Section]] = {}
        self._resources: dict[Path, dict[tuple[str, str], Section]] = {}
        self._files: dict[tuple[Path, str], Path | None] = {}
        self._scripts: dict[tuple[Path, str], list[Script]] = {}

    def nodes_in(self, scene: Path) -> dict[str, Section]:
        """The sections of that one file, by the path of their node."""
        if scene not in self._nodes:
            sections = sections_in(scene) if scene.suffix == ".tscn" else []
            self._nodes[scene] = {path_of(each): each for each in sections if each.tag == "node"}
        return self._nodes[scene]

    def node_paths(self, scene: Path, depth: int = _DEEPEST) -> Iterator[str]:
        """Also those inside its instances. A path may come twice."""
        for path, section in self.nodes_in(scene).items():
            yield path
            if depth and (inner := self._instanced_by(section)):
                yield from (joined(path, each) for each in self.node_paths(inner, depth - 1) if each)

    def node(self, scene: Path, path: str) -> Thing | None:
        if scene.suffix in SCRIPT_ENDINGS:
            return None if joined(path) else self.of_script(script_in(scene))
        return self._thing(self._sections(scene, self.plain_path(scene, path), _DEEPEST))

    def plain_path(self, scene: Path, path: str) -> str:
        """The path with each %UniqueName written out."""
        plain = ""
        for name in joined(path).split("/"):
            if name == "..":
                plain = plain.rpartition("/")[0]
            elif name.startswith("%"):
                plain = self._unique(scene, plain, name[1:]) or joined(plain, name)
            else:
                plain = joined(plain, name)
        return plain

    def _unique(self, scene: Path, start: str, name: str) -> str | None:
        paths = [each for each in self.node_paths(scene) if each.rpartition("/")[2] == name]
        # One below the start comes first, and then the scene's own before those of its instances.
        paths.sort(key=lambda each: (not each.startswith(start), each not in self.nodes_in(scene)))
        for path in paths:
            if any("unique_name_in_owner" in each.entries for each in self._sections(scene, path, _DEEPEST)):
                return path
        return None

    def of_script(self, script: Script) -> Thing:
        return Thing([], self.scripts.lineage(script))

    def of_file(self, file: Path) -> Thing | None:
        """A resource, a scene's root, or a new object of a script."""
        if file.suffix == ".tres":
            return self._thing([each for each in sections_in(file) if each.tag == "resource"])
        return self.node(file, "")

    def of_origin(self, origin: Origin) -> Thing | None:
        sections = {}
        for name, path in origin.scenes:
            if scene := self.project.resolve(name):
                sections.update({each.key: each for each in self._sections(scene, joined(path), _DEEPEST)})
        thing = self._thing(list(sections.values()))
        if script := self.project.resolve(origin.script):
            return Thing(list(sections.values()), self.scripts.lineage(script_in(script)))
        return thing

    def resource(self, reference: Text) -> Thing | None:
        if file := self._file_of(reference.text, reference.path):
            return self.of_file(file) if file.suffix == ".tres" else None
        section = self._referred_to(reference.text, reference.path)
        return self._thing([section]) if section and section.tag == "sub_resource" else None

    @cached_property
    def everything(self) -> list[Thing]:
        """A thing for each section of a node or resource in the project."""
        things = []
        for file in self.project.files(".tscn", ".tres"):
            things += [self._thing(self._sections(file, path, _DEEPEST)) for path in self.nodes_in(file)]
            things += [self._thing([each]) for each in sections_in(file) if each.tag in ("resource", "sub_resource")]
        return [each for each in things if each]

    @cached_property
    def stated_names(self) -> set[str]:
        """The properties that any scene or resource has a line for."""
        files = self.project.files(".tscn", ".tres")
        return {name for file in files for section in sections_in(file) for name in section.entries}

    def _sections(self, scene: Path, path: str, depth: int) -> list[Section]:
        nodes = self.nodes_in(scene)
        found = [nodes[path]] if path in nodes else []
        if depth == 0:
            return found
        names = path.split("/") if path else []
        for count in range(len(names), -1, -1):
            above = nodes.get("/".join(names[:count]))
            if above and (inner := self._instanced_by(above)):
                found += self._sections(inner, "/".join(names[count:]), depth - 1)
        return found

    def _thing(self, sections: Iterable[Section]) -> Thing | None:
        thing = Thing(list(sections), [])
        if reference := thing.entry("script"):
            return thing._replace(scripts=self._scripts_of(reference))
        return thing if thing.sections else None

    def _scripts_of(self, reference: Text) -> list[Script]:
        key = reference.path, reference.text
        if key not in self._scripts:
            file = self._file_of(reference.text, reference.path)
            section = self._referred_to(reference.text, reference.path)
            if file and file.suffix in SCRIPT_ENDINGS:
                self._scripts[key] = self.scripts.lineage(script_in(file))
            elif section and "script/source" in section.entries:
                self._scripts[key] = self.scripts.lineage(built_in_script(section.entries["script/source"]))
        return self._scripts.get(key, [])

    def _instanced_by(self, section: Section) -> Path | None:
        reference = section.attributes.get("instance")
        return self._file_of(reference, section.head.path) if reference else None

    def _file_of(self, reference: str, within: Path) -> Path | None:
        """Godot trusts a uid more than a path, which may be of a file that has moved."""
        if (within, reference) not in self._files:
            section = self._referred_to(reference, within)
            named = section.attributes if section and section.tag == "ext_resource" else {}
            path = named.get("path", "")
            if path and "://" not in path:
                path = self.project.res_path(within.parent / path)
            by_path = self.project.resolve(path)
            self._files[within, reference] = self.project.resolve_uid(named.get("uid", ""), by_path) or by_path
        return self._files[within, reference]

    def _referred_to(self, reference: str, within: Path) -> Section | None:
        if within not in self._resources:
            self._resources[within] = {(each.tag, each.attributes.get("id", "")): each for each in sections_in(within)}
        found = _REFERENCE.fullmatch(reference)
        return self._resources[within].get((f"{found[1].lower()}_resource", found[2])) if found else None


def path_of(node: Section) -> str:
    """In its own scene."""
    if "parent" not in node.attributes:
        return ""
    return joined(node.attributes["parent"], node.attributes.get("name", ""))
