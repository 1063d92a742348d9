"""A change to one of the project's files, which is shown before it is made."""

import difflib
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.loose_json import text_of
from runbox_desktop.games.edited_bytes import edited_bytes
from runbox_desktop.system.rewriting import rewrite_files
from runbox_desktop.system.sharing import patiently, read_shared

MOST_BYTES = 64 << 20


class Edit(NamedTuple):
    path: Path
    before: str
    """Empty for a file that is not there yet."""
    after: str

    @property
    def lines(self) -> list[str]:
        """The lines of a unified diff, without its head."""
        return list(difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), lineterm="", n=1))[2:]

    def after_bytes(self) -> bytes:
        """Exactly what `Edits.make` would write: `after`, with the encoding and the line ends of the file."""
        data = present_bytes(self.path)
        text = text_of(data, self.path.name, []) if data else ""
        if text != self.before:
            raise Refusal(f"{self.path} has changed meanwhile, so nothing was written. Try again.")
        return edited_bytes(self.path, data, self.before, self.after)


class Edits(NamedTuple):
    edits: list[Edit]
    remarks: list[str]

    def make(self) -> None:
        """Makes all of them, or refuses and makes none."""
        rewrite_files({each.path: each.after_bytes() for each in self.edits})


def edits_of(edits: list[Edit], remarks: list[str]) -> Edits:
    """Leaves out the edits that change nothing."""
    return Edits([each for each in edits if each.before != each.after], remarks)


def present_bytes(path: Path) -> bytes:
    """Empty if there is no such file."""
    try:
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not a plain file. Replace it with one.")
        return patiently(lambda: read_shared(path, MOST_BYTES + 1))
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise Refusal(f"{path} can't be read: {error.strerror}. Correct its permissions.") from error
