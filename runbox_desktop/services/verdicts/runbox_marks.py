"""The marks that runbox's own gallery keeps in the project."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from runbox_desktop.core import loose_json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem, Unreadable
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import MAX_BYTES
from runbox_desktop.core.timestamps import from_epoch
from runbox_desktop.core.verdicts.verdict import Judged, Mark, MarkVerdict, Verdict, new_verdict
from runbox_desktop.services.projects import settings
from runbox_desktop.services.verdicts.judging import RUNBOX_MARKS_FILE, Judge
from runbox_desktop.sources.runs.folder import cannot_open
from runbox_desktop.system.sharing import read_shared

_CLOCKS_DIFFER = timedelta(minutes=1)


def _is_news(mark: Mark | None, changed_at: datetime | None, earlier: list[MarkVerdict]) -> bool:
    """`changed_at` is the file's time, if this entry is known to have changed in it."""
    if mark and all(each.mark != mark for each in earlier):
        return True
    # The last may have come from another computer's store, and only a change in this file takes it back.
    if not earlier or earlier[-1].mark == mark or changed_at is None:
        return False
    # An old copy of the file does not. A date that has yet to come tells nothing.
    return changed_at > earlier[-1].at - _CLOCKS_DIFFER or earlier[-1].at > datetime.now(UTC)


def import_runbox_marks(judge: Judge, catalog: Catalog) -> Problem | None:
    """Take in each entry of runbox's own verdict file that is new, has changed or has left it."""
    path = judge.project.folder / RUNBOX_MARKS_FILE
    try:
        written = from_epoch(path.stat().st_mtime)
        entries = loose_json.loads_unicode(read_shared(path, MAX_BYTES), RUNBOX_MARKS_FILE)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return cannot_open(RUNBOX_MARKS_FILE, str(path), error)
    except Unreadable as error:
        return Problem(
            RUNBOX_MARKS_FILE, str(path), "verdicts-unreadable", error.cause, "Correct it to have it imported."
        )
    if entries == []:
        entries = {}
    if not isinstance(entries, dict):
        return _not_a_verdict(path, "the content")
    odd = _take_in(judge, catalog, entries, written)
    return _not_a_verdict(path, f"the entry {odd[0]!r}") if odd else None


def _not_a_verdict(path: Path, what: str) -> Problem:
    cause = f"In {RUNBOX_MARKS_FILE}, {what} is not a verdict."
    return Problem(RUNBOX_MARKS_FILE, str(path), "verdicts-unreadable", cause, 'Write {"<key>": "liked"}.')


def _take_in(judge: Judge, catalog: Catalog, entries: dict[str, Any], written: datetime) -> list[str]:
    """Stores a verdict for each entry that is news. Returns the keys of the entries that are not verdicts."""
    seen = None
    with suppress(Refusal):
        seen = settings.load().of(judge.project).runbox_marks
    earlier: dict[str, list[MarkVerdict]] = defaultdict(list)
    for each in reversed(list(judge.read().newest("import"))):
        if each.kind == "mark":
            earlier[each.runs[0].key].append(each)
    new, odd = [], []
    # runbox takes a like back by removing its key.
    for key, mark in (dict.fromkeys(earlier) | entries).items():
        run = catalog.runs.get(key)
        changed_at = written if seen is not None and seen.get(key) != mark else None
        if mark not in ("liked", "rejected", None) or not key.isprintable() or not key:
            odd.append(key)
        elif _is_news(mark, changed_at, earlier[key]) and (mark is None or run is None or run.passed):
            new.append(_verdict_of(key, mark, run, earlier[key]))
    if new:
        judge.store.append(judge.project.id, new)
    now = {key: mark for key, mark in entries.items() if mark and key not in odd}
    now |= {key: mark for key, mark in (seen or {}).items() if key in odd}
    if now != seen:
        with suppress(Refusal):
            settings.change(lambda stored: setattr(stored.own(judge.project), "runbox_marks", now))
    return odd


def _verdict_of(key: str, mark: Mark | None, run: Item | None, earlier: list[MarkVerdict]) -> Verdict:
    # The id is the same wherever the entry is taken in, so that two stores merge without doubles.
    verdict_id = f"gallery:{mark or 'none'}:{key}"
    if repeats := sum(each.mark == mark for each in earlier):
        verdict_id += f":{repeats}"
    if mark is None:
        judged = earlier[-1].runs[0]
    elif run:
        judged = Judged.of(run)
    else:
        judged = Judged(key=key, label=key)
    return new_verdict("mark", id=verdict_id, source="import", runs=(judged,), mark=mark)
