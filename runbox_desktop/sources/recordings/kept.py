"""Copies of runs in the user's data folder, which outlive the run output. Only the user frees them."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime, BaseModel, Field

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.item import Item
from runbox_desktop.core.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.run import Run
from runbox_desktop.core.standing import Owners, listed_key
from runbox_desktop.core.timestamps import iso
from runbox_desktop.sources.recordings.copying import copy_run
from runbox_desktop.sources.recordings.folder import look
from runbox_desktop.system.files import scratch_in, sweep, write_text
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.sharing import patiently

VERSION = 1
_LABEL = "kept.json"


class Label(BaseModel, defer_build=True):
    """kept.json"""

    version: int = Field(VERSION, le=VERSION)
    key: str
    kept_at: AwareDatetime


class Copy(NamedTuple):
    run: Run
    size: int
    kept_at: datetime


class Kept(NamedTuple):
    copies: tuple[Copy, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def size(self) -> int:
        return sum(copy.size for copy in self.copies)

    def copy_of(self, run: Item) -> Copy | None:
        return next((each for each in self.copies if (each.run.key, each.run.digest) == (run.origin, run.digest)), None)

    def among(self, live: Catalog) -> tuple[Catalog, Owners]:
        """The catalog with each copy whose run is no longer there. One whose key is taken gets another."""
        added: dict[str, Run | Problem] = {problem.key: problem for problem in self.problems}
        owners: dict[str, str] = {}
        for run, _, _ in sorted(self.copies, key=lambda each: each.kept_at, reverse=True):
            there = live.runs.get(run.key)
            owners.setdefault(run.key, there.digest if there else "" if run.key in live.problems else run.digest)
            if suffix := listed_key(owners, run.key, run.digest).removeprefix(run.key):
                added[run.key + suffix] = replace(run, key=run.key + suffix, suffix=suffix)
            elif there is None or (run.clip and not there.clip):
                added[run.key] = run
        return (live.changed(added) if added else live), owners


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class KeptStore:
    """One project's copies."""

    def __init__(self, project: str) -> None:
        self.folder = user_folder("data") / "kept" / _hashed(project)

    def read(self) -> Kept:
        copies, problems = [], []
        for folder in sorted(self.folder.glob("[!.]*/")):
            item: Run | Problem | None = None
            with suppress(OSError, ValueError):
                label = Label.model_validate_json((folder / _LABEL).read_bytes())
                item = look(str(folder), label.key)[1]
                if isinstance(item, Run):
                    size = sum(each.stat().st_size for each in folder.iterdir())
                    copies.append(Copy(replace(item, kept=True), size, label.kept_at))
                    continue
            cause = "A kept run can't be read: it is damaged, or from a newer release."
            problems.append(
                Problem(f"kept:{folder.name}", str(folder), "kept-unreadable", cause, "Upgrade, or delete it.")
            )
        return Kept(tuple(copies), tuple(problems))

    def was_freed_after(self, run: Run, moment: datetime) -> bool:
        try:
            return datetime.fromisoformat(self._place(run).with_suffix(".freed").read_text("ascii")) >= moment
        except (OSError, ValueError):
            return False

    def keep(self, run: Run) -> None:
        """Copy the run, or only what lies beside result.json when that is here already."""
        place = self._place(run)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            sweep(self.folder, ours=True)
            with scratch_in(self.folder) as new:
                if not copy_run(run, new):
                    raise Refusal(f"“{run.label}” is not kept: it changed while it was copied.")
                write_text(new / _LABEL, Label(key=run.origin, kept_at=datetime.now(UTC)).model_dump_json())
                try:
                    patiently(partial(new.rename, place))
                except OSError:
                    if not place.is_dir():
                        raise
                    # The new clip is in place before the old one goes.
                    old = set(filter(is_video, os.listdir(place))) - set(os.listdir(new)) if run.clip else set()
                    for name in sorted(set(os.listdir(new)) - {RESULT_NAME}, key=lambda name: name == _LABEL):
                        patiently(partial(os.replace, new / name, place / name))
                    for name in old:
                        (place / name).unlink()
            # So that others see a change, also when only a clip was added.
            os.utime(self.folder)
        except OSError as error:
            fix = "It was deleted" if isinstance(error, FileNotFoundError) else f"{error.strerror}. Check {self.folder}"
            raise Refusal(f"The verdict is saved, but “{run.label}” could not be kept. {fix}.") from error

    def free(self, runs: Iterable[Item], last_verdict: datetime | None) -> None:
        # After a wrong clock, the like that asked for a copy may be dated later than now.
        moment = iso(max(filter(None, (datetime.now(UTC), last_verdict))).astimezone(UTC))
        try:
            for place in map(self._place, runs):
                # So that a run that is still liked is not copied again at once.
                write_text(place.with_suffix(".freed"), moment)
                with scratch_in(self.folder) as scratch, suppress(FileNotFoundError):
                    patiently(partial(place.rename, scratch))
        except OSError as error:
            raise Refusal(f"A kept run could not be freed: {error.strerror}. Check {self.folder}.") from error

    def take_over(self, other: "KeptStore", *, move: bool) -> None:
        forwarding = other.folder.with_suffix(".moved")
        try:
            sources = dict.fromkeys(other.folder.glob("[!.]*/"), move)
            # Copies that an earlier relink moved, perhaps to the wrong project, are copied from where they went.
            earlier = forwarding.read_text("ascii").split() if forwarding.exists() else []
            sources |= {path: False for name in earlier if (path := self.folder.parent / name).is_dir()}
            if moving := [f"{self.folder.name}/{source.name}" for source, moves in sources.items() if moves]:
                write_text(forwarding, "\n".join(earlier + moving))
            for source, moves in sources.items():
                self.folder.mkdir(parents=True, exist_ok=True)
                if (target := self.folder / source.name).exists():
                    continue
                with scratch_in(self.folder) as scratch:
                    patiently(partial(os.rename, source if moves else shutil.copytree(source, scratch), target))
        except OSError as error:
            raise Refusal(
                f"The kept runs could not be relinked: {error}. Free some space, and relink again."
            ) from error

    def _place(self, run: Item) -> Path:
        return self.folder / _hashed(f"{run.origin}\n{run.digest}")
