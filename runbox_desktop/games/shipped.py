"""Files that runbox puts into a project. Each ends in a checksum, by which a person's edits are known and kept."""

import hashlib
import re
from pathlib import Path

from runbox_desktop.games.config import toml_file
from runbox_desktop.games.edits import Edit, Edits

_COMMENTS = {".gd": "# {}", ".py": "# {}", ".lua": "-- {}", ".md": "<!-- {} -->"}
_MARK = re.compile(r"^.*runbox init wrote this file, .* ([0-9a-f]{12})\b.*\n?\Z", re.MULTILINE)


def _checksum(text: str) -> str:
    """It leaves out white space, as editors and git may change line ends and indents."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]


def shipped(path: Path, text: str) -> Edits:
    """The edit that makes or updates the file. There is none if a person has edited it."""
    before = toml_file.read_text(path) or ""
    mark = _MARK.search(before)
    if before and not (mark and mark[1] == _checksum(before[: mark.start()])):
        return Edits([], [f"{path} has been edited, and is left as it is. To update it, delete it and run init again."])
    if mark and mark[1] == _checksum(text):
        return Edits([], [])
    line = _COMMENTS[path.suffix].format(
        f"runbox init wrote this file, and updates it until you edit it. {_checksum(text)}"
    )
    return Edits([Edit(path, before, f"{text}\n{line}\n")], [])
