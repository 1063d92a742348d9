"""Reading a TOML file that people write, and changing it so that their comments and order stay."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.loose_json import text_of
from runbox_desktop.system.sharing import patiently, read_shared

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

_MOST_BYTES = 1 << 20


def read_text(path: Path, most_bytes: int = _MOST_BYTES) -> str | None:
    """None if there is no such file."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise Refusal(f"{path} is not a plain file. Replace it with one.")
        data = patiently(lambda: read_shared(path, most_bytes + 1))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}. Correct its permissions.") from error
    if len(data) > most_bytes:
        raise Refusal(f"{path} is over the limit of {most_bytes >> 20} MiB. Shorten it.")
    return text_of(data, path.name, [])


def parse(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text if "\n" in text else text.replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        hint = "Correct it there."
        if "scape" in str(error) or "hex value" in str(error):
            hint = "Write a Windows path with / or between 'single quotes'."
        elif not set("“”‘’").isdisjoint(text):
            hint = 'Correct it there, and use straight "quotes".'
        raise Refusal(f"{path} is not TOML: {error}. {hint}") from error


def edited(text: str, path: Path, edit: Callable[["TOMLDocument"], None]) -> str:
    import tomlkit

    parse(text, path)
    windows = "\r\n" in text
    document = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
    edit(document)
    result = tomlkit.dumps(document)
    parse(result, path)
    return result.replace("\n", "\r\n") if windows else result


def table_at(document: Any, *names: str) -> Any:
    """The table that these names lead to. It is made if it is not there."""
    import tomlkit
    from tomlkit.items import InlineTable

    for depth, name in enumerate(names, 1):
        if name not in document and isinstance(document, InlineTable):
            document[name] = tomlkit.inline_table()
        elif name not in document:
            # A table that only leads to another needs no heading of its own.
            document[name] = tomlkit.table(is_super_table=True if depth < len(names) else None)
        document = document[name]
    return document


def inline(values: dict[str, Any]) -> Any:
    import tomlkit

    table = tomlkit.inline_table()
    table.update(values)
    return table
