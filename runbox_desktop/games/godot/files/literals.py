"""The numbers that are written out in a script's functions, each known by its line and column."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from runbox_desktop.games.godot.files.code import (
    NUMBER_LITERALS,
    SIGNS,
    Member,
    Script,
    function_around,
    name_of,
    operator_of,
)
from runbox_desktop.games.syntax_trees import ancestors, descendants

if TYPE_CHECKING:
    from tree_sitter import Node


def numbers_below(root: "Node") -> Iterator["Node"]:
    """Each comes with its minus sign."""
    for node in descendants(root):
        if node.type in NUMBER_LITERALS:
            above = node.parent
            yield above if above and above.type in SIGNS and operator_of(above) == "-" else node


def literals_in(script: Script) -> list[Member]:
    """Their names are `@LINE:COLUMN`, both counted from 1. The value of a constant is not among them."""
    constants = {each.node for each in script.nested if each.kind == "const"}
    found = []
    for node in numbers_below(script.root):
        function = function_around(node)
        if function is None or any(each.is_error or each in constants for each in ancestors(node)):
            continue
        place = script.place_of(node)
        column = place.start - place.whole.rfind("\n", 0, place.start)
        found.append(Member(script, f"@{place.line}:{column}", "bare", "", node, node, name_of(function), True))
    return found


def literal_at(script: Script, name: str) -> Member | None:
    return next((each for each in literals_in(script) if each.name == name), None)
