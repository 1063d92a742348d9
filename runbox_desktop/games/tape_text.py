"""Writing an edited tape into the text of its file, so that the comments and the layout stay."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.tape import Hold, Tape

_MOST_ON_A_LINE = 8
_MOST_MATCHED = 50
"""Among more changed holds than this, it is not worked out which has become which."""


def tape_in_text(text: str, path: Path) -> Tape:
    return Tape.of(toml_file.parse(text, path), path)


def text_with(tape: Tape, text: str, path: Path) -> str:
    """`text` is what the file holds. Its `window` and `[start]`, which no edit changes, are left as they are."""
    old = tape_in_text(text, path)
    result = toml_file.edited(text, path, partial(_write, old, tape))
    read = tape_in_text(result, path)
    if (read.mark, read.goal) != (tape._replace(window=old.window, start=old.start).mark, tape.goal):
        raise Refusal(f"{path} is laid out in a way that can't be edited here. Put its inputs under one [hold].")
    return result


def _write(old: Tape, new: Tape, document: Any) -> None:
    if new.ticks != old.ticks:
        document["ticks"] = new.ticks
    if new.first_tick != old.first_tick:
        document["from"] = new.first_tick
    for name in {**old.holds, **new.holds}:
        holds = new.holds.get(name, [])
        if holds != old.holds.get(name, []):
            _write_holds(toml_file.table_at(document, "hold"), name, holds)
    for key, before, after in (("at", old.pointer_at, new.pointer_at), ("by", old.pointer_by, new.pointer_by)):
        if list(before) != list(after):
            _write_moves(toml_file.table_at(document, "pointer"), key, [list(each) for each in after])
    if new.goal != old.goal:
        _write_goal(document, old.goal or Goal(), new.goal)


def _write_holds(table: Any, name: str, holds: Sequence[Hold]) -> None:
    """A hold that has moved takes the place of the nearest that is gone, and so keeps its comment."""
    items = table.get(name)
    if not items or not isinstance(items[0], list):
        table[name] = _array([_as_written(each) for each in holds])
        return
    written = [Hold(*each) for each in items.unwrap()]
    # They are counted, as a wheel may take several steps on one tick.
    missing, gone = Counter(holds), []
    for at, hold in enumerate(written):
        if missing[hold]:
            missing[hold] -= 1
        else:
            gone.append(at)
    added = list(missing.elements())
    if max(len(gone), len(added)) <= _MOST_MATCHED:
        pairs = sorted((abs(written[at].first - hold.first), at, hold) for at in gone for hold in added)
        for _, at, hold in pairs:
            if at in gone and hold in added:
                items[at] = _as_written(hold)
                written[at] = hold
                gone.remove(at)
                added.remove(hold)
    for at in reversed(gone):
        del items[at], written[at]
    for hold in added:
        at = next((at for at, each in enumerate(written) if each > hold), len(written))
        items.insert(at, _as_written(hold))
        written.insert(at, hold)
    _mend_commas(table, name)


def _write_moves(table: Any, key: str, moves: list[list[float]]) -> None:
    """A taped list may have thousands, and is quicker to write anew."""
    if key in table and "#" in table[key].as_string():
        _edit_in_place(table, key, moves)
    else:
        table[key] = _array(moves)


def _edit_in_place(table: Any, key: str, wanted: Sequence[object]) -> None:
    """An item that stays, or is replaced by another, keeps its comment."""
    items = table[key]
    old, new = ([tuple(each) if isinstance(each, list) else each for each in own] for own in (items.unwrap(), wanted))
    for change, begin, end, new_begin, new_end in reversed(SequenceMatcher(None, old, new).get_opcodes()):
        if change == "equal":
            continue
        added = wanted[new_begin:new_end]
        for at in reversed(range(begin + len(added), end)):
            del items[at]
        for at, item in enumerate(added, begin):
            if at < end:
                items[at] = item
            else:
                items.insert(at, item)
    _mend_commas(table, key)


def _mend_commas(table: Any, key: str) -> None:
    """tomlkit forgets one when it adds an item below a line of comment. That list is then written anew."""
    try:
        tomllib.loads(f"items = {table[key].as_string()}")
    except tomllib.TOMLDecodeError:
        table[key] = _array(table[key].unwrap())


def _as_written(hold: Hold) -> list[float]:
    return [hold.first, hold.release] if hold.strength == 1 else list(hold)


def _array(items: list[Any]) -> Any:
    import tomlkit

    array = tomlkit.array()
    array.extend(items)
    return array.multiline(len(items) > _MOST_ON_A_LINE)


def _write_goal(document: Any, old: Goal, new: Goal | None) -> None:
    if new is None:
        _remove_goal(document)
        return
    table = toml_file.table_at(document, "goal")
    for key, before, after in zip(Goal._fields, old, new, strict=True):
        if after == before:
            continue
        if not after:
            del table[key]
        elif not isinstance(after, tuple):
            table[key] = after
        elif isinstance(table.get(key), list):
            _edit_in_place(table, key, after)
        else:
            table[key] = list(after)


def _remove_goal(document: Any) -> None:
    """A table that has a line of comment is only emptied, as that line may be about the table below it."""
    from tomlkit.items import Comment, Table

    table = document["goal"]
    if isinstance(table, Table) and any(isinstance(item, Comment) for _, item in table.value.body):
        for key in list(table):
            del table[key]
    else:
        del document["goal"]
