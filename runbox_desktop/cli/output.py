"""Printing: a table for people, or one JSON object for programs."""

import json
import math
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from rich.cells import cell_len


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


def print_table(head: Sequence[str] | None, rows: Iterable[Sequence[str]], numeric: Collection[int] = ()) -> None:
    """Nothing is cut or folded, so that a key can be copied whole."""
    lines = [list(map(plain, row)) for row in rows]
    if head:
        lines.insert(0, list(map(plain, head)))
    # rich's own Table takes three times as long to lay out 10,000 runs as the scan takes to read them.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for at, (text, width) in enumerate(zip(line, widths, strict=True)):
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if at in numeric else text + padding)
        print("  ".join(cells).rstrip())


def complain(message: str) -> None:
    print("\n".join(map(plain, message.splitlines())), file=sys.stderr)
