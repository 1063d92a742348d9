"""A JSON file from which a game reads its values. An edit replaces the text of a value, and leaves all else."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.parameter import Parameter, Tuning, Value
from runbox_desktop.games.edited_bytes import is_unicode, line_end_of
from runbox_desktop.games.edits import MOST_BYTES, Edit, present_bytes
from runbox_desktop.system.documents import read_object

# A string, a bracket, or a bare word such as 1.5, true or NaN. Commas and colons are passed over.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s"{}\[\],:]+')


class _Member(NamedTuple):
    """Where a key of the outermost object, and its value, are in the text."""

    name: str
    key_start: int
    key_end: int
    value_start: int
    value_end: int


def values_in(path: Path, parameters: Mapping[str, Parameter]) -> Tuning:
    """Those parameters that the file gives a value."""
    stored = _stored(path)
    values: Tuning = {}
    for name, parameter in parameters.items():
        if stored.get(name) is not None:
            values[name] = parameter.value_of(f"In {path}, {name}", stored[name])
        elif name in stored:
            _refuse_unless_null(path, name)
    return values


def edit_for(path: Path, tuning: Tuning) -> Edit:
    stored = _stored(path)
    before = _text(path)
    wanted = {name: _written_like(stored.get(name), value) for name, value in tuning.items()}
    changed = {name: value for name, value in wanted.items() if not same(stored.get(name), value)}
    if not changed:
        return Edit(path, before, before)
    if not before:
        return Edit(path, before, json.dumps(changed, ensure_ascii=False, indent=2) + "\n")
    # An escape such as \u00e9 means the same in every encoding.
    spell = json.JSONEncoder(ensure_ascii=not is_unicode(present_bytes(path))).encode
    after = before
    # From the end, so that the places of the earlier members stay right. A repeated key is changed each time.
    for member in reversed(_members(before)):
        if member.name in changed:
            after = after[: member.value_start] + spell(changed[member.name]) + after[member.value_end :]
    for name, value in changed.items():
        if name not in stored:
            after = _with_member(after, spell(name), spell(value))
    return Edit(path, before, after)


def _written_like(old: Any, value: Value) -> Value:
    """It keeps its type: 900 replaces 1000.0 as 900.0, and "1000" as "900". True replaces 0 as 1."""
    if type(old) is int and not isinstance(value, str) and abs(value) < 2**53 and value == int(value):
        return int(value)
    if isinstance(value, bool | str):
        return value
    if isinstance(old, float) and abs(value) < 2**53:
        return float(value)
    if isinstance(old, str):
        with suppress(ValueError):
            return old if float(old) == value else str(value)
    return value


def _stored(path: Path) -> dict[str, Any]:
    if not os.path.exists(path):
        return {}
    if os.path.isfile(path) and not is_unicode(present_bytes(path)):
        # In Shift-JIS and its kin, the second byte of a letter can look like a backslash.
        return read_object(path, "It is not Unicode, which may be the cause: save it as UTF-8.")
    return read_object(path, "Write a JSON object there, or remove it.")


def _text(path: Path) -> str:
    return toml_file.read_text(path, MOST_BYTES) or ""


def _refuse_unless_null(path: Path, name: str) -> None:
    """NaN and the infinities are read as null too, but the game would not take its default for them."""
    text = _text(path)
    written = {each.name: text[each.value_start : each.value_end] for each in _members(text)}.get(name, "null")
    if written != "null":
        raise Refusal(f"In {path}, {name} is {written[:40]}, which can't be tuned. Write a finite number there.")


def _members(text: str) -> list[_Member]:
    """The text must be one that `_stored` has accepted."""
    spans: list[tuple[int, int]] = []
    depth = start = 0
    for token in _TOKEN.finditer(text):
        if depth == 1:
            start = token.start()
        if token[0] in ("{", "["):
            depth += 1
            continue
        if token[0] in ("}", "]"):
            depth -= 1
        if depth == 1:
            spans.append((start, token.end()))
    keys, values = spans[::2], spans[1::2]
    return [
        _Member(json.loads(text[key[0] : key[1]], strict=False), *key, *value)
        for key, value in zip(keys, values, strict=False)
    ]


def _with_member(text: str, key: str, value: str) -> str:
    """Adds a member after the last one, spaced as that one is."""
    members = _members(text)
    if not members:
        inside = text.index("{") + 1
        is_spread = "\n" in text[inside : text.rindex("}")]
        indent = f"{line_end_of(text)}  " if is_spread else ""
        return f"{text[:inside]}{indent}{key}: {value}{text[inside:]}"
    last = members[-1]
    space = text[len(text[: last.key_start].rstrip()) : last.key_start]
    colon = text[last.key_end : last.value_start]
    if len(members) == 1 and not space and colon.endswith(" "):
        space = " "
    return f"{text[: last.value_end]},{space}{key}{colon}{value}{text[last.value_end :]}"
