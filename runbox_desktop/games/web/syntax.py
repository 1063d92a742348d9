"""Parsing JavaScript, TypeScript and the scripts inside a page. Positions count the bytes of the file's UTF-8 text."""

import operator
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.syntax_trees import code_of, descendants, field_of
from runbox_desktop.system.extras import needing_extra

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Range

PAGE_ENDINGS = (".html", ".htm")
SOURCE_ENDINGS = (".js", ".mjs", ".jsx", ".ts", ".mts", ".tsx", *PAGE_ENDINGS)

_GRAMMARS = {
    "html": ("tree_sitter_html", "language"),
    "js": ("tree_sitter_javascript", "language"),
    "ts": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
}
_GRAMMAR_OF_ENDING = {".ts": "ts", ".mts": "ts", ".tsx": "tsx"}
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_MOST_NESTING = 50


class Splice(NamedTuple):
    """Text that takes the place of these bytes."""

    start: int
    end: int
    text: str


def spliced(source: bytes, splices: list[Splice]) -> bytes:
    parts, done = [], 0
    for splice in sorted(set(splices)):
        parts += [source[done : splice.start], splice.text.encode()]
        done = splice.end
    return b"".join([*parts, source[done:]])


@cache
def _language(grammar: str) -> "Language":
    from tree_sitter import Language

    module, function = _GRAMMARS[grammar]
    with needing_extra("web", "A browser game"):
        return Language(getattr(import_module(module), function)())


def _parse(source: bytes, grammar: str, only: "Range | None" = None) -> "Node":
    from tree_sitter import Parser

    parser = Parser(_language(grammar))
    if only:
        parser.included_ranges = [only]
    return parser.parse(source).root_node


def programs_in(source: bytes, ending: str) -> list["Node"]:
    """One for a script, and for a page one for each of its inline scripts."""
    if ending not in PAGE_ENDINGS:
        return [_parse(source, _GRAMMAR_OF_ENDING.get(ending, "js"))]
    elements = [each for each in descendants(_parse(source, "html")) if each.type == "script_element"]
    texts = [each for element in elements if _is_code(element) for each in element.children if each.type == "raw_text"]
    return [_parse(source, "js", each.range) for each in texts if each.end_byte > each.start_byte]


def _is_code(element: "Node") -> bool:
    attributes = [each.named_children for each in element.children[0].named_children if each.type == "attribute"]
    values = {code_of(parts[0]).lower(): code_of(parts[-1]).strip("'\"").lower() for parts in attributes}
    return "src" not in values and values.get("type", "") in _SCRIPT_TYPES


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def operands(node: "Node") -> list["Node"]:
    return [each for each in node.named_children if each.type != "comment"]


def unwrapped(node: "Node") -> "Node":
    """Without brackets, `as const` and `Object.freeze`."""
    while True:
        arguments = node.child_by_field_name("arguments")
        if node.type in _WRAPPERS and operands(node):
            node = operands(node)[0]
        elif arguments and operands(arguments) and field_of(node, "function") == "Object.freeze":
            node = operands(arguments)[0]
        else:
            return node


def literal_value(node: "Node") -> Value | None:
    """A flag, a plain text, or a number, which may be worked out from other numbers as in `9.8 * 6`."""
    if node.type in ("true", "false"):
        return node.type == "true"
    if node.type == "string" and "\\" not in code_of(node):
        return code_of(node)[1:-1]
    return number_in(node)


def number_in(node: "Node", nesting: int = 0) -> int | float | None:
    node = unwrapped(node)
    if node.type == "number":
        return _number(code_of(node))
    sign = field_of(node, "operator")
    if node.type not in ("unary_expression", "binary_expression") or sign not in _OPERATORS or nesting > _MOST_NESTING:
        return None
    found = [number_in(each, nesting + 1) for each in operands(node)]
    numbers = [each for each in found if each is not None]
    if len(numbers) != len(found) or not numbers or (sign == "/" and numbers[-1] == 0):
        return None
    left = numbers[0] if len(numbers) == 2 else 0
    result = _OPERATORS[sign](left, numbers[-1])
    # 9.8 * 6 is 58.8 to a person, and not 58.800000000000004.
    if node.type == "binary_expression" and isinstance(result, float) and not nesting:
        result = float(f"{result:.15g}")
    return _finite(result)


def _number(text: str) -> int | float | None:
    """None for a BigInt, and for the old octal spelling."""
    try:
        if text[:2].lower() in ("0x", "0o", "0b") or text.replace("_", "").isdecimal():
            return _finite(int(text, 0))
        return _finite(float(text))
    except ValueError:
        return None


def _finite(number: float) -> int | float | None:
    return number if abs(number) < 1e300 else None
