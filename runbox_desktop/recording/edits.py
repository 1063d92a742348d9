"""A change to one of the project's files, which is shown before it is made."""

import difflib
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording import toml_file
from runbox_desktop.recording.project_file import save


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
            if (toml_file.read_text(each.path) or "") != each.before:
                raise Refusal(f"{each.path} has changed meanwhile, so nothing was written. Apply the tuning again.")
        for each in self.edits:
            save(each.path, each.after)


def edits_of(edits: list[Edit], remarks: list[str]) -> Edits:
    return Edits([each for each in edits if each.before != each.after], remarks)
