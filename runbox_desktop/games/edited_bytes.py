"""Turning a file's edited text into bytes, so that whatever was not edited keeps the bytes that it had."""

import codecs
import difflib
import json
import re
from collections import defaultdict
from pathlib import Path

from runbox_desktop.core.errors import Refusal

# UTF-32's marks come first, as one of them begins like UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def edited_bytes(path: Path, data: bytes, before: str, after: str) -> bytes:
    """`data` is what the file holds, and `before` is the text that it was read as."""
    after = _with_line_ends_of(before, after)
    mark, encoding = _mark_and_encoding(data)
    if is_unicode(data):
        return mark + after.encode(encoding, "backslashreplace")
    return mark + _in_unknown_encoding(path, data.removeprefix(mark), before, after)


def is_unicode(data: bytes) -> bool:
    try:
        data.decode(_mark_and_encoding(data)[1])
    except UnicodeDecodeError:
        return False
    return True


def line_end_of(text: str) -> str:
    """The first one in the text."""
    found = _LINE_END.search(text)
    return found[0] if found else "\n"


def _mark_and_encoding(data: bytes) -> tuple[bytes, str]:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return mark, encoding
    return b"", json.detect_encoding(data)


def _with_line_ends_of(before: str, after: str) -> str:
    """A line keeps its end even when it is changed. A new line gets the end of the file's first line."""
    old_ends, new_ends = _LINE_END.findall(before), _LINE_END.findall(after)
    if not old_ends or old_ends == new_ends:
        return after
    new_lines = _LINE_END.split(after)
    ends = [old_ends[0]] * len(new_ends)
    if len(set(old_ends)) > 1:
        matcher = difflib.SequenceMatcher(None, _LINE_END.split(before), new_lines)
        for _, old_start, old_stop, new_start, new_stop in matcher.get_opcodes():
            # The last line of either text has no end.
            places = range(new_start, min(new_stop, len(ends)))
            for at, end in zip(places, old_ends[old_start:old_stop], strict=False):
                ends[at] = end
    return "".join(line + end for line, end in zip(new_lines, [*ends, ""], strict=True))


def _in_unknown_encoding(path: Path, data: bytes, before: str, after: str) -> bytes:
    """Only ASCII is sure to have been read right. Each stretch of other letters gets back the bytes it came from."""
    unsure = Refusal(f"{path} is not Unicode, so its letters can't be written for sure. Save it as UTF-8.")
    spellings = _bytes_of_stretches(data, before)
    if spellings is None:
        raise unsure
    old_stretches, new_stretches = _NOT_ASCII.findall(before), _NOT_ASCII.findall(after)
    if new_stretches != old_stretches:
        known: dict[str, set[bytes]] = defaultdict(set)
        for stretch, spelling in zip(old_stretches, spellings, strict=True):
            known[stretch].add(spelling)
        if any(len(known[stretch]) != 1 for stretch in new_stretches):
            raise unsure
        spellings = [min(known[stretch]) for stretch in new_stretches]
    ascii_parts = _NOT_ASCII.split(after)
    return b"".join(part.encode() + spelling for part, spelling in zip(ascii_parts, [*spellings, b""], strict=True))


def _bytes_of_stretches(data: bytes, text: str) -> list[bytes] | None:
    """The bytes between the ASCII parts of the text. None if those parts are not in the data."""
    first, *parts = (part.encode() for part in _NOT_ASCII.split(text))
    found, start = [], len(first)
    for stretch, part in zip(_NOT_ASCII.findall(text), parts, strict=True):
        # A letter takes one byte at least. Only the last part can be empty.
        stop = data.find(part, start + len(stretch)) if part else len(data)
        if stop < 0:
            return None
        found.append(data[start:stop])
        start = stop + len(part)
    return found if data.startswith(first) and start == len(data) else None
