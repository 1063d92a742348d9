"""The characters that give a slot a new value. The value keeps its type, and the rest of the file stays as it is."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.games.config.parameter import Value, as_text
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.godot.files.arithmetic import CALLS, is_number, zero_of
from runbox_desktop.games.godot.files.code import Member, arguments_of
from runbox_desktop.games.godot.files.fractions import use_as_whole_number
from runbox_desktop.games.godot.files.literals import numbers_below
from runbox_desktop.games.godot.files.slots import Slot, Slots, Unplaced
from runbox_desktop.games.godot.files.text_format import Constant, Text, Vector, sections_in, text_in
from runbox_desktop.games.syntax_trees import code_of

if TYPE_CHECKING:
    from tree_sitter import Node


class Replacement(NamedTuple):
    old: Text
    new: str


def fitted(slots: Slots, slot: Slot, value: Value) -> Value:
    """The value in the type that the slot has."""
    where = slots.project.where(slot.place) if slot.place else "project.godot"
    member = slot.member
    if member and slot.is_declaration and member.has_getter and member.value is None:
        raise Unplaced(f"{where}, works {slot.name} out in a getter. Tune a number that the getter uses.")
    if slot.axis is None and isinstance(slots.whole_value(slot), Vector):
        raise Unplaced(f"{where}, has a vector. Name one axis of it, as in {slot.name}:x.")
    present = slots.value(slot)
    like = zero_of(member.type) if present is None and member else present
    if like is None or isinstance(like, Vector):
        raise Unplaced(f"{where}, does not show what type {slot.name} has. Give it a plain value, or a type.")
    if _kind_of(like) != _kind_of(value):
        raise Unplaced(f"{where}, has {_kind_of(like)}, so it can't be {as_text(value)}.")
    if isinstance(value, bool | str):
        return value
    if abs(value) >= 2**63 or math.isnan(value):
        raise Unplaced(f"{where}, can't hold {value}. Give a smaller number.")
    if type(like) is float:
        return float(value)
    if float(value).is_integer():
        return int(value)
    fault = f"{where}, has a whole number, so it can't be {value}"
    if member is None or member.type or slot.axis is not None or not slot.is_declaration:
        raise Unplaced(f"{fault}. Give a whole number, or make it a float in the game.")
    if use := use_as_whole_number(slots.scenes.scripts, member):
        raise Unplaced(f"{fault}: {slots.project.where(use)}, may need it whole. Give a whole number.")
    return value


def _kind_of(value: Value) -> str:
    if isinstance(value, bool):
        return "true or false"
    return "text" if isinstance(value, str) else "a number"


def replacements(slots: Slots, slot: Slot, value: Constant) -> list[Replacement]:
    """The value is the slot's whole one: for an axis, the vector."""
    if slot.entry:
        return _in_entry(slot.entry, slots.whole_value(slot), value)
    if slot.member and slot.is_declaration:
        return _in_declaration(slots, slot.member, value)
    if slot.thing:
        end = slot.thing.sections[0].end
        name = slot.name if slot.name.isascii() else json.dumps(slot.name, ensure_ascii=False)
        return [Replacement(end, f"{end.line_ending}{name} = {_written(value)}")]
    return _new_setting(slots.project.file, slot.name, value)


def _in_entry(entry: Text, present: Constant | None, value: Constant) -> list[Replacement]:
    if isinstance(value, Vector) and isinstance(present, Vector):
        parts = zip(entry.arguments, present.parts, value.parts, strict=True)
        return [Replacement(text, _written(new)) for text, old, new in parts if old != new]
    return [Replacement(entry, _written(value, entry.text))]


def _new_setting(file: Path, name: str, value: Constant) -> list[Replacement]:
    """A section that is lacking is a replacement of its own, so that two new settings share it."""
    tag, _, key = name.partition("/")
    sections = [each for each in sections_in(file) if each.tag == tag]
    whole = text_in(file)
    end = sections[-1].end if sections else Text(file, whole, len(whole), len(whole))
    newline = end.line_ending
    line = f"{key}={_written(value)}"
    if sections:
        return [Replacement(end, newline + line)]
    return [Replacement(end, f"{newline}[{tag}]{newline}{newline}"), Replacement(end, line + newline)]


def _in_declaration(slots: Slots, member: Member, value: Constant) -> list[Replacement]:
    if member.value is None:
        assert member.value_goes_after
        after = member.script.place_of(member.value_goes_after)
        ending = ";" if member.node.type == "property_declaration" else ""
        return [Replacement(after.at(after.end), f" = {_as_code(member, value, '')}{ending}")]
    if slots.arithmetic.value_of(member) == value:
        return []  # It follows from another value that is being changed.
    arguments = arguments_of(member.value) if member.value.type in CALLS else []
    if isinstance(value, Vector) and len(arguments) == len(value.parts):
        parts = zip(arguments, value.parts, strict=True)
        changed = [(node, new) for node, new in parts if slots.arithmetic.evaluate(node, member) != new]
        return [_in_expression(slots, member, node, new) for node, new in changed]
    return [_in_expression(slots, member, member.value, value)]


def _in_expression(slots: Slots, member: Member, node: "Node", value: Constant) -> Replacement:
    leading = next(numbers_below(node), None)
    # C# works a float out in 32 bits, so there only the whole expression is sure to give the value.
    if leading and leading != node and isinstance(value, int | float) and not member.script.is_c_sharp:
        number = _leading_number_for(slots, member, node, leading, value)
        if number is not None:
            return Replacement(member.script.place_of(leading), _as_code(member, number, code_of(leading)))
    old = code_of(node)
    if member.type == "float" and old.lstrip("-").isdecimal() and isinstance(value, float) and value.is_integer():
        value = int(value)
    return Replacement(member.script.place_of(node), _as_code(member, value, old))


def _leading_number_for(
    slots: Slots, member: Member, node: "Node", leading: "Node", value: int | float
) -> int | float | None:
    """What the expression's first number must be for it to give exactly the value, if there is a short one."""
    arithmetic = slots.arithmetic
    old = arithmetic.evaluate(leading, member)
    present = arithmetic.evaluate(node, member)
    if not (isinstance(old, int | float) and isinstance(present, int | float) and is_number(value)):
        return None
    guesses = [old * value / present] if present else []
    for guess in [*guesses, old + value - present]:
        number: int | float = float(f"{guess:.8g}")
        if type(old) is int and float(number).is_integer():
            number = int(number)
        if number < 0 and "**" in code_of(node):
            continue
        arithmetic.assumed_literal = leading, number
        result = arithmetic.evaluate(node, member)
        arithmetic.assumed_literal = None
        if result == value and type(result) is type(value):
            return number
    return None


def _as_code(member: Member, value: Constant, old: str) -> str:
    if member.script.is_c_sharp and isinstance(value, Vector):
        return f"new {value.type}({', '.join(_as_code(member, each, '') for each in value.parts)})"
    code = _written(value, old)
    if member.script.is_c_sharp and isinstance(value, float):
        is_double = member.type == "double" or (not member.type and "." in old and not old.lower().endswith("f"))
        code += "" if is_double else "f"
    if member.kind == "bare" and code.startswith("-") and not old.startswith("-"):
        return f"({code})"
    return code.replace("\\", "\\\\").replace('"', '\\"') if member.script.is_built_in else code


def _written(value: Constant, old: str = "") -> str:
    if isinstance(value, Vector):
        parts = (repr(each).removesuffix(".0") for each in value.parts)
        return f"{value.type}({', '.join(parts)})"
    if isinstance(value, bool | str):
        mark = "&" if old.startswith("&") else ""
        return mark + json.dumps(value, ensure_ascii=False)
    if isinstance(value, int) and value >= 0 and old.startswith("0x") and old.isalnum():
        return f"0x{value:X}"
    return repr(value)


def edits_from(changes: Iterable[Replacement]) -> list[Edit]:
    """Texts that are put in at one place keep their order."""
    by_file: dict[Path, list[Replacement]] = {}
    for change in dict.fromkeys(changes):
        by_file.setdefault(change.old.path, []).append(change)
    edits = []
    for path, in_file in by_file.items():
        before = after = in_file[0].old.whole
        in_file.sort(key=lambda each: each.old.start)
        for old, new in reversed(in_file):
            after = after[: old.start] + new + after[old.end :]
        if after != before:
            edits.append(Edit(path, before, after))
    return edits
