"""Markdown in which a game's or a person's words stay words."""

import re
from collections.abc import Iterable, Sequence

_SPECIAL = re.compile(r"[\\`*_\[\]|~#!$]|(?<=[a-z]):(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;"})


def inline(text: object) -> str:
    printable = "".join(each if each.isprintable() else " " for each in str(text))
    return _SPECIAL.sub(r"\\\g<0>", printable).translate(_ENTITIES)


def block(text: str) -> str:
    """The text as a code block. It is indented and not fenced, so that no line of the text can end the block."""
    lines = ("".join(each if each.isprintable() else " " for each in line) for line in text.splitlines())
    return "\n".join(f"    {line}" for line in lines)


def markdown_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *([inline(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
