"""Reads what a GDScript declares from its tree."""

import re
from typing import TYPE_CHECKING

from runbox_desktop.games.godot.files.code import FUNCTIONS, Member, Script, arguments_of, child_of, name_of, parts_of
from runbox_desktop.games.syntax_trees import code_of, descendants, field_of

if TYPE_CHECKING:
    from tree_sitter import Node

DECLARATIONS = ("variable_statement", "const_statement", "export_variable_statement", "onready_variable_statement")
_HEADINGS = ("export_group", "export_subgroup", "export_category")
_END_OF_VALUE = re.compile(rb"[ \t]*(?:[\r\n#:;]|\Z)")


def read_gdscript(script: Script) -> None:
    for node in parts_of(script.root):
        if node.type == "class_name_statement":
            script.class_name = field_of(node, "name")
        elif node.type == "signal_statement":
            script.signals.append(field_of(node, "name"))
        extends = node if node.type == "extends_statement" else child_of(node, "extends_statement")
        if extends and node.type != "class_definition" and parts_of(extends):
            script.base = code_of(parts_of(extends)[0])
    _read_class(script, script.root, "")


def _read_class(script: Script, body: "Node | None", scope: str) -> None:
    annotations: list[Node] = []
    headings: dict[str, str] = {}
    for node in parts_of(body):
        if node.type in ("annotation", "annotations"):
            annotations += [node] if node.type == "annotation" else parts_of(node)
            continue
        annotations += parts_of(child_of(node, "annotations"))
        _note_headings(annotations, headings)
        inner_scope = f"{scope}.{name_of(node)}".lstrip(".")
        if node.type == "class_definition":
            _read_class(script, node.child_by_field_name("body"), inner_scope)
        elif node.type in FUNCTIONS:
            _read_function(script, node, inner_scope)
        elif node.type in DECLARATIONS and _is_sound(script, node):
            member = _member(script, node, scope, annotations)
            if member.kind == "export":
                member.group = headings.get("export_group") or headings.get("export_category", "")
            if scope:
                script.nested.append(member)
            elif not _is_indented(script, node):
                script.members.setdefault(member.name, member)
        annotations = []


def _note_headings(annotations: list["Node"], headings: dict[str, str]) -> None:
    """A heading holds until the next of its kind, and a category also ends the group before it."""
    for annotation in annotations:
        kind = code_of(child_of(annotation, "identifier"))
        if kind in _HEADINGS and (arguments := arguments_of(annotation)):
            if kind == "export_category":
                headings.clear()
            headings[kind] = code_of(arguments[0]).strip("\"'")


def _read_function(script: Script, function: "Node", scope: str) -> None:
    for node in descendants(function):
        if node.type in DECLARATIONS and _is_sound(script, node):
            member = _member(script, node, scope, [])
            member.is_local = True
            script.nested.append(member)


def _is_sound(script: Script, declaration: "Node") -> bool:
    """Around an error, the parser may take a part of a value for the whole of it."""
    value = declaration.child_by_field_name("value")
    if value is None:
        return not declaration.has_error
    errors = [each for each in declaration.children if each.has_error and each.start_byte < value.end_byte]
    return not errors and _END_OF_VALUE.match(script.source, value.end_byte) is not None


def _is_indented(script: Script, node: "Node") -> bool:
    """After an error, the parser may take a function's variable for the script's."""
    line_start = script.source.rfind(b"\n", 0, node.start_byte) + 1
    return script.source[line_start : line_start + 1] in (b" ", b"\t")


def _member(script: Script, node: "Node", scope: str, annotations: list["Node"]) -> Member:
    marks = {code_of(child_of(each, "identifier")): each for each in annotations}
    declared = child_of(node, "type")
    member = Member(script, field_of(node, "name"), "var", code_of(declared), node, node.child_by_field_name("value"))
    member.scope = scope
    member.is_on_ready = "onready" in marks
    member.value_goes_after = declared
    if node.type == "const_statement":
        member.kind = "const"
    elif child_of(node, "static_keyword"):
        member.kind = "static"
    elif any(each.startswith("export") and each not in _HEADINGS for each in marks):
        member.kind = "export"
    if accessors := child_of(node, "setget"):
        member.has_getter = child_of(accessors, "get_body", "getter") is not None
        member.setter = code_of(child_of(accessors, "setter")).rpartition("=")[2].strip()
    if "export_range" in marks and len(arguments := arguments_of(marks["export_range"])) >= 2:
        member.limits = arguments[0], arguments[1]
        member.limits_in_degrees = any("radians" in code_of(each) for each in arguments[2:])
    return member
