"""The marks that runbox's own gallery keeps in the project."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from runbox_desktop.core import loose_json
from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.findings import Problem, Unreadable
from runbox_desktop.core.timestamps import from_epoch
from runbox_desktop.core.verdict import Judged, Mark, Verdict
from runbox_desktop.services.judging import RUNBOX_MARKS_FILE, Judge

# A file's time lags the clock by up to this much.
_FILE_CLOCK = timedelta(milliseconds=20)


def _is_news(mark: Mark | None, written: datetime, earlier: list[Verdict]) -> bool:
    if mark and all(each.mark != mark for each in earlier):
        return True
    if not earlier or earlier[-1].mark == mark:
        return False
    # The last may have come from another computer's store, and a file that is older than that does not take it back.
    # A date that has yet to come tells nothing.
    return written > earlier[-1].at - _FILE_CLOCK or earlier[-1].at > datetime.now(UTC)


def import_runbox_marks(judge: Judge, catalog: Catalog) -> Problem | None:
    """Take in each entry of runbox's own verdict file that is new, has changed or has left it."""
    path = judge.project.folder / RUNBOX_MARKS_FILE
    try:
        written = from_epoch(path.stat().st_mtime)
        entries = loose_json.loads_unicode(path.read_bytes(), RUNBOX_MARKS_FILE)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Problem(
            RUNBOX_MARKS_FILE, str(path), "path-unreadable", f"{error.strerror}.", "Correct its permissions."
        )
    except Unreadable as error:
        return Problem(
            RUNBOX_MARKS_FILE, str(path), "verdicts-unreadable", error.cause, "Correct it to have it imported."
        )
    new, odd = [], []
    earlier: dict[str, list[Verdict]] = defaultdict(list)
    for each in reversed(list(judge.read().newest("import"))):
        earlier[each.runs[0].key].append(each)
    entries = {} if entries == [] else entries
    # runbox takes a like back by removing its key.
    for key, mark in (dict.fromkeys(earlier) | entries).items() if isinstance(entries, dict) else ():
        run = catalog.runs.get(key)
        if mark not in ("liked", "rejected", None) or not key.isprintable() or not key:
            odd.append(key)
        elif _is_news(mark, written, earlier[key]) and (mark is None or run is None or run.passed):
            # The same wherever it is taken in, so that two stores merge without doubles.
            again = sum(each.mark == mark for each in earlier[key])
            identity = f"gallery:{mark or 'none'}:{key}" + (f":{again}" if again else "")
            judged = Judged.of(run) if run else Judged(key=key, label=key)
            judged = judged if mark else earlier[key][-1].runs[0]
            new.append(Verdict.new(id=identity, source="import", kind="mark", runs=(judged,), mark=mark))
    if new:
        judge.store.append(judge.project.id, new)
    if odd or not isinstance(entries, dict):
        cause = f"In {RUNBOX_MARKS_FILE}, {f'the entry {odd[0]!r}' if odd else 'the content'} is not a verdict."
        return Problem(RUNBOX_MARKS_FILE, str(path), "verdicts-unreadable", cause, 'Write {"<key>": "liked"}.')
    return None
