"""Whether a whole number with no declared type can become a fraction, and the code still mean the same.

`SPEED * delta` means the same. `SPEED / 2`, `range(SPEED)` and `items[SPEED]` do not. A use that is not known to be
harmless counts as one that needs a whole number.
"""

from typing import TYPE_CHECKING

from runbox_desktop.games.godot.files.arithmetic import FRACTION_TYPES, Arithmetic
from runbox_desktop.games.godot.files.code import (
    OPERATIONS,
    SIGNS,
    Member,
    Script,
    callee_of,
    function_around,
    operator_of,
    parts_of,
)
from runbox_desktop.games.godot.files.scripts import Scripts
from runbox_desktop.games.godot.files.text_format import Text
from runbox_desktop.games.syntax_trees import code_of, descendants, field_of

if TYPE_CHECKING:
    from tree_sitter import Node

_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_TAKE_FRACTIONS = (
    *("Vector2", "Vector3", "float", "move_toward", "lerp", "lerpf", "lerp_angle", "clampf", "minf", "maxf", "absf"),
    *("deg_to_rad", "randf_range", "limit_length", "rotated", "rotate", "rotate_y", "create_timer", "pow", "sqrt"),
)
_PASS_ON = ("clamp", "min", "max", "abs")
_FRACTION_NAMES = ("delta", "_delta", "PI", "TAU", "velocity", "position", "global_position", "rotation")


def use_as_whole_number(scripts: Scripts, member: Member) -> Text | None:
    """The first use that may need the member to be whole."""
    return _Uses(scripts).of_member(member)


class _Uses:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._seen: set[Member] = set()

    def of_member(self, member: Member) -> Text | None:
        if member in self._seen:
            return None
        self._seen.add(member)
        for script, node in self._mentions(member):
            if found := self._of_expression(script, node):
                return found
        return None

    def _mentions(self, member: Member) -> list[tuple[Script, "Node"]]:
        if member.kind == "bare":
            return [(member.script, member.node)]
        if member.is_local:
            roots = {member.script: function_around(member.node) or member.script.root}
        else:
            roots = {each: each.root for each in [member.script, *self._scripts.mentioning(member.name)]}
        mentions = []
        for script, root in roots.items():
            inherits = member.script in self._scripts.lineage(script)
            for node in descendants(root):
                if node.type != "identifier" or code_of(node) != member.name or node.parent is None:
                    continue
                if node.parent.type == "attribute" and parts_of(node.parent)[-1] == node:
                    mentions.append((script, node.parent))
                elif inherits:
                    mentions.append((script, node))
        return mentions

    def _of_expression(self, script: Script, node: "Node") -> Text | None:
        """Follows the value outwards, until it meets a fraction or something that may not take one."""
        here = script.place_of(node)
        above = node.parent
        if above is None or script.is_c_sharp:
            return here
        if above.type in ("parenthesized_expression", "conditional_expression"):
            return self._of_expression(script, above)
        if above.type in SIGNS and operator_of(above) in ("-", "+"):
            return self._of_expression(script, above)
        if above.type in OPERATIONS:
            sign = operator_of(above)
            has_fraction = any(self._is_fraction(script, each) for each in parts_of(above) if each != node)
            if sign in _COMPARISONS or (sign in ("+", "-", "*", "/") and has_fraction):
                return None
            return self._of_expression(script, above) if sign in ("+", "-", "*") else here
        if above.type == "arguments" and above.parent:
            if callee_of(above.parent) in _PASS_ON:
                return self._of_expression(script, above.parent)
            return None if callee_of(above.parent) in _TAKE_FRACTIONS else here
        if above.type in ("assignment", "augmented_assignment"):
            target = parts_of(above)[0]
            if operator_of(above) not in ("=", "+=", "-=", "*="):
                return None if target != node and self._is_fraction(script, target) else here
            if target == node or self._is_fraction(script, target):
                return None
            return self._of_variable(_declared(script, code_of(target), node), here)
        if above.type in ("variable_statement", "const_statement"):
            return self._of_variable(_declared(script, field_of(above, "name"), node), here)
        return here

    def _of_variable(self, variable: Member | None, here: Text) -> Text | None:
        """The value is put into this variable."""
        if variable is None:
            return here
        if variable.type in (*FRACTION_TYPES, "Vector2", "Vector3"):
            return None
        is_inferred = any(each.type == "inferred_type" for each in variable.node.children)
        declaration = variable.script.place_of(variable.node)
        if variable.type or (is_inferred and not declaration.start <= here.start < declaration.end):
            return here
        return self.of_member(variable)

    def _is_fraction(self, script: Script, node: "Node") -> bool:
        code = code_of(node)
        if node.type == "float" or code in _FRACTION_NAMES:
            return True
        if node.type in (*OPERATIONS, *SIGNS, "parenthesized_expression"):
            return any(self._is_fraction(script, each) for each in parts_of(node))
        if node.type == "call":
            return callee_of(node) in _TAKE_FRACTIONS
        if node.type == "attribute":
            return code.split(".")[0] in _FRACTION_NAMES or code.startswith(("Input.get_axis", "Input.get_vector"))
        variable = _declared(script, code, node)
        if variable is None:
            return False
        if variable.type:
            return variable.type in (*FRACTION_TYPES, "Vector2", "Vector3")
        is_from_input = code_of(variable.value).startswith(("Input.get_axis", "Input.get_vector"))
        return is_from_input or type(Arithmetic(self._scripts).value_of(variable)) is float


def _declared(script: Script, name: str, near: "Node") -> Member | None:
    function = function_around(near)
    for each in script.nested:
        if each.name == name and each.is_local and function_around(each.node) == function:
            return each
    return script.members.get(name)
