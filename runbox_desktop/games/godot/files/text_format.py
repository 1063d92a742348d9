"""Godot's text files: project.godot, scenes and resources. Values stay text, with their place in the file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.config.toml_file import read_text
from runbox_desktop.games.edits import MOST_BYTES
from runbox_desktop.system.files import file_stamp

CACHED_FILES = 2048
_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_TOKEN = re.compile(rf"{_STRING}|;[^\n]*|[][(){{}}\n]")
_TAG = re.compile(r"\s*\[([\w.-]+)")
_ATTRIBUTE = re.compile(rf"(\w+)\s*=\s*({_STRING}|\w+\([^)]*\))")
_ENTRY = re.compile(rf"\s*({_STRING}|[^=\s]+)\s*=\s*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_VECTOR = re.compile(r"(Vector[234]i?|Transform3D)\(([^()]*)\)")
_ARGUMENT = re.compile(r"[^,\s]+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


class Vector(NamedTuple):
    type: str
    parts: tuple[int | float, ...]

    @property
    def is_whole(self) -> bool:
        return self.type[-1] in "iI"

    def with_parts(self, parts: "list[int | float] | tuple[int | float, ...]") -> "Vector":
        return Vector(self.type, tuple(int(each) if self.is_whole else float(each) for each in parts))


Constant = Value | Vector


class Text(NamedTuple):
    """A part of a file."""

    path: Path
    whole: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.whole[self.start : self.end]

    @property
    def line(self) -> int:
        return self.whole.count("\n", 0, self.start) + 1

    @property
    def line_ending(self) -> str:
        return "\r\n" if "\r\n" in self.whole else "\n"

    def at(self, offset: int) -> "Text":
        """The empty part at that offset of the file, where something can be put in."""
        return Text(self.path, self.whole, offset, offset)

    @property
    def arguments(self) -> list["Text"]:
        """The numbers of a vector."""
        found = _VECTOR.fullmatch(self.whole, self.start, self.end)
        if found is None:
            return []
        return [Text(self.path, self.whole, *each.span()) for each in _ARGUMENT.finditer(self.whole, *found.span(2))]


class Section(NamedTuple):
    tag: str
    attributes: dict[str, str]
    entries: dict[str, Text]
    head: Text

    @property
    def key(self) -> tuple[Path, int]:
        return self.head.path, self.head.start

    @property
    def end(self) -> Text:
        """The end of its last line. A line that is added there comes after `script =`, as Godot needs."""
        last = max([self.head, *self.entries.values()], key=lambda each: each.end)
        newline = last.whole.find("\n", last.end)
        end = len(last.whole) if newline < 0 else newline
        return last.at(end - 1 if last.whole[end - 1 : end] == "\r" else end)


def constant_in(text: str) -> Constant | None:
    """The number, flag, string or vector that an entry holds."""
    if text in ("true", "false"):
        return text == "true"
    if _NUMBER.fullmatch(text):
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    if vector := _VECTOR.fullmatch(text):
        parts = _ARGUMENT.findall(vector[2])
        if all(_NUMBER.fullmatch(each) for each in parts):
            return Vector(vector[1], ()).with_parts([float(each) for each in parts])
    if re.fullmatch(f"&?{_STRING}", text):
        return unquoted(text.removeprefix("&"))
    return None


def unquoted(text: str) -> str:
    return unescaped(text[1:-1]) if text.startswith('"') else text


def unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if len(found[1]) > 1:
            return chr(int(found[1][1:], 16))
        return _ESCAPES.get(found[1], found[1])

    return re.sub(r"\\(u[0-9a-fA-F]{4}|.)", character, text)


def text_in(path: Path) -> str:
    """Empty if there is no such file."""
    return _text_in(path, file_stamp(path))


@lru_cache(CACHED_FILES)
def _text_in(path: Path, _stamp: object) -> str:
    return read_text(path, MOST_BYTES) or ""


def sections_in(path: Path) -> list[Section]:
    return _sections_in(path, file_stamp(path))


@lru_cache(CACHED_FILES)
def _sections_in(path: Path, _stamp: object) -> list[Section]:
    whole = text_in(path)
    sections = [Section("", {}, {}, Text(path, whole, 0, 0))]
    for start, end in _statements(whole):
        if tag := _TAG.match(whole, start, end):
            attributes = {name: unquoted(value) for name, value in _ATTRIBUTE.findall(whole, start, end)}
            sections.append(Section(tag[1], attributes, {}, Text(path, whole, start, end)))
        elif entry := _ENTRY.match(whole, start, end):
            length = len(whole[entry.end() : end].rstrip())
            sections[-1].entries[unquoted(entry[1])] = Text(path, whole, entry.end(), entry.end() + length)
    return sections


def _statements(whole: str) -> Iterator[tuple[int, int]]:
    """A statement ends at a comment or the end of a line, outside strings and brackets."""
    start = depth = 0
    for token in _TOKEN.finditer(whole):
        first = whole[token.start()]
        if first in "[({":
            depth += 1
        elif first in "])}":
            depth = max(depth - 1, 0)
        elif first in ";\n" and depth == 0:
            yield start, token.start()
            start = token.end()
    yield start, len(whole)
