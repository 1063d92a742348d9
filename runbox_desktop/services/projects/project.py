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
from runbox_desktop.core.runs.result_reader import APPROVED_NAME, OUTPUT_NAME, RESULT_NAME
from runbox_desktop.games.config.project_file import NAME, ProjectFile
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
            folder = _nearest_project()
            if folder is None and (out or or_here):
                folder = _real(Path.cwd())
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
            if not os.path.isdir(path) and (os.path.exists(path) or project.id not in _projects_with_verdicts()):
                raise Refusal(f"{path} is not a folder or a ledger. Name a project, its run output, or a .jsonl file.")
        return project

    @property
    def is_ledger(self) -> bool:
        """Whether the project is a ledger, in which case `folder` is that file."""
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
        """A function that gives `output`, and is cheap to call again and again."""
        return _OutputLocator(self).locate


class _OutputLocator:
    """It remembers where the output was, so a .harness-out that is deleted is waited for."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._found: Path | None = None
        self._searched_at = -math.inf

    def locate(self) -> Path:
        if self._project.out:
            return self._project.out
        usual = self._project.folder / OUTPUT_NAME
        if os.path.isdir(usual):
            self._found = usual
        elif self._found is None and time.monotonic() - self._searched_at > _SEARCH_SECONDS:
            if _is_bare_output(self._project.folder):
                self._found = self._project.folder
            self._searched_at = time.monotonic()
        return self._found or usual


def _is_bare_output(folder: Path) -> bool:
    """Whether the folder is itself run output, and not a game's source that happens to have a result.json in it.

    Bare output gets a runbox.toml when a measure is saved. One that says more of a game lies beside that game.
    """
    if not _holds_runs(folder):
        return False
    return all(fields.keys() <= {"measures"} for fields in ProjectFile(folder).games.values())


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
            names = os.listdir(found)
            if name not in names:
                alike = (each for each in names if folded(each) == folded(name))
                name = next((each for each in alike if os.path.samefile(found / each, found / name)), name)
        found /= name
    return found


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def path_of(project: str) -> str:
    """The path to show for a project's id, which on Windows is in lower case."""
    real = os.path.realpath(project)
    return real if os.path.normcase(real) == project else project


def _projects_with_verdicts() -> set[str]:
    try:
        return set(Store().projects())
    except Refusal:
        return set()


def _is_project(folder: Path) -> bool:
    return any(
        map(os.path.exists, (folder / OUTPUT_NAME, folder / NAME, folder / APPROVED_NAME, simulations_folder(folder)))
    )


def _nearest_project() -> Path | None:
    here = _real(Path.cwd())
    if os.path.isdir(here / OUTPUT_NAME):
        return here
    known = _projects_with_verdicts()
    folders = (here, *here.parents)
    return next((each for each in folders if _is_project(each) or project_id(each) in known), None)


def _may_hold_runs(entry: os.DirEntry[str]) -> bool:
    return not entry.name.startswith(".") and entry.name != APPROVED_NAME and entry.is_dir()


def _holds_runs(folder: Path) -> bool:
    """Whether there is a result.json two or three folders down."""
    level = [str(folder)]
    for depth in range(3):
        below: list[str] = []
        for parent in level:
            with suppress(OSError), os.scandir(parent) as entries:
                visible = (each.path for each in entries if _may_hold_runs(each))
                below += islice(visible, _MOST_LOOKED_AT - len(below))
        if depth > 0 and any(os.path.isfile(os.path.join(each, RESULT_NAME)) for each in below):
            return True
        level = below
    return False
