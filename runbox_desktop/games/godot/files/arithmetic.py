"""Works out a constant expression of GDScript or C#, as the language would."""

import math
import operator
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from runbox_desktop.games.godot.files.code import (
    NUMBER_LITERALS,
    OPERATIONS,
    SIGNS,
    Member,
    arguments_of,
    callee_of,
    operator_of,
    parts_of,
)
from runbox_desktop.games.godot.files.defaults import SETTINGS, default_of
from runbox_desktop.games.godot.files.scripts import Scripts, script_in
from runbox_desktop.games.godot.files.text_format import Constant, Vector, constant_in, unescaped
from runbox_desktop.games.syntax_trees import ancestors, code_of, field_of

if TYPE_CHECKING:
    from tree_sitter import Node

AXES = ("x", "y", "z", "w")
WHOLE_TYPES = ("int", "long", "short", "uint", "ulong", "byte")
FRACTION_TYPES = ("float", "double")
VECTOR_TYPES = tuple(f"Vector{size}{kind}" for size in "234" for kind in ("", "i", "I"))
CALLS = ("call", "invocation_expression", "object_creation_expression", "implicit_object_creation_expression")
_BINDING = {"as": 1, "<<": 2, "+": 3, "-": 3, "*": 4, "/": 4, "%": 4, "sign": 5, "**": 6}
_SIGN_FACTORS = {"-": -1, "+": 1}
_NAMED = {"PI": math.pi, "TAU": math.tau, "Mathf.Pi": math.pi, "Mathf.Tau": math.tau, "Math.PI": math.pi}
_FUNCTIONS: dict[str, Callable[..., int | float]] = {
    "deg_to_rad": lambda degrees: degrees * (math.pi / 180),
    "DegToRad": lambda degrees: degrees * (math.pi / 180),
    "rad_to_deg": lambda radians: radians * (180 / math.pi),
    "sqrt": math.sqrt,
    "Sqrt": math.sqrt,
    "pow": math.pow,
    "Pow": math.pow,
    "abs": abs,
    "float": float,
    "int": int,
}
_DIRECTIONS = {"ZERO": (0, 0, 0, 0), "ONE": (1, 1, 1, 1), "LEFT": (-1, 0, 0), "RIGHT": (1, 0, 0)}
_DIRECTIONS_BY_SIZE = {
    2: _DIRECTIONS | {"UP": (0, -1), "DOWN": (0, 1)},
    3: _DIRECTIONS | {"UP": (0, 1, 0), "DOWN": (0, -1, 0), "FORWARD": (0, 0, -1), "BACK": (0, 0, 1)},
    4: _DIRECTIONS,
}


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def zero_of(type_name: str) -> Constant | None:
    """What a variable of that type starts as."""
    if type_name in VECTOR_TYPES:
        return Vector(type_name, ()).with_parts([0] * int(type_name[6]))
    if type_name in WHOLE_TYPES + FRACTION_TYPES:
        return converted(0, type_name)
    zeros: dict[str, Constant] = {"bool": False, "String": "", "StringName": "", "string": ""}
    return zeros.get(type_name)


def converted(value: Constant | None, type_name: str) -> Constant | None:
    if isinstance(value, Vector) and type_name in VECTOR_TYPES:
        return Vector(type_name, ()).with_parts(value.parts)
    if isinstance(value, int | float) and type_name in FRACTION_TYPES:
        return float(value)
    if isinstance(value, int | float) and type_name in WHOLE_TYPES:
        return int(value)
    return value


def number_in(literal: str) -> int | float:
    digits = literal.replace("_", "").lower()
    if digits.lstrip("+-").startswith(("0x", "0b")):
        return int(digits.rstrip("ul"), 0)
    if digits.rstrip("ul").lstrip("+-").isdecimal():
        return int(digits.rstrip("ul"))
    return float(digits.rstrip("fdm"))


class Arithmetic:
    """Every answer is None where only the running game could give it."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._open: list[Member] = []
        self.assumed: dict[Member, Constant] = {}
        """Values that members are about to be given."""
        self.assumed_settings: dict[str, Constant] = {}
        self.assumed_literal: tuple[Node, int | float] | None = None

    def value_of(self, member: Member) -> Constant | None:
        """What its declaration gives it."""
        if member.value is None:
            return None if member.has_getter else zero_of(member.type)
        return converted(self.evaluate(member.value, member), member.type)

    def evaluate(self, node: "Node", member: Member) -> Constant | None:
        """The node is a part of that member's declaration."""
        if member in self._open:
            return None
        self._open.append(member)
        try:
            value = self._evaluate(node, member)
        except (ArithmeticError, ValueError, TypeError, LookupError, RecursionError):
            return None
        finally:
            self._open.pop()
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def setting(self, name: str) -> Constant | None:
        default = default_of(SETTINGS, name)
        if (entry := self._scripts.project.settings.get(name)) is None:
            return default
        return converted(constant_in(entry.text), type(default).__name__)

    def _evaluate(self, node: "Node", member: Member) -> Constant | None:
        code = code_of(node)
        parts = parts_of(node)
        if self.assumed_literal and self.assumed_literal[0] == node:
            return self.assumed_literal[1]
        if node.type in NUMBER_LITERALS:
            return number_in(code)
        if code in ("true", "false"):
            return code == "true"
        if node.type in ("string", "string_name", "string_literal"):
            return _string_in(code)
        if node.type == "parenthesized_expression":
            return self._evaluate(parts[0], member)
        if node.type == "cast_expression":
            return converted(self._evaluate(parts[1], member), code_of(parts[0]))
        if _is_negative_number(node):
            return number_in(code)
        if node.type in (*SIGNS, *OPERATIONS):
            return self._sum(deque(_terms_of(node)), member, 0)
        if node.type in CALLS:
            return self._call(node, member)
        if code.startswith("ProjectSettings.get_setting(") and len(parts) == 2:
            name = str(self._evaluate(arguments_of(parts[1])[0], member))
            return self.assumed_settings.get(name, self.setting(name))
        if all(each.isidentifier() for each in code.split(".")):
            return self._named(code, member)
        return None

    def _sum(self, terms: "deque[Node | str]", member: Member, above: int) -> Constant | None:
        """Takes terms from the front for as long as their operators bind more tightly than `above`.

        The tree's own grouping is not used, as the parser gets that of `**` and `as` wrong.
        """
        first = terms.popleft()
        if isinstance(first, str):
            value = _operate("*", self._sum(terms, member, _BINDING["sign"]), _SIGN_FACTORS[first])
        else:
            value = self._evaluate(first, member)
        while terms and _BINDING[str(terms[0])] > above:
            sign = str(terms.popleft())
            if sign == "as":
                type_name = terms.popleft()
                if isinstance(type_name, str) or code_of(type_name) not in ("int", "float"):
                    return None
                value = converted(value, code_of(type_name))
            else:
                value = _operate(sign, value, self._sum(terms, member, _BINDING[sign]))
        return value

    def _call(self, node: "Node", member: Member) -> Constant | None:
        name = member.type if node.type.startswith("implicit") else field_of(node, "type") or callee_of(node)
        arguments: list[Any] = []
        if name in VECTOR_TYPES or name in _FUNCTIONS:
            arguments = [self._evaluate(each, member) for each in arguments_of(node)]
        if not all(map(is_number, arguments)):
            return None
        if name in VECTOR_TYPES:
            return Vector(name, ()).with_parts(arguments) if arguments else zero_of(name)
        return _FUNCTIONS[name](*arguments)

    def _named(self, code: str, member: Member) -> Constant | None:
        owner, _, name = code.rpartition(".")
        if code in _NAMED:
            return _NAMED[code]
        if owner in VECTOR_TYPES:
            size = int(owner[6])
            return Vector(owner, ()).with_parts(_DIRECTIONS_BY_SIZE[size][name.upper()][:size])
        if owner and name.lower() in AXES and isinstance(vector := self._named(owner, member), Vector):
            return vector.parts[AXES.index(name.lower())]
        other = self._constant_of(owner, name, member) if owner else self._in_reach(name, member)
        if other is None:
            return None
        # By the time that a function or @onready reads a variable, a scene or the game may have changed it.
        if other.kind != "const" and (member.is_local or member.is_on_ready or other.is_on_ready or other.has_getter):
            return None
        return self.assumed[other] if other in self.assumed else self.value_of(other)

    def _in_reach(self, name: str, member: Member) -> Member | None:
        around = ancestors(member.node)
        for other in reversed(member.script.nested):
            block = other.node.parent
            if other.is_local and other.script.is_c_sharp:
                block = ancestors(other.node)[2]
            if other.name == name and block in around:
                return other
        for script in self._scripts.lineage(member.script):
            if name in script.members:
                other = script.members[name]
                is_later = script is member.script and other.node.start_byte > member.node.start_byte
                return None if is_later and other.kind != "const" else other
        return None

    def _constant_of(self, owner: str, name: str, member: Member) -> Member | None:
        """The constant of an inner class, a named class or an autoload."""
        found = [each for each in member.script.nested if each.full_name == f"{owner}.{name}"]
        autoload = self._scripts.project.autoloads.get(owner)
        script = script_in(autoload) if autoload and autoload.suffix == ".gd" else self._scripts.of_class(owner)
        if script:
            found += [each.members[name] for each in self._scripts.lineage(script) if name in each.members]
        return found[0] if found and found[0].kind == "const" else None


def _is_negative_number(node: "Node") -> bool:
    """Godot reads -2 as one number, so -2 ** 2 is 4."""
    if node.type not in SIGNS:
        return False
    [operand] = parts_of(node)
    return operand.type in NUMBER_LITERALS and code_of(node) == "-" + code_of(operand)


def _terms_of(node: "Node") -> list["Node | str"]:
    """Its operands and operators, in the order of the text."""
    parts = parts_of(node)
    if node.type in OPERATIONS:
        return [*_terms_of(parts[0]), operator_of(node), *_terms_of(parts[1])]
    if node.type in SIGNS and not _is_negative_number(node):
        return [operator_of(node), *_terms_of(parts[0])]
    return [node]


def _string_in(code: str) -> str | None:
    quoted = code.removeprefix("&")
    if quoted.startswith(('"""', "'''")):
        return unescaped(quoted[3:-3])
    return unescaped(quoted[1:-1]) if quoted.startswith(('"', "'")) else None


def _operate(sign: str, left: Any, right: Any) -> Constant | None:
    if isinstance(left, Vector) or isinstance(right, Vector):
        vector = left if isinstance(left, Vector) else right
        sides = [each.parts if isinstance(each, Vector) else [each] * len(vector.parts) for each in (left, right)]
        parts: list[Any] = [_operate(sign, *pair) for pair in zip(*sides, strict=True)]
        if not all(map(is_number, parts)) or (vector.is_whole and float in map(type, parts)):
            return None
        return vector.with_parts(parts)
    if not (is_number(left) and is_number(right)):
        return None
    is_whole = type(left) is int and type(right) is int
    inexact: dict[str, Callable[[float, float], float]] = {"/": operator.truediv, "%": math.fmod, "**": math.pow}
    if sign in inexact:
        # Whole numbers give a whole number, which is rounded towards zero.
        return int(inexact[sign](left, right)) if is_whole else inexact[sign](left, right)
    if sign == "<<":
        return int(left << right) if right < 64 else None
    result: int | float = {"+": operator.add, "-": operator.sub, "*": operator.mul}[sign](left, right)
    return result
