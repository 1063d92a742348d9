"""The numbers that a node, the autoloads and the settings have, each with a path by which it can be changed."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from runbox_desktop.games.config.placeholders import BUILT_IN
from runbox_desktop.games.free_names import FreeNames
from runbox_desktop.games.godot.files.arithmetic import AXES, is_number
from runbox_desktop.games.godot.files.code import Member
from runbox_desktop.games.godot.files.defaults import ancestry
from runbox_desktop.games.godot.files.literals import numbers_below
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import PROJECT_NAME, GodotProject
from runbox_desktop.games.godot.files.scenes import Thing, outermost, path_of
from runbox_desktop.games.godot.files.slots import SETTING, Slot, Slots, Unplaced, nested_name
from runbox_desktop.games.godot.files.text_format import Vector

_DEEPEST_RESOURCE = 3
_FELT = {
    "RigidBody2D": ("mass", "gravity_scale", "linear_damp", "angular_damp"),
    "RigidBody3D": ("mass", "gravity_scale", "linear_damp", "angular_damp"),
    "PhysicsMaterial": ("friction", "bounce"),
    "Timer": ("wait_time",),
}
"""Godot's own properties that decide how a game feels."""


class Number(NamedTuple):
    name: str
    path: str
    value: int | float
    range: tuple[float, float] | None
    """From its export_range, in the value's own unit."""
    where: str


class Found(NamedTuple):
    number: Number
    slot: Slot
    names: list[str]
    """The way to it from the node, such as stats and speed."""


def numbers_of(project: GodotProject, node_path: str, origin: Origin | None = None) -> list[Number]:
    slots = Slots(project)
    things = slots.nodes_at(node_path, origin)
    return [each.number for each in numbers_in(slots, things[0], node_path)] if things else []


def autoload_numbers(project: GodotProject) -> list[Number]:
    slots = Slots(project)
    numbers = []
    for name, file in project.autoloads.items():
        thing = slots.scenes.of_file(file)
        if thing and not project.res_path(file).startswith("res://addons/"):
            numbers += [each.number for each in numbers_in(slots, thing, f"/root/{name}")]
    return numbers


def setting_numbers(project: GodotProject) -> list[Number]:
    """The gravity of each kind of physics, 2D or 3D, that the scenes have bodies of."""
    slots = Slots(project)
    types = {each.type for each in slots.scenes.everything}
    numbers = []
    for kind in ("2d", "3d"):
        name = f"physics/{kind}/default_gravity"
        value = slots.arithmetic.setting(name)
        if any(each.endswith(f"Body{kind.upper()}") for each in types) and isinstance(value, int | float):
            entry = project.settings.get(name)
            where = project.where(entry) if entry else f"res://{PROJECT_NAME}"
            numbers.append(Number("default_gravity", SETTING + name, value, None, where))
    return numbers


def unique_names(numbers: Iterable[Number]) -> list[Number]:
    """One number for each path. The first of a name keeps it, and a later one gets its owner's name before it."""
    by_path: dict[str, Number] = {}
    for number in numbers:
        by_path.setdefault(number.path, number)
    names = FreeNames(BUILT_IN)
    named = []
    for number in by_path.values():
        name = number.name
        if name in names.taken:
            name = f"{name}_value" if name in BUILT_IN else f"{_owner_in(number.path)}_{name}"
        named.append(number._replace(name=names.take(name)))
    return named


def _owner_in(path: str) -> str:
    *owners, last = path.replace("://", "/").split(":")
    if last in AXES and len(owners) > 1:
        owners.pop()
    owner = owners[-1].rpartition("/")[2].partition(".")[0] if owners else ""
    return "".join(each if each.isalnum() else "_" for each in owner.lower()).strip("_") or "root"


def numbers_in(slots: Slots, node: Thing, node_path: str) -> list[Found]:
    found = []
    for names, slot in _slots_of(slots, node, [], _DEEPEST_RESOURCE):
        value = slots.value(slot)
        assert isinstance(value, int | float)
        assert slot.place
        path = _lasting_path(slots, node, names, slot) or ":".join([node_path, *names])
        name = _plain_name(slot.member.name if slot.member else slot.name)
        if slot.axis is not None:
            name += f"_{AXES[slot.axis]}"
        number = Number(name, path, value, _range_of(slots, slot.member, value), slots.project.where(slot.place))
        found.append(Found(number, slot, names))
    return found


def _plain_name(name: str) -> str:
    return (name.lower() if name.isupper() else name).strip("_") or "value"


def _slots_of(slots: Slots, thing: Thing, above: list[str], depth: int) -> Iterator[tuple[list[str], Slot]]:
    names = [name for script in thing.scripts for name in script.members]
    names += [nested_name(each) for script in thing.scripts for each in script.nested if each.kind == "const"]
    names += [name for type_name in ancestry(thing.type) for name in _FELT.get(type_name, ())]
    names.append("physics_material_override")
    for name in dict.fromkeys(names):
        try:
            slot = slots.follow(thing, [name])
        except Unplaced:
            continue
        whole = slots.whole_value(slot)
        if whole is None and depth and (inner := slots.resource_in(slot)):
            yield from _slots_of(slots, inner, [*above, name], depth - 1)
        elif not _is_stated(slot):
            continue
        elif isinstance(whole, Vector):
            for axis in range(min(len(whole.parts), len(AXES))):
                yield [*above, name, AXES[axis]], slot._replace(axis=axis)
        elif is_number(whole):
            yield [*above, name], slot


def _is_stated(slot: Slot) -> bool:
    """Somebody chose it: it is not an enum, a variable that merely starts empty, or another name for a number."""
    member = slot.member
    if member is None:
        return True
    if member.type and not member.type.startswith(("int", "float", "double", "long", "Vector")):
        return False
    if member.value is None:
        return member.kind == "export"
    return member.kind == "export" or any(numbers_below(member.value))


def _range_of(slots: Slots, member: Member | None, value: float) -> tuple[float, float] | None:
    if member is None or member.limits is None:
        return None
    low, high = (each if isinstance(each, float) else slots.arithmetic.evaluate(each, member) for each in member.limits)
    if not (isinstance(low, int | float) and isinstance(high, int | float)):
        return None
    if member.limits_in_degrees:
        low, high = math.radians(low), math.radians(high)
    low, high = min(low, value), max(high, value)
    return (type(value)(low), type(value)(high)) if type(value)(low) < type(value)(high) else None


def _lasting_path(slots: Slots, node: Thing, names: list[str], slot: Slot) -> str | None:
    """A path that starts at a file, and so holds for a node that is respawned or renamed."""
    for path in _paths_from_files(slots, node, names, slot):
        with suppress(Unplaced):
            target = slots.target(path)
            if slot.key in [each.key for each in target.edited] and slots.agreed_value(target) == slots.value(slot):
                return path
    return None


def _paths_from_files(slots: Slots, node: Thing, names: list[str], slot: Slot) -> Iterator[str]:
    """The most general one comes first."""
    res_path = slots.project.res_path
    thing, member = slot.thing, slot.member
    assert thing
    own_names = names[-1:] if slot.axis is None else names[-2:]
    is_set_in_scenes = member is not None and member.kind == "export" and bool(thing.sections)
    if member and slot.is_declaration and not member.script.is_built_in and not is_set_in_scenes:
        yield ":".join([res_path(member.script.path), *own_names])
    if thing.sections and thing.sections[0].tag == "resource":
        yield ":".join([res_path(thing.sections[0].head.path), *own_names])
    for count in reversed(range(len(node.sections))):
        section = node.sections[count]
        if count == 0 or not _has_other_uses(slots, node, Thing(node.sections[count:], [])):
            yield ":".join(filter(None, [res_path(section.head.path), path_of(section), *names]))


def _has_other_uses(slots: Slots, node: Thing, inner: Thing) -> bool:
    """The inner scene is also instanced as something else, as a component or one of two paddles is."""
    instances = outermost([each for each in slots.scenes.everything if each.is_made_from(inner)])
    return any(not node.is_same_in_any_level(each) and not each.is_made_from(node) for each in instances)
