"""The numbers in a script that may be tuned: those with a name, and the bare ones, which can be given one."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.engine import GameNumber
from runbox_desktop.games.syntax_trees import ancestors, code_of, field_of
from runbox_desktop.games.web.declarations import FUNCTIONS, Script, pairs_in
from runbox_desktop.games.web.files import WebFiles
from runbox_desktop.games.web.paths import GamePath
from runbox_desktop.games.web.syntax import Splice, line_of, number_in, spliced, unwrapped
from runbox_desktop.games.web.values import Literal, line_that_sets_again, literal_at, place_of, signed_numbers

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_KEYS_DEEP = 6
_MOST_CODE = 200
_LARGEST_FINE = 50
_CONTINUOUS = re.compile("speed|grav|vel|accel|force|power|strength|impulse|friction|drag|thrust|jump($|_)|flap|lift")
_CONTAINERS = ("config", "cfg", "settings", "constants", "consts", "options", "params", "physics", "arcade", "matter")
_NEW_NAME = re.compile(r"[A-Z][A-Z0-9_]*|[a-z]+[A-Z0-9_]\w*|[a-z]{11,}", re.ASCII)
"""These can't be a word of the language."""


def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)).strip("_").lower() or "number"


def _as_tuned(name: str, value: int | float) -> int | float:
    """JavaScript has no whole numbers, so a speed of 3 may become 3.4. A count or a size stays whole."""
    if abs(value) < _LARGEST_FINE and _CONTINUOUS.search(name):
        return float(value)
    return int(value) if float(value).is_integer() else value


def named_numbers(file: str, script: Script) -> list[GameNumber]:
    found = []
    for path, names, literal in _named_literals(file, script):
        name = snake_case("_".join(each for each in names[:-1] if each.lower() not in _CONTAINERS) + "_" + names[-1])
        # Ranking goes by the name, and where a thing starts is no part of how it feels.
        if names[-1] in ("x", "y", "z") and not _CONTINUOUS.search(name):
            name = f"{name[:-1]}start_{names[-1]}"
        is_state = line_that_sets_again(script, literal, names[-1]) is not None
        assert isinstance(literal.value, int | float)
        where = f"{file}, line {line_of(literal.node)}"
        found.append(GameNumber(name, path, _as_tuned(name, literal.value), where, is_state=is_state))
    return found


def _named_literals(file: str, script: Script) -> Iterator[tuple[str, list[str], Literal]]:
    """Each with its path and the names along that."""
    for declaration in script.declarations:
        for keys, node in _leaves(declaration.value, []):
            value = number_in(node)
            if value is not None:
                path = ".".join([f"{file}:{script.labels[declaration]}", *keys])
                yield path, [declaration.name, *keys], Literal(node, value)


def _leaves(node: "Node | None", keys: list[str]) -> Iterator[tuple[list[str], "Node"]]:
    if node and len(keys) <= _MOST_KEYS_DEEP:
        yield keys, unwrapped(node)
        for key, value in pairs_in(node).items():
            yield from _leaves(value, [*keys, key])


def bare_numbers(file: str, script: Script) -> list[tuple[GameNumber, Literal]]:
    named = (literal.node for _, _, literal in _named_literals(file, script))
    taken = {at for node in named for at in range(node.start_byte, node.end_byte)}
    lines = script.source.split(b"\n")
    found = []
    for literal in signed_numbers(script):
        if literal.node.start_byte in taken:
            continue
        line, column = place_of(literal.node)
        name = _suggested_name(literal.node)
        code = lines[line - 1][:_MOST_CODE].decode(errors="ignore").strip() or code_of(literal.node)
        assert isinstance(literal.value, int | float)
        value = _as_tuned(name, literal.value)
        found.append((GameNumber(name, f"{file}:@{line}:{column}", value, f"{file}, line {line}", code=code), literal))
    return found


def _suggested_name(node: "Node") -> str:
    """After what it is given to: the 500 of `setVelocityY(-500)` is a velocity_y."""
    for above in ancestors(node):
        if above.type in FUNCTIONS or above.type.endswith("statement"):
            break
        receivers = (above.child_by_field_name(each) for each in ("function", "constructor", "name", "key"))
        receiver = next(filter(None, receivers), None)
        if "assignment" in above.type:
            receiver = above.child_by_field_name("left")
        if receiver and not code_of(receiver).startswith("Math."):
            name = field_of(receiver, "property") or code_of(receiver)
            if len(name) == 1:
                name = "_".join(code_of(receiver).split(".")[-2:])
            return snake_case(name).removeprefix("set_").removeprefix("this_")[:40]
    return "number"


def number_now(files: WebFiles, number: GameNumber) -> GameNumber | None:
    """A bare number's line may have moved, as it does when another is given a name."""
    path = GamePath.of(number.path)
    try:
        script = files.script(path.file)
        if path.bare_at is None:
            value = literal_at(script, path).value
            return None if isinstance(value, str | bool) else number._replace(value=_as_tuned(number.name, value))
    except Refusal:
        return None
    column = f":{path.bare_at[1]}"
    alike = [
        each for each, _ in bare_numbers(path.file, script) if each.code == number.code and each.path.endswith(column)
    ]
    if len(alike) > 1:
        alike = [each for each in alike if each.path == number.path]
    return alike[0]._replace(name=number.name) if alike else None


def naming_edit(files: WebFiles, number: GameNumber, name: str) -> tuple[Edit, str]:
    """A constant at the top of its script takes the number's place."""
    now = number_now(files, number)
    if now is None:
        raise Refusal(f"{number.where}, has changed meanwhile. Pick the number again.")
    path = GamePath.of(now.path)
    if not _NEW_NAME.fullmatch(name):
        raise Refusal(f"{excerpt(name)} can't name a constant. Write one such as JUMP_SPEED.")
    # Plain scripts share their names.
    for file in {path.file, *filter(files.is_own_source, files.names())}:
        if any(each.type.endswith("identifier") and code_of(each) == name for each in files.script(file).nodes):
            raise Refusal(f"{file} has the name {name} already. Choose another.")
    script = files.script(path.file)
    node = literal_at(script, path).node
    at = _first_statement(node).start_byte
    indent = script.source[script.source.rfind(b"\n", 0, at) + 1 : at].decode()
    gap = " " if indent.strip() else f"\n\n{indent}"
    # In `return-5`, the name would join the word before it.
    space = " " if script.source[node.start_byte - 1 : node.start_byte].isalnum() else ""
    splices = [
        Splice(at, at, f"const {name} = {code_of(node)};{gap}"),
        Splice(node.start_byte, node.end_byte, space + name),
    ]
    after = spliced(script.source, splices).decode()
    return Edit(files.path_of(path.file), script.source.decode(), after), f"{path.file}:{name}"


def _first_statement(node: "Node") -> "Node":
    """Of the node's script: the first after its imports and its "use strict", with the comment that belongs to it."""
    *_, program = ancestors(node)
    first = next(each for each in program.named_children if not _is_heading(each))
    while (before := first.prev_named_sibling) and before.type == "comment":
        shares_a_line = before.prev_named_sibling and before.prev_named_sibling.end_point[0] == before.start_point[0]
        if (
            shares_a_line
            or before.end_point[0] + 1 < first.start_point[0]
            or code_of(before).startswith(("///", "// @"))
        ):
            break
        first = before
    return first


def _is_heading(statement: "Node") -> bool:
    is_directive = statement.type == "expression_statement" and statement.named_children[0].type == "string"
    return is_directive or statement.type in ("import_statement", "comment", "hash_bang_line")
