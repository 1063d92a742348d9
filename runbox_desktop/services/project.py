"""Which project is meant, and where its run output is."""

import math
import os
import sys
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.result_reader import APPROVED_NAME, OUTPUT_NAME, RESULT_NAME
from runbox_desktop.recording.project_file import NAME
from runbox_desktop.sources.simulation.places import simulations_folder
from runbox_desktop.verdicts.store import Store

LEDGER_NAME = "runs.jsonl"
_MOST_LOOKED_AT = 2000
_MOST_NEARBY = 40
_SEARCH_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Project:
    folder: Path
    out: Path | None = None
    """Run output that the user said is elsewhere."""

    @classmethod
    def at(cls, root: Path | None, out: Path | None = None, *, or_here: bool = False) -> "Project":
        """`root` is a project or its output folder. Without it, the project is looked for from here upwards."""
        if out is not None:
            out = _real(out)
        if root is None:
            folder = _nearest() or (_real(Path.cwd()) if out or or_here else None)
            if folder is None:
                raise Refusal(
                    f"There is no {OUTPUT_NAME} or {NAME} in {Path.cwd()} or above it. "
                    "Name the project with --root PATH."
                )
        else:
            # The name is looked at before links are followed, as the output is often a link to a larger disk.
            root = Path(os.path.abspath(root.expanduser()))
            folder = _real(root.parent if root.name == OUTPUT_NAME else root)
            if os.path.isfile(folder / LEDGER_NAME) and not os.path.isdir(folder / OUTPUT_NAME):
                folder /= LEDGER_NAME
        project = cls(folder, out)
        if project.is_ledger and os.path.isfile(folder):
            return project
        for path in filter(None, (folder, out)):
            # Verdicts outlive the output, even when the output folder is all the project that there was.
            if not os.path.isdir(path) and (os.path.exists(path) or project.id not in _known()):
                raise Refusal(f"{path} is not a folder or a ledger. Name a project, its run output, or a .jsonl file.")
        return project

    @property
    def is_ledger(self) -> bool:
        """Then `folder` is the ledger itself."""
        return self.folder.suffix.lower() in (".jsonl", ".ndjson")

    @property
    def id(self) -> str:
        return project_id(self.folder)

    @property
    def name(self) -> str:
        return self.folder.name or str(self.folder)

    @property
    def output(self) -> Path:
        """Where runs are, or will be. This looks at the disk."""
        return self.locator()()

    def runs_nearby(self) -> Path | None:
        """For a project without runs: a folder in it that has some, which is most likely what was meant."""
        with suppress(OSError), os.scandir(self.folder) as entries:
            folders = (Path(each.path) for each in entries if _may_hold_runs(each))
            inside = sorted(islice(folders, _MOST_NEARBY))
            return next((each for each in inside if _is_project(each) or _holds_runs(each)), None)
        return None

    def locator(self) -> Callable[[], Path]:
        """`output` for asking again and again. A .harness-out that was once there is waited for when it is deleted."""
        usual, found, asked = self.folder / OUTPUT_NAME, self.out, -math.inf

        def locate() -> Path:
            nonlocal found, asked
            if self.out is None and os.path.isdir(usual):
                found = usual
            elif found is None and time.monotonic() - asked > _SEARCH_SECONDS:
                found, asked = self.folder if _holds_runs(self.folder) else None, time.monotonic()
            return found or usual

        return locate


def project_id(folder: Path) -> str:
    return os.fsencode(os.path.normcase(_real(folder))).decode("utf-8", "backslashreplace")


def _real(path: Path) -> Path:
    real = Path(os.path.realpath(path.expanduser()))
    return as_spelled_on_disk(real) if sys.platform == "darwin" else real


def as_spelled_on_disk(path: Path) -> Path:
    """macOS finds a folder whatever the case or the accents of its name, and realpath keeps what was typed."""
    found = Path(path.anchor)
    for name in path.parts[1:]:
        with suppress(OSError):
            if name not in (names := os.listdir(found)):
                alike = (each for each in names if folded(each) == folded(name))
                name = next((each for each in alike if os.path.samefile(found / each, found / name)), name)
        found /= name
    return found


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def path_of(project: str) -> str:
    """For a message. On Windows a project's id is in lower case."""
    real = os.path.realpath(project)
    return real if os.path.normcase(real) == project else project


def _known() -> set[str]:
    try:
        return set(Store().projects())
    except Refusal:
        return set()


def _is_project(folder: Path) -> bool:
    return any(
        map(os.path.exists, (folder / OUTPUT_NAME, folder / NAME, folder / APPROVED_NAME, simulations_folder(folder)))
    )


def _nearest() -> Path | None:
    here = _real(Path.cwd())
    if os.path.isdir(here / OUTPUT_NAME):
        return here
    known = _known()
    folders = (here, *here.parents)
    return next((each for each in folders if _is_project(each) or project_id(each) in known), None)


def _may_hold_runs(entry: os.DirEntry[str]) -> bool:
    return not entry.name.startswith(".") and entry.name != APPROVED_NAME and entry.is_dir()


def _holds_runs(folder: Path) -> bool:
    level = [str(folder)]
    for depth in range(3):
        below: list[str] = []
        for parent in level:
            with suppress(OSError), os.scandir(parent) as entries:
                visible = (each.path for each in entries if _may_hold_runs(each))
                below += islice(visible, _MOST_LOOKED_AT - len(below))
        if depth and any(os.path.isfile(os.path.join(each, RESULT_NAME)) for each in below):
            return True
        level = below
    return False
