"""Walking and reading a parsed script, in any language."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


def descendants(root: "Node") -> Iterator["Node"]:
    """The node and all below it but keywords and punctuation, in the order of the text."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.named_children))


def ancestors(node: "Node") -> list["Node"]:
    """The nearest comes first."""
    found = []
    above = node.parent
    while above is not None:
        found.append(above)
        above = above.parent
    return found


def code_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_of(node: "Node", name: str) -> str:
    return code_of(node.child_by_field_name(name))
