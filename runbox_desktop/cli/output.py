"""Printing: a table for people, or one JSON object for programs."""

import json
import math
import sys
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any


def print_json(value: dict[str, Any]) -> None:
    try:
        text = json.dumps(value, allow_nan=False, check_circular=False)
    except ValueError:
        text = json.dumps(_finite(value))
    print(text)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def plain(text: str) -> str:
    """Text from a file, without the control characters that would steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def print_table(head: Sequence[str] | None, rows: Iterable[Sequence[str]], numeric: Collection[int] = ()) -> None:
    lines = [[plain(cell) for cell in row] for row in ([head] if head else []) + list(rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        pads = (" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (
            pad + cell if at in numeric else cell + pad for at, (cell, pad) in enumerate(zip(line, pads, strict=True))
        )
        print("  ".join(cells).rstrip())


def complain(message: str) -> None:
    print("\n".join(map(plain, message.splitlines())), file=sys.stderr)
