"""Keeping a copy of every run that is liked or pinned."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import RunFile
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timestamps import from_epoch
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.sources.runs.kept import Copy, Kept, KeptStore


class KeepingOutcome(NamedTuple):
    copied: bool
    refusals: list[Refusal]


class Keeper:
    """It does not try again what it has tried, until the run or its verdict changes. Only one thread may use it."""

    def __init__(self, kept_store: KeptStore) -> None:
        self.kept_store = kept_store
        self._tried: set[object] = set()

    def keep(self, live: Catalog, verdicts: Verdicts, kept: Kept, keys: Iterable[str] | None = None) -> KeepingOutcome:
        """Copies the liked and pinned runs with these keys, or all. One that can't be kept does not stop the rest."""
        copies = {(copy.run.key, copy.run.digest): copy for copy in kept.copies}
        copied = False
        refusals = []
        items = map(live.runs.get, verdicts.judged_keys if keys is None else keys)
        for run in (each for each in items if isinstance(each, Run)):
            for judged, at in verdicts.wanting(Judged.of(run)):
                attempt = run.key, run.digest, run.clip, run.tracks, run.sound, at
                if attempt in self._tried:
                    continue
                self._tried.add(attempt)
                copy = copies.get((run.key, run.digest))
                if _needs_copying(copy, run, judged, at) and not self.kept_store.was_freed_after(run, at):
                    try:
                        self.kept_store.keep(run)
                    except Refusal as refusal:
                        refusals.append(refusal)
                    copied = True
                    break
        return KeepingOutcome(copied, refusals)


def _needs_copying(copy: Copy | None, run: Run, judged: Judged, at: datetime) -> bool:
    if copy is None:
        return True
    old = copy.run.clip
    # Tracks or sound may come after result.json, and a copy from an earlier release has neither.
    lacking = bool((run.tracks and not copy.run.tracks) or (run.sound and not copy.run.sound))
    if run.clip is None:
        return lacking and old is None
    if old is None or (old.size, old.modified) == (run.clip.size, run.clip.modified):
        return old is None or lacking
    # A clip that was kept whole is the one that was judged. Only a verdict on the new one replaces it.
    judged_anew = judged.clip_size == run.clip.size and _came_between(copy, run.clip, at)
    return judged_anew or not _is_whole(old)


def _came_between(copy: Copy, clip: RunFile, verdict_at: datetime) -> bool:
    """The verdict is later than both the copy and the new clip. It knows its clip only by size, so that is no proof."""
    now = datetime.now(UTC)
    try:
        status = os.stat(clip.path)
    except OSError:
        return False
    # A date that has yet to come tells nothing.
    if verdict_at > now:
        return copy.run.clip is not None and copy.run.clip.size != clip.size
    written = (each for each in map(from_epoch, (status.st_mtime, status.st_ctime)) if each <= now)
    return max([copy.kept_at, *written]) < verdict_at


def _is_whole(clip: RunFile) -> bool:
    from runbox_desktop.media.container import BrokenClip
    from runbox_desktop.media.probe import probe

    try:
        probe(clip.path)
    except BrokenClip:
        return False
    return True
