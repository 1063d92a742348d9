"""Keeping a copy of every run that is liked or pinned."""

from datetime import datetime

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.run import ClipFile, Run
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.runs.kept import Kept, Shelf


def unkept(live: Catalog, verdicts: Verdicts, kept: Kept) -> list[tuple[Run, datetime]]:
    """The runs that may need copying, each with when it was last asked for. This does not touch the disk."""
    copies = {(copy.run.key, copy.run.digest): copy.run for copy in kept.copies}
    found = []
    for judged, at in verdicts.worth_keeping:
        run = live.runs.get(judged.key)
        if run and not run.detail and judged.digest in (None, run.digest):
            copy = copies.get((run.key, run.digest))
            if copy is None or (run.clip and (copy.clip is None or copy.clip.size != run.clip.size)):
                found.append((run, at))
    return found


def keep_all(shelf: Shelf, live: Catalog, verdicts: Verdicts) -> list[Refusal]:
    """Returns what went wrong. One run that can't be kept does not stop the others."""
    kept, refusals = shelf.read(), []
    for run, at in unkept(live, verdicts, kept):
        copy = kept.copy_of(run)
        # A clip that was kept whole is the one that was judged, and another never replaces it.
        if not shelf.was_freed_after(run, at) and not (copy and copy.run.clip and _is_whole(copy.run.clip)):
            try:
                shelf.keep(run)
            except Refusal as refusal:
                refusals.append(refusal)
    return refusals


def _is_whole(clip: ClipFile) -> bool:
    from runbox_desktop.media.container import BrokenClip
    from runbox_desktop.media.probe import probe

    try:
        probe(clip.path)
    except BrokenClip:
        return False
    return True
