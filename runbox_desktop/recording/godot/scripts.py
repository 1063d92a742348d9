"""What a GDScript or C# file declares. It is read as text, and never run."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from runbox_desktop.recording.godot.text_format import STRING, Text, text_in

_GDSCRIPT = re.compile(
    rf"^(?P<marks>(?:@\w+(?:\([^\n]*?\))?\s+)*)(?P<word>const|var)[ \t]+(?P<name>\w+)[ \t]*(?::[ \t]*(?P<type>[\w.]+)?"
    rf"[ \t]*)?(?:=[ \t]*(?P<value>(?:{STRING}|[^#:;\r\n])*))?",
    re.MULTILINE,
)
_C_SHARP = re.compile(
    r"^[ \t]*(?P<marks>(?:\[[^\n]*?\]\s*)*)(?:public|private|protected|internal)[ \t]+(?P<word>const[ \t]+)?"
    rf"(?P<type>\w+)[ \t]+(?P<name>\w+)\s*(?:\{{\s*get;[\w\s]*set;\s*\}}\s*)?"
    rf"(?:=(?!>)\s*(?P<value>(?:{STRING}|[^;\n])*))?;",
    re.MULTILINE,
)
_SIGNAL = re.compile(r"^(?:@\w+\(.*?\)\s+)?signal[ \t]+(\w+)|\bdelegate[ \t]+void[ \t]+(\w+)EventHandler", re.MULTILINE)
_BASE = re.compile(rf"^(?:class_name[ \t]+\w+[ \t]+)?extends[ \t]+({STRING}|\w+)|\bclass \w+\s*:\s*(\w+)", re.MULTILINE)


class Member(NamedTuple):
    name: str
    kind: Literal["const", "export", "var"]
    type: str
    keyword: Text
    value: Text | None
    marks: str

    @property
    def is_c_sharp(self) -> bool:
        return self.keyword.path.suffix == ".cs"

    @property
    def as_variable(self) -> str:
        """What its `const` is to be replaced by."""
        return "[Export] and no const" if self.is_c_sharp else "@export var"


class Script:
    def __init__(self, path: Path) -> None:
        self.path, self._whole = path, text_in(path)
        self.members = {each["name"]: self._member(each) for each in self._declarations()}
        self.signals = ["".join(each) for each in _SIGNAL.findall(self._whole)]
        self.base = "".join(next(iter(_BASE.findall(self._whole)), ()))
        """A class's name, or a path in quotes."""

    def _declarations(self) -> list[re.Match[str]]:
        return list((_C_SHARP if self.path.suffix == ".cs" else _GDSCRIPT).finditer(self._whole))

    def _text(self, start: int, end: int) -> Text:
        return Text(self.path, self._whole, start, end)

    def _member(self, found: re.Match[str]) -> Member:
        start, written = found.start("value"), (found["value"] or "").rstrip()
        is_const, is_exported = "const" in (found["word"] or ""), "export" in found["marks"].lower()
        return Member(
            found["name"],
            "const" if is_const else "export" if is_exported else "var",
            found["type"] or "",
            self._text(*found.span("word" if found["word"] else "type")),
            self._text(start, start + len(written)) if written else None,
            found["marks"],
        )

    def assignment_to(self, name: str) -> Text | None:
        """A line that sets it outright, other than its declaration and its setter."""
        pattern = rf"^[ \t]+(?:self\.|this\.)?{re.escape(name)}[ \t]*=(?!=)"
        for found in re.finditer(pattern, self._whole, re.MULTILINE):
            above = re.findall(r"^[^\s#].*", self._whole[: found.start()], re.MULTILINE)
            if not (above and re.search(rf"\bvar {re.escape(name)}\b", above[-1])):
                return self._text(*found.span())
        return None

    def why_it_must_be_const(self, name: str) -> str | None:
        word = rf"\b{re.escape(name)}\b"
        for other in self.members.values():
            if other.name != name and other.value and re.search(word, other.value.text):
                return f"{other.name} is worked out from it. Make both variables, and work it out in _ready."
        if re.search(rf"^[ \t]*(static func|class) |^[ \t]*(enum|@export_range).*{word}", self._whole, re.MULTILINE):
            return "The script may need it as a const. Change it to @export var yourself."
        return None
