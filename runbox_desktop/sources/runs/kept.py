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

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timestamps import iso
from runbox_desktop.core.verdicts.standing import Owners, listed_key
from runbox_desktop.sources.runs.copying import copy_run
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.sources.runs.given_name import write_given_name
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in, sweep, write_text
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.sharing import patiently

VERSION = 1
_LABEL = "kept.json"


class KeptLabel(BaseModel, defer_build=True):
    """The contents of kept.json."""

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
            in_output = live.runs.get(run.key)
            owners.setdefault(run.key, _owner_of_key(run, live))
            if suffix := listed_key(owners, run.key, run.digest).removeprefix(run.key):
                added[run.key + suffix] = replace(run, key=run.key + suffix, suffix=suffix)
            elif in_output is None or (run.clip and not in_output.clip):
                added[run.key] = run
        return (live.changed(added) if added else live), owners


def _owner_of_key(copy: Run, live: Catalog) -> str:
    """The digest of the run that is listed under the copy's key. It is empty if that run can't be read."""
    if in_output := live.runs.get(copy.key):
        return in_output.digest
    return "" if copy.key in live.problems else copy.digest


def _copy_in(folder: Path) -> Copy | None:
    """None if it is damaged, or from a newer release."""
    with suppress(OSError, ValueError):
        label = KeptLabel.model_validate_json((folder / _LABEL).read_bytes())
        _, run = look(str(folder), label.key)
        if isinstance(run, Run):
            size = sum(each.stat().st_size for each in folder.iterdir())
            return Copy(replace(run, kept=True), size, label.kept_at)
    return None


def _update_copy(place: Path, new: Path, *, has_clip: bool) -> None:
    """Moves all but result.json from a new copy into the old one. The new clip is in place before the old one goes."""
    names = set(os.listdir(new))
    old_clips = [name for name in os.listdir(place) if has_clip and is_video(name) and name not in names]
    for name in [*(names - {RESULT_NAME, _LABEL}), _LABEL]:
        patiently(partial(os.replace, new / name, place / name))
    for name in old_clips:
        (place / name).unlink()


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class KeptStore:
    """One project's copies."""

    def __init__(self, project: str) -> None:
        self.folder = user_folder("data") / "kept" / _hashed(project)

    def read(self) -> Kept:
        copies, problems = [], []
        for folder in sorted(self.folder.glob("[!.]*/")):
            if copy := _copy_in(folder):
                copies.append(copy)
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
                write_text(new / _LABEL, KeptLabel(key=run.origin, kept_at=datetime.now(UTC)).model_dump_json())
                try:
                    patiently(partial(new.rename, place))
                except OSError:
                    if not place.is_dir():
                        raise
                    _update_copy(place, new, has_clip=bool(run.clip))
            # So that others see a change, also when only a clip was added.
            os.utime(self.folder)
        except OSError as error:
            fix = "It was deleted" if isinstance(error, FileNotFoundError) else f"{error.strerror}. Check {self.folder}"
            raise Refusal(f"The verdict is saved, but “{run.label}” could not be kept. {fix}.") from error

    def rename(self, run: Run, name: str) -> None:
        """Gives the run's copy this name, if it has a copy."""
        place = self._place(run)
        if place.is_dir():
            write_given_name(place, run.digest, name)
            with writing_in(self.folder):
                # So that others see a change.
                os.utime(self.folder)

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
        """Moves or copies another project's kept runs here, as when a project's folder was renamed."""
        forwarding = other.folder.with_suffix(".moved")
        try:
            sources = dict.fromkeys(other.folder.glob("[!.]*/"), move)
            # Copies that an earlier relink moved, perhaps to the wrong project, are copied from where they went.
            earlier = forwarding.read_text("ascii").split() if forwarding.exists() else []
            for name in earlier:
                if (self.folder.parent / name).is_dir():
                    sources[self.folder.parent / name] = False
            if moving := [f"{self.folder.name}/{source.name}" for source, moves in sources.items() if moves]:
                write_text(forwarding, "\n".join(earlier + moving))
            for source, moves in sources.items():
                self.folder.mkdir(parents=True, exist_ok=True)
                target = self.folder / source.name
                if target.exists():
                    continue
                with scratch_in(self.folder) as scratch:
                    ready = source if moves else shutil.copytree(source, scratch)
                    patiently(partial(os.rename, ready, target))
        except OSError as error:
            raise Refusal(
                f"The kept runs could not be relinked: {error}. Free some space, and relink again."
            ) from error

    def _place(self, run: Item) -> Path:
        return self.folder / _hashed(f"{run.origin}\n{run.digest}")
