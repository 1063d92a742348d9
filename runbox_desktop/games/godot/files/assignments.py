"""Finds a line of a script that sets a property outright, and so undoes the value that the files gave it."""

from typing import TYPE_CHECKING

from runbox_desktop.games.godot.files.arithmetic import AXES
from runbox_desktop.games.godot.files.code import Script, child_of, function_around, name_of, operator_of, parts_of
from runbox_desktop.games.godot.files.scripts import Scripts
from runbox_desktop.games.godot.files.slots import Slot
from runbox_desktop.games.godot.files.text_format import Text
from runbox_desktop.games.syntax_trees import ancestors, code_of, descendants

if TYPE_CHECKING:
    from tree_sitter import Node


def assignment_to(scripts: Scripts, slot: Slot) -> Text | None:
    """The thing's own scripts are searched first. In others, any `something.name =` counts."""
    member = slot.member
    if slot.thing is None or (member and member.kind in ("const", "bare")):
        return None
    name = member.name if member else slot.name
    for script in dict.fromkeys([*slot.thing.scripts, *scripts.mentioning(name)]):
        is_own = script in slot.thing.scripts or bool(member and member.script in scripts.lineage(script))
        for node in descendants(script.root):
            if node.type not in ("assignment", "assignment_expression") or operator_of(node) != "=":
                continue
            names = code_of(parts_of(node)[0]).removeprefix("self.").removeprefix("this.").split(".")
            if slot.axis is not None and slot.axis < len(AXES) and names[-1].lower() == AXES[slot.axis]:
                names.pop()
            if names[-1:] != [name]:
                continue
            if len(names) > 1 or (is_own and _sets_the_member(script, node, slot, name)):
                return script.place_of(node)
    return None


def _sets_the_member(script: Script, assignment: "Node", slot: Slot, name: str) -> bool:
    """It does not if it is in the member's own setter, or sets a local variable of the same name."""
    member = slot.member
    function = function_around(assignment)
    if member and member.is_local:
        return function == function_around(member.node)
    if member and member.node in ancestors(assignment):
        return False
    if function is None:
        return True
    if member and name_of(function) == member.setter:
        return False
    if code_of(assignment).startswith(("self.", "this.")):
        return True
    parameters = parts_of(child_of(function, "parameters", "parameter_list"))
    local_names = [code_of(each.child_by_field_name("name") or [*parts_of(each), each][0]) for each in parameters]
    local_names += [each.name for each in script.nested if each.is_local and function_around(each.node) == function]
    return name not in local_names
