"""Parsing GDScript and C#. A tree's positions count the bytes of the UTF-8 text that it was given."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


def parse_gdscript(source: bytes) -> "Node":
    import tree_sitter_gdscript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_gdscript.language())).parse(source).root_node


def parse_c_sharp(source: bytes) -> "Node":
    import tree_sitter_c_sharp
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_c_sharp.language())).parse(source).root_node
