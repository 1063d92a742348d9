"""Godot's text files: project.godot, scenes and resources. Values stay text, with their place in the file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.recording.edits import MOST_BYTES
from runbox_desktop.recording.parameter import Value
from runbox_desktop.recording.toml_file import read_text
from runbox_desktop.system.files import file_stamp

STRING = r'"(?:[^"\\]|\\[\s\S])*+"'
_TOKEN = re.compile(rf"{STRING}|;[^\n]*|[][(){{}}\n]")
_ATTRIBUTE = re.compile(rf"(\w+)\s*=\s*({STRING}|\w+\([^)]*\))")
_ENTRY = re.compile(rf"\s*({STRING}|[^=\s]+)\s*=\s*")
_NUMBER = re.compile(r"[-+]?(\d[\d_]*\.?[\d_]*|\.\d+)([eE][-+]?\d+)?[fFdD]?")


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
    def where(self) -> str:
        line = self.whole.count("\n", 0, self.start) + 1
        return f"{self.path}, line {line}"

    def part(self, start: int, end: int) -> "Text":
        return self._replace(start=self.start + start, end=self.start + end)

    @property
    def value(self) -> Value | None:
        """If it is a plain number, flag or string."""
        if (text := self.text) in ("true", "false"):
            return text == "true"
        if _NUMBER.fullmatch(text):
            digits = text.replace("_", "").rstrip("fFdD")
            return int(digits) if digits.lstrip("+-").isdecimal() and text[-1].isdecimal() else float(digits)
        return unquoted(text.removeprefix("&")) if re.fullmatch(f"&?{STRING}", text) else None


class Section(NamedTuple):
    tag: str
    attributes: dict[str, str]
    entries: dict[str, Text]
    head: Text


def unquoted(text: str) -> str:
    escapes = {"n": "\n", "t": "\t"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), text[1:-1]) if text[:1] == '"' else text


def text_in(path: Path) -> str:
    """Empty if there is no such file."""
    return _text_in(path, file_stamp(path))


@lru_cache(256)
def _text_in(path: Path, _stamp: object) -> str:
    return read_text(path, MOST_BYTES) or ""


def sections_in(path: Path) -> list[Section]:
    return _sections_in(path, file_stamp(path))


@lru_cache(256)
def _sections_in(path: Path, _stamp: object) -> list[Section]:
    whole = text_in(path)
    sections = [Section("", {}, {}, Text(path, whole, 0, 0))]
    for start, end in _statements(whole):
        if tag := re.match(r"\s*\[([\w.]+)", whole[start : min(start + 200, end)]):
            attributes = {name: unquoted(value) for name, value in _ATTRIBUTE.findall(whole, start, end)}
            sections.append(Section(tag[1], attributes, {}, Text(path, whole, start, end)))
        elif entry := _ENTRY.match(whole, start, end):
            length = len(whole[entry.end() : end].rstrip())
            sections[-1].entries[unquoted(entry[1])] = Text(path, whole, entry.end(), entry.end() + length)
    return sections


def _statements(whole: str) -> Iterator[tuple[int, int]]:
    """One ends at a comment or the end of a line, outside strings and brackets."""
    start = depth = 0
    for token in _TOKEN.finditer(whole):
        first = whole[token.start()]
        depth = max(depth + (first in "[({") - (first in "])}"), 0)
        if first in ";\n" and not depth:
            yield start, token.start()
            start = token.end()
    yield start, len(whole)
