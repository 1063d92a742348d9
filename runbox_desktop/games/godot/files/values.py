"""What a path's value is in a project's files, and the edits that change it."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from runbox_desktop.games.config.parameter import Value, as_text
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.godot.files.assignments import assignment_to
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.rewriting import edits_from, fitted, replacements
from runbox_desktop.games.godot.files.scenes import Thing, outermost
from runbox_desktop.games.godot.files.slots import Slot, Slots, Target, Unplaced
from runbox_desktop.games.godot.files.text_format import Constant, Vector


class FileChanges(NamedTuple):
    edits: list[Edit]
    unplaced: dict[str, str]
    """Why each path that is left out could not be given its value."""
    remarks: list[str]
    followers: dict[str, Value]
    """Paths that were to stay as they are, but follow from a changed value, with what they become."""


class _Change(NamedTuple):
    path: str
    slot: Slot
    value: Value


def value_at(project: GodotProject, path: str, origin: Origin | None = None) -> Value | None:
    """The value before any `_ready`. None if only the engine knows it, or the nodes that the path means differ."""
    slots = Slots(project)
    try:
        return slots.agreed_value(slots.target(path, origin))
    except Unplaced:
        return None


def set_again(project: GodotProject, path: str, origin: Origin | None = None) -> str | None:
    """The file and line of a plain assignment that may undo the value."""
    slots = Slots(project)
    try:
        target = slots.target(path, origin)
    except Unplaced:
        return None
    for slot in target.played:
        if found := assignment_to(slots.scenes.scripts, slot):
            return project.where(found)
    return None


def changes_for(
    project: GodotProject, values: Mapping[str, Value], origins: Mapping[str, Origin], held: Collection[str] = ()
) -> FileChanges:
    """The `held` paths are kept at their values, even if they follow from one that changes."""
    slots = Slots(project)
    changes: list[_Change] = []
    unplaced: dict[str, str] = {}
    unchanged: dict[str, Target] = {}
    for path, value in values.items():
        try:
            target = slots.target(path, origins.get(path))
            if path not in held and _is_same(slots.agreed_value(target), value):
                unchanged[path] = target
            else:
                changes += _changes_of(slots, path, target, value, changes)
        except Unplaced as fault:
            unplaced[path] = str(fault)

    wholes = _whole_values(slots, changes)
    for slot, whole in wholes:
        if slot.member and slot.is_declaration:
            slots.arithmetic.assumed[slot.member] = whole
        elif slot.thing is None:
            slots.arithmetic.assumed_settings[slot.name] = whole
    edits = edits_from(each for slot, whole in wholes for each in replacements(slots, slot, whole))

    followers = _followers(slots, unchanged, values, changes)
    remarks = [remark for each in changes if (remark := _remark_on(project, each))]
    remarks += [f"{path} follows from a changed value, and becomes {as_text(new)}." for path, new in followers.items()]
    if edits:
        remarks.append("If Godot has the file open, let it reload.")
    return FileChanges(edits, unplaced, list(dict.fromkeys(remarks)), followers)


def _is_same(present: Value | None, value: Value) -> bool:
    return present == value and isinstance(present, bool) == isinstance(value, bool)


def _changes_of(slots: Slots, path: str, target: Target, value: Value, earlier: list[_Change]) -> list[_Change]:
    changes = []
    for slot in _kept_to_their_nodes(slots, target):
        for other in earlier:
            is_one_place = (other.slot.key, other.slot.axis) == (slot.key, slot.axis)
            if (is_one_place and other.value != value) or _one_holds_the_other(slot, other.slot):
                raise Unplaced(f"{path} and {other.path} are one value in the files. Tune only one of them.")
        if slot.place and os.path.relpath(slot.place.path, slots.project.folder).split(os.sep)[0] == os.pardir:
            raise Unplaced(f"{path} is in a file outside the project. Move the file into it.")
        changes.append(_Change(path, slot, fitted(slots, slot, value)))
    return changes


def _one_holds_the_other(slot: Slot, other: Slot) -> bool:
    """A bare number can be a part of a variable's value."""
    if not (slot.member and other.member) or (slot.member.kind == "bare") == (other.member.kind == "bare"):
        return False
    one, another = slot.member.place, other.member.place
    return one.path == another.path and one.start < another.end and another.start < one.end


def _kept_to_their_nodes(slots: Slots, target: Target) -> list[Slot]:
    """Where things that the path does not mean share a slot, the thing that it does mean gets a line of its own."""
    meant = [each.thing for each in target.edited if each.thing]
    if any(not each.sections for each in meant):
        return target.edited
    kept = []
    for slot in target.edited:
        if slot.thing is None or not _needs_own_line(slots, slot, meant):
            kept.append(slot)
        elif not any(slot.thing.is_made_from(each) and not each.is_made_from(slot.thing) for each in meant):
            kept.append(slot._replace(entry=None, default=slots.whole_value(slot), adds_line=True))
    return kept


def _needs_own_line(slots: Slots, slot: Slot, meant: list[Thing]) -> bool:
    thing, member = slot.thing, slot.member
    assert thing
    own = thing.sections[0]
    if slot.name in own.entries or (member and (member.kind != "export" or member.is_on_ready)):
        return False
    if own.tag != "node" or (slot.entry is None and (member is None or member.value is None)):
        return True
    for other in outermost(slots.scenes.everything):
        shares_slot = other.member(slot.name) is member and other.entry(slot.name) == slot.entry
        if shares_slot and not thing.is_same_in_any_level(other) and not any(map(other.is_made_from, meant)):
            return True
    return False


def _whole_values(slots: Slots, changes: list[_Change]) -> list[tuple[Slot, Constant]]:
    """One value for each place, so that two axes of a vector are written together."""
    wholes: dict[object, tuple[Slot, Constant]] = {}
    for _, slot, value in changes:
        whole = wholes[slot.key][1] if slot.key in wholes else slots.whole_value(slot)
        if slot.axis is not None and isinstance(whole, Vector) and not isinstance(value, str):
            parts = list(whole.parts)
            parts[slot.axis] = value
            wholes[slot.key] = slot, whole.with_parts(parts)
        else:
            wholes[slot.key] = slot, value
    return list(wholes.values())


def _followers(
    slots: Slots, unchanged: dict[str, Target], values: Mapping[str, Value], changes: list[_Change]
) -> dict[str, Value]:
    changed = {(each.slot.key, each.slot.axis): each.value for each in changes}
    followers = {}
    for path, target in unchanged.items():
        slot = target.played[0]
        value = changed.get((slot.key, slot.axis), slots.value(slot))
        if value is not None and value != values[path]:
            followers[path] = value
    return followers


def _remark_on(project: GodotProject, change: _Change) -> str | None:
    slot = change.slot
    if "://" in change.path or slot.place is None:
        return None
    if slot.is_declaration:
        return f"A value in {slot.place.path.name} holds for each node that does not set its own."
    if slot.thing and slot.thing.sections[0].tag != "node":
        return f"The resource in {project.res_path(slot.place.path)} changes for everything that uses it."
    return None
