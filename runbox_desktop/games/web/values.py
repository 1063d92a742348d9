"""Where a tuned value stands in a script, and the edit that changes it and nothing else."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.config.parameter import Value, as_text
from runbox_desktop.games.syntax_trees import code_of, field_of
from runbox_desktop.games.web.declarations import Declaration, Script, pairs_in
from runbox_desktop.games.web.paths import GamePath, declaration_at
from runbox_desktop.games.web.syntax import Splice, line_of, literal_value, number_in, unwrapped

if TYPE_CHECKING:
    from tree_sitter import Node


class Literal(NamedTuple):
    node: "Node"
    value: Value
    is_bare: bool = False

    @property
    def is_formula(self) -> bool:
        return self.node.type == "binary_expression"

    def splice_to(self, value: Value) -> Splice:
        text = written(value, code_of(self.node))
        # After a minus, another would make `--`. And without its minus, `return-5` would become a name.
        if self.is_bare and "-" in (text[0], code_of(self.node)[0]):
            text = f"({text})"
        return Splice(self.node.start_byte, self.node.end_byte, text)


def written(value: Value, before: str) -> str:
    """A text keeps its kind of quotes, and a whole number has a point only if it had one."""
    if isinstance(value, str):
        # In a page, </script> would end the script.
        inner = json.dumps(value, ensure_ascii=False)[1:-1].replace("</", "<\\/").replace("<!--", "<\\!--")
        return "'" + inner.replace("'", "\\'") + "'" if before.startswith("'") else f'"{inner}"'
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 and not before.endswith(".0"):
        return str(int(value))
    return as_text(value)


def literal_at(script: Script, path: GamePath) -> Literal:
    if path.bare_at:
        return _bare_at(script, path)
    if len(path.labels) != 1:
        raise Refusal(f'{excerpt(path.text)} is no place in a file. Write a property such as "src/player.js:SPEED".')
    declaration, keys = _through_a_class(script, path)
    node = declaration.value
    for key in keys:
        node = pairs_in(node).get(key)
    place = f"{path.file}, line {line_of(node or declaration.node)}"
    if node is None:
        raise Refusal(f"{path.text} is given no value in {place}. Name the place where its value is written.")
    node = unwrapped(node)
    value = literal_value(node)
    if value is None:
        raise Refusal(
            f"{path.text} is {excerpt(code_of(node))} in {place}. Tune a number that this is worked out from."
        )
    return Literal(node, value)


def _through_a_class(script: Script, path: GamePath) -> tuple[Declaration, list[str]]:
    """`Player.speed` is the member that the class declares. Also returns the keys that follow."""
    declaration = declaration_at(script, path.file, path.labels[0])
    keys = path.rest.removeprefix(".").split(".") if path.rest else []
    if declaration.kind == "class" and keys:
        return declaration_at(script, path.file, f"{declaration.name}/{keys[0]}"), keys[1:]
    return declaration, keys


@lru_cache(maxsize=64)
def signed_numbers(script: Script) -> list[Literal]:
    """Every number that is played, with its minus."""
    found = []
    for node in script.nodes:
        if node.type != "number" or node.parent is None:
            continue
        if node.parent.type == "unary_expression" and field_of(node.parent, "operator") == "-":
            node = node.parent
        is_a_name = node.parent and (
            node.parent.type == "literal_type" or node.parent.child_by_field_name("key") == node
        )
        value = number_in(node)
        if value is not None and not is_a_name:
            found.append(Literal(node, value, is_bare=True))
    return found


def place_of(node: "Node") -> tuple[int, int]:
    return line_of(node), node.start_point[1] + 1


def _bare_at(script: Script, path: GamePath) -> Literal:
    for literal in signed_numbers(script):
        if place_of(literal.node) == path.bare_at:
            return literal
    raise Refusal(f"There is no number at {path.text}. Pick it again.")


def same_literal_in(compiled: Script, source: Script, path: GamePath) -> Literal | None:
    """Finds a value of the source in what a development server has made of it. None if that is not sure."""
    own = literal_at(source, path)
    if path.bare_at:
        before, after = ([each for each in signed_numbers(of) if each.value == own.value] for of in (source, compiled))
        return after[before.index(own)] if len(before) == len(after) else None
    try:
        found = literal_at(compiled, path)
    except Refusal:
        return None
    return found if found.value == own.value else None


def line_that_sets_again(script: Script, literal: Literal, name: str) -> int | None:
    changes = script.changes.get(name, [])
    others = (each for each in changes if not each.start_byte <= literal.node.start_byte < each.end_byte)
    return next(map(line_of, others), None)
