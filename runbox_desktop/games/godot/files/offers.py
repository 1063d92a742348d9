"""What the files alone offer for tuning and tracking, and the lines of runbox.toml for a choice among that."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from runbox_desktop.core.text import scalar
from runbox_desktop.games.config.new_game import parameter_around
from runbox_desktop.games.godot.files.numbers import Found, numbers_in, unique_names
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.scenes import Thing, joined, path_of
from runbox_desktop.games.godot.files.slots import Slots

_MOST_NODES = 3000
_MOST_USUAL = 12
_TRACKED = ("bool", "int", "float", "String", "StringName", "Vector2", "Vector3")
_ABOUT_FEEL = re.compile("jump|speed|gravity|accel|friction|fall|dash", re.IGNORECASE)
_READS_DIRECTION = re.compile(rb"Input\.(get_axis|get_vector|GetAxis|GetVector)")
_MOVES_ITSELF = re.compile(rb"(?<![\w.])(self\.)?(global_)?position(\.[xyz])?\s*[-+]?=(?!=)|(?<![\w.])translate\(")


class Offer(NamedTuple):
    table: Literal["tuning", "tracks", "events"]
    name: str
    line: Any
    """What runbox.toml gets."""
    about: str
    usual: bool = False
    """It is chosen unless the person says otherwise."""
    unit: str | None = None


def likely_players(project: GodotProject) -> list[tuple[str, str]]:
    """The path and the type of each node that has a script or a body, the likeliest first.

    If none in the main scene reads the input, as in a menu, those of other scenes that do are among them.
    """
    project.check()
    assert project.main_scene
    slots = Slots(project)
    nodes = {path or ".": thing for path, thing in _nodes_of(slots, project.main_scene).items()}
    found = {path: each for path, each in nodes.items() if each.scripts or _is_moving_body(each)}
    steered = {path for path in found if _is_steered(path, nodes)}
    if not steered:
        later = _players_in_other_scenes(slots)
        found = later | found
        steered = set(later)

    def likelihood(path: str) -> tuple[bool, bool, bool, bool, int]:
        thing = found[path]
        is_named = _is_placed(thing) and re.search("player|hero", thing.name, re.IGNORECASE) is not None
        return is_named, path in steered, "CharacterBody" in thing.type, _reads_input(thing), -len(path)

    return [(path, found[path].type) for path in sorted(found, key=likelihood, reverse=True)]


def _nodes_of(slots: Slots, scene: Path, below: str = "") -> dict[str, Thing]:
    paths = dict.fromkeys(islice(slots.scenes.node_paths(scene), _MOST_NODES))
    things = {path: slots.scenes.node(scene, path) for path in paths if not below or path.startswith(below + "/")}
    return {path: thing for path, thing in things.items() if thing}


def _players_in_other_scenes(slots: Slots) -> dict[str, Thing]:
    """A scene's root goes by the scene's file, which finds it wherever the game puts it."""
    found = {}
    for scene in slots.project.files(".tscn"):
        name = slots.project.res_path(scene)
        if name.startswith("res://addons/"):
            continue
        nodes = {path: thing for path in slots.scenes.nodes_in(scene) if (thing := slots.scenes.node(scene, path))}
        for path, thing in nodes.items():
            is_instance = bool(path) and len(thing.sections) > 1
            if thing.scripts and not is_instance and _is_steered(path, nodes):
                found[path or name] = thing
    return found


def _is_steered(path: str, nodes: dict[str, Thing]) -> bool:
    """It reads the input, or it is a body and a state below it does, or a component of its own reads a direction."""
    thing = nodes[path]
    if not _is_placed(thing):
        return False
    if _reads_input(thing):
        return True
    start = f"{path}/" if joined(path) else ""
    below = {at.removeprefix(start): each for at, each in nodes.items() if at.startswith(start)}
    if _is_moving_body(thing):
        return any(map(_reads_input, below.values()))
    components = [each for at, each in below.items() if "/" not in at and each.type == "Node"]
    return any(_READS_DIRECTION.search(script.source) for each in components for script in each.scripts)


def _reads_input(thing: Thing) -> bool:
    return any(b"Input." in each.source for each in thing.scripts)


def _is_placed(thing: Thing) -> bool:
    return thing.type.endswith(("2D", "3D")) and not thing.type.startswith("Audio")


def _is_moving_body(thing: Thing) -> bool:
    return thing.type.startswith(("CharacterBody", "RigidBody", "VehicleBody"))


def offers_of(project: GodotProject, node: str) -> list[Offer]:
    slots = Slots(project)
    things = slots.nodes_at(node)
    if not things:
        return []
    thing = things[0]
    children = _children_of(slots, node, thing)
    found = [each for path, one in ({node: thing} | children).items() for each in _numbers_by_node(slots, one, path)]
    found += _numbers_read_from_parent(slots, node, thing)
    offers = [*_tuning_offers(found), *_body_tracks(*_moving_node(node, thing, children))]
    for member in [each for script in thing.scripts for each in script.members.values()]:
        value = slots.arithmetic.value_of(member)
        path = f"{node}:{member.name}"
        if member.kind == "var" and (member.type in _TRACKED or value is not None):
            offers.append(Offer("tracks", member.name.strip("_"), path, member.name))
        elif member.kind == "export" and isinstance(flag := slots.value(slots.follow(thing, [member.name])), bool):
            offers.append(Offer("tuning", member.name.strip("_"), {"property": path, "default": flag}, scalar(flag)))
    for script in thing.scripts:
        offers += [Offer("events", name, f"{node}:{name}", "signal", True) for name in script.signals]
    by_name: dict[tuple[str, str], Offer] = {}
    for offer in offers:
        by_name.setdefault((offer.table, offer.name), offer)
    return list(by_name.values())


def _children_of(slots: Slots, node: str, thing: Thing) -> dict[str, Thing]:
    """All the nodes below it, by their paths."""
    if not thing.sections:
        return {}
    section = thing.sections[0]
    inside = path_of(section)
    children = {}
    for path, child in _nodes_of(slots, section.head.path, inside).items():
        relative = joined(path.removeprefix(inside))
        if relative and "://" in node:
            children[f"{slots.project.res_path(section.head.path)}:{path}"] = child
        elif relative:
            children[f"{node}/{relative}".removeprefix("./")] = child
    return children


def _numbers_by_node(slots: Slots, thing: Thing, path: str) -> list[Found]:
    """A node's own path is the easiest to read, but only a path from a file says which constant is meant."""
    found = []
    for each in numbers_in(slots, thing, path):
        if "://" in path or (each.slot.member and each.slot.member.kind == "const"):
            found.append(each)
        else:
            found.append(each._replace(number=each.number._replace(path=":".join([path, *each.names]))))
    return found


def _numbers_read_from_parent(slots: Slots, node: str, thing: Thing) -> list[Found]:
    if "://" in node or not joined(node):
        return []
    parent = node.rpartition("/")[0] or "."
    found = [each for one in slots.nodes_at(parent)[:1] for each in _numbers_by_node(slots, one, parent)]
    source = b"".join(each.source for each in thing.scripts)
    return [each for each in found if f"get_parent().{each.names[0]}".encode() in source]


def _tuning_offers(found: list[Found]) -> list[Offer]:
    by_place: dict[object, Found] = {}
    for each in found:
        by_place.setdefault((each.slot.key, each.slot.axis), each)
    by_path = {each.number.path: each for each in by_place.values()}
    usual = _usual_paths(list(by_path.values()))
    offers = []
    for number in unique_names(each.number for each in by_path.values()):
        line = {"property": number.path, **parameter_around([number.value])}
        if number.range:
            line |= {"min": number.range[0], "max": number.range[1]}
        offers.append(Offer("tuning", number.name, line, scalar(number.value), number.path in usual))
    return offers


def _usual_paths(found: list[Found]) -> list[str]:
    """A few that scripts declare: first those whose names speak of feel, and then exports."""

    def likelihood(each: Found) -> tuple[bool, bool]:
        is_export = each.slot.member is not None and each.slot.member.kind == "export"
        return _ABOUT_FEEL.search(each.number.name) is not None, is_export

    declared = [each for each in found if each.slot.member and each.number.value]
    return [each.number.path for each in sorted(declared, key=likelihood, reverse=True)[:_MOST_USUAL]]


def _moving_node(node: str, thing: Thing, children: dict[str, Thing]) -> tuple[str, Thing]:
    """The node, unless it stands still above a body."""
    if _is_moving_body(thing) or any(_MOVES_ITSELF.search(each.source) for each in thing.scripts):
        return node, thing
    bodies = [(path, each) for path, each in children.items() if _is_moving_body(each)]
    return bodies[0] if len(bodies) == 1 else (node, thing)


def _body_tracks(node: str, thing: Thing) -> Iterator[Offer]:
    def track(name: str, member: str) -> Offer:
        return Offer("tracks", name, f"{node}:{member}", member, True)

    if _is_placed(thing):
        yield track("hero", "global_position")._replace(unit="m" if thing.type.endswith("3D") else "px")
    if thing.type.startswith(("RigidBody", "VehicleBody")):
        yield track("velocity", "linear_velocity")
    if "CharacterBody" in thing.type:
        yield track("velocity", "velocity")
        yield track("on_floor", "is_on_floor()")


def fields_of(chosen: Sequence[Offer]) -> dict[str, Any]:
    tables = {
        table: {each.name: each.line for each in chosen if each.table == table}
        for table in ("tuning", "tracks", "events")
    }
    fields: dict[str, Any] = {"engine": "godot"}
    if "on_floor" in tables["tracks"]:
        tables["events"] = {"jump": "on_floor:off", "land": "on_floor:on"} | tables["events"]
        in_air = {"from": "on_floor:off", "to": "on_floor:on"}
        tables["measures"] = {}
        if hero := next((each for each in chosen if (each.table, each.name) == ("tracks", "hero")), None):
            unit = {"unit": hero.unit} if hero.unit else {}
            tables["measures"]["height"] = in_air | {"track": "hero.y", "take": "height"} | unit
            fields["lead"] = "height"
        tables["measures"]["air"] = in_air | {"take": "ticks"}
    return fields | tables
