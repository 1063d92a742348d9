"""A change to one of the project's files, which is shown before it is made."""

import codecs
import difflib
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording import toml_file
from runbox_desktop.recording.project_file import save
from runbox_desktop.system.sharing import read_shared

MOST_BYTES = 64 << 20


class Edit(NamedTuple):
    path: Path
    before: str
    after: str

    @property
    def lines(self) -> list[str]:
        """As a unified diff has them, without its head."""
        return list(difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), lineterm="", n=1))[2:]


class Edits(NamedTuple):
    edits: list[Edit]
    remarks: list[str]

    def make(self) -> None:
        for each in self.edits:
            if (toml_file.read_text(each.path, MOST_BYTES) or "") != each.before:
                raise Refusal(f"{each.path} has changed meanwhile, so nothing was written. Try again.")
        for each in self.edits:
            has_mark = each.before and read_shared(each.path, 3) == codecs.BOM_UTF8
            save(each.path, "\ufeff" * bool(has_mark) + each.after)


def edits_of(edits: list[Edit], remarks: list[str]) -> Edits:
    return Edits([each for each in edits if each.before != each.after], remarks)
