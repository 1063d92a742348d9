"""Printing: a table for people, or one JSON object for programs."""

import json
import math
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

_ANY_WIDTH = 1 << 20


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
    table = Table.grid(padding=(0, 2))
    columns = list(zip(*([head] if head else []), *rows, strict=True))
    for at in range(len(columns)):
        table.add_column(justify="right" if at in numeric else "left", no_wrap=True)
    # One row of tall cells is laid out several times faster than many rows.
    table.add_row(*(Text("\n".join(map(plain, column))) for column in columns))
    console = Console(width=_ANY_WIDTH, color_system=None)
    for line in console.render_lines(table, pad=False):
        print("".join(segment.text for segment in line).rstrip())


def complain(message: str) -> None:
    print("\n".join(map(plain, message.splitlines())), file=sys.stderr)
