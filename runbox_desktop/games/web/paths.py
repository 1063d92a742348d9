"""The paths of runbox.toml: `FILE:NAME` and what follows it, or an expression in the page."""

import json
import re
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.games.config.game import unknown
from runbox_desktop.games.web.declarations import Declaration, Script
from runbox_desktop.games.web.syntax import SOURCE_ENDINGS

_IN_A_FILE = re.compile(rf"([^:?]+(?:{'|'.join(map(re.escape, SOURCE_ENDINGS))})):(.*)", re.DOTALL | re.IGNORECASE)
_LABEL = r"(?:[\w$]*/)?#?[\w$]+(?:@[1-9]\d{0,5})?"
_NAME_AND_REST = re.compile(rf"({_LABEL})([.\[?].*)?", re.DOTALL)
_AXES = re.compile(rf"{_LABEL}(?:, ?{_LABEL}){{1,2}}")
_BARE = re.compile(r"@(\d{1,9}):(\d{1,9})")

PathTarget = dict[str, str | list[str]]
"""What the page needs to set a path. Its `variables` are hooks: one for a declaration, or one for each axis."""


class GamePath(NamedTuple):
    text: str
    file: str = ""
    """Empty for an expression."""
    labels: tuple[str, ...] = ()
    """The declaration that it starts at, or one for each axis of a point, where 0 stands for none."""
    rest: str = ""
    bare_at: tuple[int, int] | None = None
    """The line and the column of a number that has no name."""

    @classmethod
    def of(cls, text: str) -> "GamePath":
        in_a_file = _IN_A_FILE.fullmatch(text)
        if in_a_file is None:
            return cls(text)
        file, name = in_a_file[1].replace("\\", "/").removeprefix("./"), in_a_file[2].strip()
        if bare := _BARE.fullmatch(name):
            return cls(text, file, bare_at=(int(bare[1]), int(bare[2])))
        if _AXES.fullmatch(name):
            return cls(text, file, tuple(each.strip() for each in name.split(",")))
        if found := _NAME_AND_REST.fullmatch(name):
            return cls(text, file, (found[1],), found[2] or "")
        raise Refusal(f'{excerpt(text)} names nothing in {file}. Write a path such as "{file}:player.speed".')

    @property
    def declared_labels(self) -> list[str]:
        return [each for each in self.labels if each != "0"]

    @property
    def code(self) -> str:
        """The expression that resources/web/tracks.js reads it by."""
        if not self.file:
            return self.text
        parts = ["0" if each == "0" else f"hooked({json.dumps(hook_name(self.file, each))})" for each in self.labels]
        if len(parts) > 1:
            return "{" + ", ".join(f"{axis}: {part}" for axis, part in zip("xyz", parts, strict=False)) + "}"
        return parts[0] + self.rest if parts else "undefined"

    @property
    def target(self) -> PathTarget:
        variables = [] if self.rest else [hook_name(self.file, each) for each in self.labels]
        return {"path": self.text, "code": self.code, "variables": variables}


def hook_name(file: str, label: str) -> str:
    return f"{file}:{label}"


def declaration_at(script: Script, file: str, label: str) -> Declaration:
    found = script.called(label)
    if not found:
        raise unknown("declaration", label, script.labels.values(), file)
    if len(found) > 1:
        lines = some_of([str(each.line) for each in found])
        choices = " or ".join(f"{file}:{script.labels[each]}" for each in found[:3])
        raise Refusal(f"{file} declares {label} more than once, on lines {lines}. Choose one, as in {choices}.")
    return found[0]
