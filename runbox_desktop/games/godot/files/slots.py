"""Follows a path such as `Level/Player:stats:speed` to the slots that hold its value in the files."""

import re
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.godot.files.arithmetic import AXES, Arithmetic, converted
from runbox_desktop.games.godot.files.code import Member
from runbox_desktop.games.godot.files.defaults import SETTINGS, ancestry, default_of
from runbox_desktop.games.godot.files.literals import literal_at
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.scenes import Scenes, Thing, joined, outermost
from runbox_desktop.games.godot.files.scripts import SCRIPT_ENDINGS
from runbox_desktop.games.godot.files.text_format import Constant, Text, Vector, constant_in
from runbox_desktop.games.syntax_trees import code_of

SETTING = "setting:"
_FILE = re.compile(r"((?:res|uid)://[^:]*):?(.*)", re.DOTALL)
_LOADED = re.compile(r"""(?:preload|load|GD\.Load<\w+>)\(\s*["']([^"']+)["']\s*\)(?:\.duplicate\(\w*\)| as \w+)?""")
_POSITION_IN_TRANSFORM = 9


class Unplaced(Refusal):
    """The files have no place for a value, or the place can't take it."""


class Slot(NamedTuple):
    """Where one property gets its value: an entry, or else a declaration, or else a line that is still to be added."""

    name: str
    thing: Thing | None
    """None for a project setting."""
    entry: Text | None
    member: Member | None
    default: Constant | None = None
    """The value while the thing has no line for it."""
    axis: int | None = None
    adds_line: bool = False

    @property
    def is_declaration(self) -> bool:
        return self.member is not None and self.entry is None and not self.adds_line

    @property
    def key(self) -> object:
        """It is the same for two slots that are written in one place."""
        if self.entry:
            return self.entry.path, self.entry.start
        if self.member and self.is_declaration:
            return self.member.script.path, self.member.place.start
        return self.name, self.thing.sections[0].key if self.thing else None

    @property
    def place(self) -> Text | None:
        if self.entry:
            return self.entry
        if self.member and self.is_declaration:
            return self.member.place
        return self.thing.sections[0].head if self.thing else None


class Target(NamedTuple):
    played: list[Slot]
    """Those whose values the game's nodes start with."""
    edited: list[Slot]
    """Those, and the ones beneath them that a spawned node would start with."""


class Slots:
    """It remembers what it has read, so it serves one question about files that stay as they are."""

    def __init__(self, project: GodotProject) -> None:
        self.project = project
        self.scenes = Scenes(project)
        self.arithmetic = Arithmetic(self.scenes.scripts)

    def target(self, path: str, origin: Origin | None = None) -> Target:
        if path.startswith(SETTING):
            slot = self._setting(*path.removeprefix(SETTING).split(":"))
            return Target([slot], [slot])
        if found := _FILE.fullmatch(path):
            return self._in_file(found[1], found[2].split(":"))
        node, *names = path.split(":")
        if not names:
            raise Unplaced(f"{path} names no property. Write it as {path}:speed.")
        return self._in_node(node, names, origin)

    def whole_value(self, slot: Slot) -> Constant | None:
        if slot.adds_line:
            return slot.default
        declared = self.arithmetic.value_of(slot.member) if slot.member else slot.default
        if slot.entry is None:
            return declared
        type_name = slot.member.type if slot.member else ""
        if not type_name and type(declared) is float:
            type_name = "float"
        return converted(constant_in(slot.entry.text), type_name)

    def value(self, slot: Slot) -> Value | None:
        whole = self.whole_value(slot)
        if isinstance(whole, Vector):
            return None if slot.axis is None else whole.parts[slot.axis]
        return whole

    def agreed_value(self, target: Target) -> Value | None:
        values = {self.value(each) for each in target.played}
        return values.pop() if len(values) == 1 else None

    def nodes_at(self, path: str, origin: Origin | None = None) -> list[Thing]:
        """The node, or the candidates for it if the main scene does not have it."""
        if found := _FILE.fullmatch(path):
            file = self.project.resolve(found[1])
            thing = self.scenes.node(file, found[2]) if file else None
            return [thing] if thing else []
        thing = (self.scenes.of_origin(origin) if origin else None) or self._at_start(path)
        return [thing] if thing else outermost(self._in_other_scenes(path))

    def _setting(self, name: str, *axes: str) -> Slot:
        slot = Slot(name, None, self.project.settings.get(name), None, default_of(SETTINGS, name))
        if slot.entry is None and slot.default is None:
            raise Unplaced(f"The project has no setting {name}. Correct the name, or set it once in Godot.")
        return self._follow_from(slot, list(axes))

    def _in_file(self, name: str, names: list[str]) -> Target:
        file = self.project.resolve(name)
        if file is None:
            raise Unplaced(f"The project has no file {name}. Correct the path.")
        base = self.scenes.of_file(file)
        if base is None:
            raise Unplaced(f"{name} is not a script, or a scene or resource in text. Save it as .tscn or .tres.")
        if not names[0]:
            raise Unplaced(f"{name} names no property. Write it as {name}:speed.")
        if names[0].startswith("@") and file.suffix in SCRIPT_ENDINGS:
            member = literal_at(base.scripts[0], ":".join(names))
            if member is None:
                raise Unplaced(f"{name} has no number at {':'.join(names)}. Pick it again, as the script has changed.")
            slot = Slot(member.name, base, None, member)
            return Target([slot], [slot])
        try:
            return self._for_every_user(file, base, names)
        except Unplaced:
            # What is no property of a scene's root may be a node in it.
            child = self.scenes.node(file, names[0]) if len(names) > 1 else None
            if child is None:
                raise
            return self._for_every_user(file, child, names[1:])

    def _for_every_user(self, file: Path, base: Thing, names: list[str]) -> Target:
        """A script stands for every node that has it, and a scene's node for every instance."""
        member = base.member(names[0])
        may_differ = names[0] in self.scenes.stated_names or member is None
        users = []
        if file.suffix in SCRIPT_ENDINGS and may_differ:
            users = [each for each in self.scenes.everything if base.scripts[0] in each.scripts]
        elif file.suffix == ".tscn" and may_differ:
            users = [each for each in self.scenes.everything if each.is_made_from(base)]
        played = self._follow_each(outermost(users) or [base], names)
        return Target(played, played + self._follow_each([base, *users], names))

    def _in_node(self, node: str, names: list[str], origin: Origin | None) -> Target:
        things = self.nodes_at(node, origin)
        if not things:
            raise Unplaced(
                f"No scene has the node {node}, so the game may make it as it runs. "
                f"Name the value by its file, as in res://player.gd:{names[0]}."
            )
        try:
            slots = self._follow_each(things, names)
        except Unplaced:
            # The main scene may be a menu that happens to have the same path.
            if origin or not (others := outermost(self._in_other_scenes(node))):
                raise
            slots = self._follow_each(others, names)
        if len({self.value(each) for each in slots}) > 1:
            places = dict.fromkeys(self.project.where(each.place) for each in slots if each.place)
            raise Unplaced(
                f"Several scenes have {node}, with different values: {'; '.join(places)}. "
                f"Name one by its file, as in res://level.tscn:{node}:{':'.join(names)}."
            )
        return Target(slots, slots)

    def _at_start(self, path: str) -> Thing | None:
        """In the main scene or an autoload."""
        main = self.project.main_scene
        if not path.startswith("/root/") and main and (thing := self.scenes.node(main, path)):
            return thing
        first, _, rest = path.removeprefix("/root/").partition("/")
        if first in self.project.autoloads:
            return self.scenes.node(self.project.autoloads[first], rest)
        if path.startswith("/root/") and main and self._root_name(main) == first:
            return self.scenes.node(main, rest)
        return None

    def _root_name(self, scene: Path) -> str | None:
        root = self.scenes.nodes_in(scene).get("")
        return root.attributes.get("name") if root else None

    def _in_other_scenes(self, path: str) -> list[Thing]:
        """Those that have the path, and those whose root is one of its names."""
        names = joined(path.removeprefix("/root/")).split("/")
        found = []
        for scene in self.project.files(".tscn"):
            if not path.startswith("/root/"):
                found.append(self.scenes.node(scene, path))
            if (root := self._root_name(scene)) in names:
                found.append(self.scenes.node(scene, "/".join(names[names.index(str(root)) + 1 :])))
        return [each for each in found if each]

    def _follow_each(self, things: list[Thing], names: list[str]) -> list[Slot]:
        """Leaves out the things that lack the property, unless all do."""
        slots, faults = [], []
        for thing in things:
            try:
                slots.append(self.follow(thing, names))
            except Unplaced as fault:
                faults.append(fault)
        if not slots:
            raise faults[0]
        return slots

    def follow(self, thing: Thing, names: list[str]) -> Slot:
        transform = thing.entry("transform")
        if names[0] == "position" and len(names) == 2 and names[1] in AXES[:3] and transform and transform.arguments:
            return Slot("transform", thing, transform, None, axis=_POSITION_IN_TRANSFORM + AXES.index(names[1]))
        return self._follow_from(self._slot(thing, names[0]), names[1:])

    def _follow_from(self, slot: Slot, names: list[str]) -> Slot:
        if not names:
            return slot
        whole = self.whole_value(slot)
        if isinstance(whole, Vector) and len(names) == 1 and names[0].lower() in AXES[: len(whole.parts)]:
            return slot._replace(axis=AXES.index(names[0].lower()))
        if inner := self.resource_in(slot):
            return self.follow(inner, names)
        raise Unplaced(f"The files do not state the {names[0]} of {slot.name}. Give {slot.name} a value in Godot.")

    def resource_in(self, slot: Slot) -> Thing | None:
        if slot.entry:
            return self.scenes.resource(slot.entry)
        if slot.member is None:
            return None
        code = code_of(slot.member.value)
        if loaded := _LOADED.fullmatch(code):
            file = self.scenes.scripts.file_named(loaded[1], slot.member.script)
            return self.scenes.of_file(file) if file and file.suffix == ".tres" else None
        if (made := re.fullmatch(r"(\w+)\.new\(\)", code)) and (script := self.scenes.scripts.of_class(made[1])):
            return self.scenes.of_script(script)
        return None

    def _slot(self, thing: Thing, name: str) -> Slot:
        if member := thing.member(name):
            # A scene keeps the line of a variable that is no longer exported, and the game still takes it.
            takes_entry = member.kind in ("export", "var") and not member.is_on_ready
            return Slot(name, thing, thing.entry(name) if takes_entry else None, member)
        default = default_of(thing.type, name)
        if name == "position" and "Node3D" in ancestry(thing.type):
            default = Vector("Vector3", (0.0, 0.0, 0.0))
        if default is None and (member := self._nested(thing, name)):
            return Slot(name, thing, None, member)
        if thing.entry(name) or (default is not None and thing.sections):
            return Slot(name, thing, thing.entry(name), None, default)
        raise Unplaced(self._why_missing(thing, name))

    def _nested(self, thing: Thing, name: str) -> Member | None:
        """What a function or an inner class declares. `function.NAME#2` is the second of that name in the function."""
        name, _, count = name.partition("#")
        for script in thing.scripts:
            found = [each for each in script.nested if name in (each.name, each.full_name)]
            if count.isdecimal() and 0 < int(count) <= len(found):
                return found[int(count) - 1]
            if len(found) > 1:
                lines = " and ".join(str(each.place.line) for each in found)
                choices = " or ".join(nested_name(each) for each in found)
                file = self.project.res_path(script.path)
                raise Unplaced(f"{file} declares {name} in lines {lines}. Choose one by writing {choices}.")
            if found and not count:
                return found[0]
        return None

    def _why_missing(self, thing: Thing, name: str) -> str:
        for script in thing.scripts:
            if script.root.has_error and name.encode() in script.source:
                file = self.project.res_path(script.path)
                return f"{file} could not be read where it declares {name}. Check it for errors in Godot."
        if thing.scripts:
            return f"{self.project.res_path(thing.scripts[0].path)} does not declare {name}. Correct the name."
        where = self.project.where(thing.sections[0].head)
        return f"{where}, has no property {name} that a scene can state. Correct the name."


def nested_name(member: Member) -> str:
    """The shortest name that means only this one of what a script's functions and inner classes declare."""
    script = member.script
    namesakes = [each for each in script.nested if each.name == member.name]
    if len(namesakes) == 1 and member.name not in script.members and member.kind == "const":
        return member.name
    in_scope = [each for each in namesakes if each.scope == member.scope]
    return member.full_name if len(in_scope) == 1 else f"{member.full_name}#{in_scope.index(member) + 1}"
