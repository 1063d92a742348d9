"""The files of a browser game."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.loose_json import text_of
from runbox_desktop.games.edits import present_bytes
from runbox_desktop.games.web.declarations import Script, script_of
from runbox_desktop.games.web.syntax import PAGE_ENDINGS, SOURCE_ENDINGS

PACKAGES = "node_modules"
MOST_SCRIPT_BYTES = 4 << 20
_MOST_OWN_BYTES = 400_000
_LIBRARY = re.compile(
    r"(^|/)(node_modules|bower_components|vendors?|third[_-]?party)/|[.-]min\.js$|\.d\.ts$|"
    r"(^|/)(phaser|three|pixi|matter|cannon(-es)?|babylon|howler|jquery|p5|kaboom|kaplay)([.-][\w.]*)?\.m?js$",
    re.IGNORECASE,
)


class WebFiles(NamedTuple):
    """A file is named by its way from the folder, with forward slashes."""

    folder: Path

    def inside(self, name: str) -> Path | None:
        """None if that would be hidden or outside the folder, also by way of a link."""
        parts = PurePosixPath(name).parts
        if name.startswith("/") or any(part.startswith(".") or set(part) & set("\\:\0") for part in parts):
            return None
        path = Path(os.path.realpath(self.folder.joinpath(*parts)))
        return path if path.is_relative_to(os.path.realpath(self.folder)) else None

    def path_of(self, name: str) -> Path:
        path = self.inside(name)
        if path is None or not os.path.isfile(path):
            raise Refusal(f"There is no {name} in {self.folder}. Correct the path in runbox.toml.")
        return path

    def text(self, name: str) -> str:
        data = present_bytes(self.path_of(name))
        if len(data) > MOST_SCRIPT_BYTES:
            raise Refusal(f"{name} is over the limit of {MOST_SCRIPT_BYTES >> 20} MiB. Name a file of the game's own.")
        return text_of(data, name, []) if data else ""

    def script(self, name: str) -> Script:
        return script_of(self.text(name).encode(), ending_of(name))

    def names(self) -> Iterator[str]:
        """All but the hidden ones and the installed packages."""
        for parent, folders, files in os.walk(self.folder):
            folders[:] = sorted(each for each in folders if not each.startswith(".") and each != PACKAGES)
            way = Path(parent).relative_to(self.folder)
            yield from ((way / each).as_posix() for each in sorted(files) if not each.startswith("."))

    def is_own_source(self, name: str) -> bool:
        """A script or a page that the game's makers wrote, and not a library."""
        path = self.inside(name)
        if path is None or ending_of(name) not in SOURCE_ENDINGS or _LIBRARY.search(name):
            return False
        return os.path.isfile(path) and os.path.getsize(path) <= _MOST_OWN_BYTES

    def likely_page(self) -> str | None:
        """An index.html at the top, or else the only page there, or else the index.html that is nearest to it."""
        pages = [name for name in self.names() if ending_of(name) in PAGE_ENDINGS]
        at_the_top = [name for name in pages if "/" not in name]
        if len(at_the_top) == 1:
            return at_the_top[0]
        indexes = [name for name in pages if PurePosixPath(name).name == "index.html"]
        return min(indexes or pages, key=lambda name: name.count("/"), default=None)


def ending_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
