"""What Godot's properties and settings are when no file states them. packaging/godot_defaults.gd writes the table."""

import json
from functools import cache

from runbox_desktop.games.godot.files.text_format import Constant, constant_in
from runbox_desktop.system.folders import resource

SETTINGS = "ProjectSettings"


@cache
def _classes() -> dict[str, tuple[str, dict[str, str]]]:
    """For each class, its parent and the defaults that it adds."""
    table = json.loads(resource("godot_defaults.json").read_text("utf-8"))
    return {name: (parent, values) for name, (parent, values) in table.items()}


def is_engine_class(name: str) -> bool:
    return name in _classes() or name in ("Object", "RefCounted")


def ancestry(name: str) -> list[str]:
    """The class and those that it inherits from."""
    names = []
    while name in _classes():
        names.append(name)
        name = _classes()[name][0]
    return names


def default_of(type_name: str, name: str) -> Constant | None:
    for each in ancestry(type_name):
        if name in (values := _classes()[each][1]):
            return constant_in(values[name])
    return None
