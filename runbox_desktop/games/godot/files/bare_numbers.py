"""Numbers that are written out in a function, such as the 25 in `25 * delta`, and the edit that gives one a name."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.free_names import FreeNames
from runbox_desktop.games.godot.files.arithmetic import number_in
from runbox_desktop.games.godot.files.code import Member, Script, parts_of
from runbox_desktop.games.godot.files.defaults import is_engine_class
from runbox_desktop.games.godot.files.literals import literal_at, literals_in
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.rewriting import Replacement, edits_from
from runbox_desktop.games.godot.files.scripts import Scripts, script_in
from runbox_desktop.games.syntax_trees import ancestors, code_of, descendants

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENTS = ("assignment", "augmented_assignment", "assignment_expression")
_DECLARATIONS = ("variable_statement", "variable_declarator")
_COUNTING = ("subscript_arguments", "bracketed_argument_list", "pattern_section", "case_switch_label")
_HEAD = ("extends_statement", "class_name_statement", "const_statement")
_TAKEN = ("PI", "TAU", "INF", "NAN", "OK", "FAILED", "OS", "IP", "AABB", "RID", "JSON")
_TAKEN_STARTS = ("NOTIFICATION_", "PROCESS_MODE_", "MOTION_MODE_", "KEY_", "TYPE_", "ERR_")


class BareNumber(NamedTuple):
    script: Path
    start: int
    end: int
    """Offsets in the characters of the script's text."""
    line: int
    column: int
    function: str
    value: int | float
    name: str
    """A suggestion that the script does not use yet."""
    code: str
    """Its line, without the indent."""
    is_worth_trying: bool
    """It is not 0, 1 or -1, an index, or a case of a match."""

    def path_in(self, project: GodotProject) -> str:
        """It can be tried by this path without a name, for as long as the script stays as it is."""
        return f"{project.res_path(self.script)}:@{self.line}:{self.column}"


def bare_numbers(script: Path) -> list[BareNumber]:
    parsed = script_in(script)
    names = FreeNames(_names_in(parsed))
    lines = parsed.whole.split("\n")
    numbers = []
    for literal in literals_in(parsed):
        place = literal.place
        value = number_in("".join(place.text.split()))
        line, column = map(int, literal.name[1:].split(":"))
        name = names.take(_suggested_name(literal))
        is_worth_trying = abs(value) not in (0, 1) and ancestors(literal.node)[0].type not in _COUNTING
        code = lines[line - 1].strip()
        numbers.append(
            BareNumber(script, place.start, place.end, line, column, literal.scope, value, name, code, is_worth_trying)
        )
    return numbers


def naming_edit(project: GodotProject, number: BareNumber, name: str) -> tuple[Edit, str]:
    """The edit that puts the number into a constant, and the path of that constant."""
    script = script_in(number.script)
    file = project.res_path(number.script)
    literal = literal_at(script, f"@{number.line}:{number.column}")
    if literal is None or script.whole.split("\n")[number.line - 1].strip() != number.code:
        raise Refusal(f"{file} has changed meanwhile. Pick the number again.")
    _check_name(project, script, name)
    declaration = _c_sharp_constant(literal, name) if script.is_c_sharp else _gdscript_constant(literal, name)
    [edit] = edits_from([declaration, Replacement(literal.place, name)])
    return edit, f"{file}:{name}"


def _check_name(project: GodotProject, script: Script, name: str) -> None:
    # No keyword, and none of Godot's own GDScript members, begins with a capital.
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise Refusal(f"“{name}” is no name for a constant. Use capitals, digits and _, as in JUMP_SPEED.")
    scripts = Scripts(project)
    relatives = scripts.lineage(script) + [each for each in scripts.mentioning(name) if script in scripts.lineage(each)]
    is_global = name in _TAKEN or name.startswith(_TAKEN_STARTS) or is_engine_class(name) or name in project.autoloads
    if is_global or scripts.of_class(name) or any(name in _names_in(each) for each in relatives):
        raise Refusal(f"The name {name} is in use already. Choose another.")


def _gdscript_constant(literal: Member, name: str) -> Replacement:
    """It goes after the script's `extends` and its constants, where inner classes see it too."""
    script = literal.script
    newline = literal.place.line_ending
    line = f"const {name} = {code_of(literal.node)}"
    statements = parts_of(script.root)
    head = [each for each in statements if each.type in _HEAD and each.end_byte < literal.node.start_byte]
    if not head:
        head = [each for each in statements if code_of(each).startswith(("@tool", "@icon", "@static_unload"))]
    if not head:
        return Replacement(literal.place.at(0), line + newline + newline)
    last = script.place_of(head[-1])
    # Comments that follow at once document the class, and stay with it.
    rest = re.compile(r"[^\r\n]*(?:\r?\n##[^\r\n]*)*" if head[-1].type != "const_statement" else r"[^\r\n]*")
    found = rest.match(script.whole, last.start + len(last.text.rstrip()))
    assert found
    gap = newline if head[-1].type == "const_statement" else newline + newline
    return Replacement(last.at(found.end()), gap + line)


def _c_sharp_constant(literal: Member, name: str) -> Replacement:
    code = code_of(literal.node)
    if isinstance(number_in("".join(code.split())), int):
        suffix = code.lower()[len(code.rstrip("uUlL")) :]
        type_name = {"": "int", "u": "uint", "l": "long"}.get(suffix, "ulong")
    else:
        type_name = {"f": "float", "m": "decimal"}.get(code[-1].lower(), "double")
    body = next(each for each in ancestors(literal.node) if each.type == "declaration_list")
    first = literal.script.place_of(parts_of(body)[0])
    before = first.whole[first.whole.rfind("\n", 0, first.start) + 1 : first.start]
    indent = "" if before.strip() else before
    opening = literal.script.place_of(body)
    return Replacement(opening.at(opening.start + 1), f"{first.line_ending}{indent}const {type_name} {name} = {code};")


def _names_in(script: Script) -> set[str]:
    return {code_of(each) for each in descendants(script.root) if each.type in ("identifier", "name")}


def _suggested_name(literal: Member) -> str:
    """After what the number helps to set, or else after its function."""
    subject = next(filter(None, map(_subject_of, ancestors(literal.node))), literal.scope)
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", subject.removeprefix("self."))
    return "_".join([*words[-3:], "amount"]).upper()


def _subject_of(node: "Node") -> str:
    if node.type in _ASSIGNMENTS:
        return code_of(parts_of(node)[0])
    return code_of(node.child_by_field_name("name")) if node.type in _DECLARATIONS else ""
