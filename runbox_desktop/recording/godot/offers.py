"""What a node offers for tuning and tracking, and the lines of runbox.toml for a choice among that."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from runbox_desktop.core.text import scalar
from runbox_desktop.recording.drafting import parameter_around
from runbox_desktop.recording.godot.project import GodotProject, Thing
from runbox_desktop.recording.godot.scripts import Member, Script
from runbox_desktop.recording.godot.text_format import Text, text_in
from runbox_desktop.recording.godot.values import place_of
from runbox_desktop.recording.placeholders import BUILT_IN

_MOST_NODES = 3000
_TRACKED = ("bool", "int", "float", "String", "StringName", "Vector2", "Vector3")


class Offer(NamedTuple):
    table: Literal["tuning", "tracks", "events"]
    name: str
    line: Any
    """What runbox.toml gets."""
    about: str
    usual: bool = False
    const: Text | None = None
    """The word that must become `@export var`."""
    why_not: str | None = None


def likely_players(project: GodotProject) -> list[tuple[str, str]]:
    """The path and the type of each node that has a script or a body, the likeliest first."""

    def likelihood(found: tuple[str, Thing]) -> tuple[bool, bool, bool, int]:
        path, thing = found
        named = re.search("player|hero", path.rpartition("/")[2], re.IGNORECASE) is not None
        steered = any("Input." in text_in(each.path) for each in thing.scripts)
        return named and _is_placed(thing), steered and _is_placed(thing), "CharacterBody" in thing.type, -len(path)

    project.check()
    things = ((path, project.node(path)) for path in islice(dict.fromkeys(project.node_paths()), _MOST_NODES))
    found = [(path, each) for path, each in things if each and (each.scripts or re.search("(r|d)Body", each.type))]
    return [(path or ".", thing.type) for path, thing in sorted(found, key=likelihood, reverse=True)]


def _is_placed(thing: Thing) -> bool:
    return thing.type.endswith(("2D", "3D")) and not thing.type.startswith("Audio")


def offers_of(project: GodotProject, node: str) -> list[Offer]:
    if (thing := project.node(node)) is None:
        return []
    members = [(script, each) for script in thing.scripts for each in script.members.values()]
    offers = [*(filter(None, (_tunable(project, node, *each) for each in members))), *_built_in(thing, node)]
    for _, each in members:
        is_plain = each.type in _TRACKED or (each.value is not None and each.value.value is not None)
        if each.kind == "var" and is_plain:
            offers.append(Offer("tracks", each.name.strip("_"), f"{node}:{each.name}", each.name))
    offers += (
        Offer("events", name, f"{node}:{name}", "signal", True) for each in thing.scripts for name in each.signals
    )
    return list({(each.table, each.name): each for each in reversed(offers)}.values())[::-1]


def _tunable(project: GodotProject, node: str, script: Script, member: Member) -> Offer | None:
    value = place_of(project, path := f"{node}:{member.name}").value
    if member.kind == "var" or value is None or isinstance(value, str):
        return None
    value = float(value) if member.type in ("float", "double") else value
    line = {"property": path, **parameter_around([value])}
    if ends := re.search(r"export_range\(\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)", member.marks):
        low, high = (type(value)(float(each)) for each in ends.groups())
        line |= {"min": low, "max": high} if low < high else {}
    name = member.name.strip("_").lower() if member.name.isupper() else member.name.strip("_")
    name += "_value" * (name in BUILT_IN)
    if member.kind == "export":
        return Offer("tuning", name, line, scalar(value), True)
    why_not = "Make it an [Export] field first." if member.is_c_sharp else script.why_it_must_be_const(member.name)
    outside = re.compile(rf"\w\.{member.name}\b")
    if user := next((each for each in project.files(".gd") if not why_not and outside.search(text_in(each))), None):
        why_not = f"{user.name} may need it as a const. Change it to @export var yourself."
    usual = not why_not and bool(re.search("jump|speed|gravity|accel|friction", name))
    return Offer("tuning", name, line, f"{scalar(value)}, a const", usual, member.keyword, why_not)


def _built_in(thing: Thing, node: str) -> Iterator[Offer]:
    def track(name: str, member: str) -> Offer:
        return Offer("tracks", name, f"{node}:{member}", member, True)

    if _is_placed(thing):
        yield track("hero", "global_position")
    if "RigidBody" in thing.type:
        yield track("velocity", "linear_velocity")
    if "CharacterBody" in thing.type:
        yield from (track("velocity", "velocity"), track("on_floor", "is_on_floor()"))


def fields_of(chosen: Sequence[Offer]) -> dict[str, Any]:
    tables = {
        table: {each.name: each.line for each in chosen if each.table == table}
        for table in ("tuning", "tracks", "events")
    }
    if "on_floor" in tables["tracks"]:
        tables["events"] = {"jump": "on_floor:off", "land": "on_floor:on"} | tables["events"]
        in_air = {"from": "on_floor:off", "to": "on_floor:on"}
        height = {"height": in_air | {"track": "hero.y", "take": "range"}} if "hero" in tables["tracks"] else {}
        tables["measures"] = height | {"air": in_air | {"take": "ticks"}}
    return {"engine": "godot", **tables}
