"""Reads what a C# script declares from its tree."""

import re
from typing import TYPE_CHECKING

from runbox_desktop.games.godot.files.code import FUNCTIONS, Member, Script, child_of, parts_of
from runbox_desktop.games.syntax_trees import code_of, descendants, field_of

if TYPE_CHECKING:
    from tree_sitter import Node

_RANGE = re.compile(r'Range\s*,\s*(?:\w+\s*:\s*)?"\s*(-?\d*\.?\d+)\s*,\s*(-?\d*\.?\d+)')


def read_c_sharp(script: Script) -> None:
    """Godot takes the class that is named as the file is."""
    classes = [each for each in descendants(script.root) if each.type == "class_declaration"]
    named = [each for each in classes if field_of(each, "name") == script.path.stem]
    for definition in named or classes[:1]:
        script.class_name = field_of(definition, "name")
        if bases := parts_of(child_of(definition, "base_list")):
            script.base = code_of(bases[0]).rpartition(".")[2]
        for node in parts_of(definition.child_by_field_name("body")):
            _read_declaration(script, node)


def _read_declaration(script: Script, node: "Node") -> None:
    name = field_of(node, "name")
    if node.type == "delegate_declaration" and name.endswith("EventHandler"):
        script.signals.append(name.removesuffix("EventHandler"))
    elif node.type == "field_declaration":
        script.members.update({each.name: each for each in _variables(script, node)})
    elif node.type == "property_declaration" and not node.has_error:
        script.members[name] = _property(script, node)
    elif node.type in FUNCTIONS:
        statements = [each for each in descendants(node) if each.type == "local_declaration_statement"]
        for member in [each for statement in statements for each in _variables(script, statement)]:
            member.scope = name
            member.is_local = True
            script.nested.append(member)


def _variables(script: Script, statement: "Node") -> list[Member]:
    declaration = child_of(statement, "variable_declaration")
    if declaration is None or statement.has_error:
        return []
    declared = field_of(declaration, "type")
    members = []
    for node in declaration.children:
        if node.type != "variable_declarator":
            continue
        name, *rest = parts_of(node)
        value = rest[-1] if rest else None
        if value and value.type == "equals_value_clause":
            value = parts_of(value)[-1]
        member = Member(script, code_of(name), "var", "" if declared == "var" else declared, node, value)
        member.value_goes_after = name
        _read_modifiers(member, statement)
        members.append(member)
    return members


def _property(script: Script, node: "Node") -> Member:
    accessors = node.child_by_field_name("accessors")
    value = node.child_by_field_name("value")
    member = Member(script, field_of(node, "name"), "var", field_of(node, "type"), node, value)
    if value and value.type == "arrow_expression_clause":
        member.value = parts_of(value)[-1]
    member.has_getter = any(each.child_by_field_name("body") for each in parts_of(accessors))
    member.value_goes_after = accessors
    _read_modifiers(member, node)
    return member


def _read_modifiers(member: Member, declaration: "Node") -> None:
    modifiers = [code_of(each) for each in declaration.children if each.type == "modifier"]
    lists = [each for each in declaration.children if each.type == "attribute_list"]
    attributes = {field_of(each, "name").rpartition(".")[2]: each for listed in lists for each in parts_of(listed)}
    if "const" in modifiers:
        member.kind = "const"
    elif "static" in modifiers:
        member.kind = "static"
    elif "Export" in attributes:
        member.kind = "export"
        hint = code_of(attributes["Export"])
        if ends := _RANGE.search(hint):
            member.limits = float(ends[1]), float(ends[2])
            member.limits_in_degrees = "radians" in hint
