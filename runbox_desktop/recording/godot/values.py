"""Where a property's value is written in a project's files, and how to change it there."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from runbox_desktop.core.text import excerpt
from runbox_desktop.recording.edits import Edit
from runbox_desktop.recording.godot.project import GodotProject, Thing
from runbox_desktop.recording.godot.scripts import Member
from runbox_desktop.recording.godot.text_format import Text
from runbox_desktop.recording.parameter import Value

_VECTOR = re.compile(r"(?:new(?: +Vector[234]I?)?|Vector[234]i?)\(([^()]*)\)")


class Place(NamedTuple):
    text: Text | None
    """What stands for the value, which may be an expression."""
    member: Member | None
    doubt: str | None
    """Why a change there may not be the game's value."""

    @property
    def value(self) -> Value | None:
        return self.text.value if self.text else None


def place_of(project: GodotProject, path: str) -> Place:
    node, *names = path.split(":")
    thing = project.node(node)
    if thing is None or not names:
        return Place(None, None, f"no scene file has the node {node}, so the game may make it as it runs")
    place = _place_in(thing, names[0])
    for name in names[1:]:
        if place.text and name in ("x", "y", "z", "w") and (part := _axis(place.text, "xyzw".index(name))):
            place = place._replace(text=part)
        elif place.text and (inner := project.resource(place.text)):
            place = _place_in(inner, name)
        else:
            where = place.text and f"{place.text.where}, does not state its {name}"
            return Place(None, place.member, place.doubt or where)
    if place.text and place.value is None:
        return place._replace(doubt=f"{place.text.where}, works it out: {excerpt(place.text.text)}")
    return place


def _place_in(thing: Thing, name: str) -> Place:
    member = next((each.members[name] for each in thing.scripts if name in each.members), None)
    # A scene keeps the line of a variable that is no longer exported, and the game takes it, but not that of a const.
    entry = None if member and (member.kind == "const" or "onready" in member.marks) else thing.entry(name)
    if (text := entry or (member and member.value)) is None:
        near = member.keyword if member else thing.sections[0].head if thing.sections else None
        return Place(None, member, f"{near.where}, gives it no value" if near else "no script declares it")
    later = next(filter(None, (each.assignment_to(name) for each in thing.scripts)), None)
    return Place(text, member, later and f"{text.where}, has it, but {later.where}, sets it again")


def _axis(vector: Text, at: int) -> Text | None:
    found = _VECTOR.fullmatch(vector.text)
    numbers = list(re.compile(r"[^,\s]([^,]*[^,\s])?").finditer(vector.text, *found.span(1))) if found else []
    return vector.part(*numbers[at].span()) if at < len(numbers) else None


def written_like(old: Text, value: Value) -> str:
    """A float stays one, as `var speed := 3` would make an int."""
    if isinstance(value, bool | str):
        return "&" * old.text.startswith("&") + json.dumps(value, ensure_ascii=False)
    suffix = old.text[-1] if old.text[-1] in "fFdD" else ""
    is_whole = type(old.value) is int and float(value).is_integer()
    return str(int(value)) if is_whole else repr(float(value)) + (suffix or "f" * (old.path.suffix == ".cs"))


def replaced(changes: Iterable[tuple[Text, str]]) -> list[Edit]:
    edits: dict[object, Edit] = {}
    for old, new in sorted(dict(changes).items(), key=lambda each: -each[0].start):
        after = edits[old.path].after if old.path in edits else old.whole
        edits[old.path] = Edit(old.path, old.whole, after[: old.start] + new + after[old.end :])
    return list(edits.values())
