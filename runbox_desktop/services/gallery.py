"""The marks that runbox's own gallery keeps in the project."""

from collections import defaultdict
from datetime import datetime

from runbox_desktop.core import loose_json
from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.findings import Problem, Unreadable
from runbox_desktop.core.moments import from_epoch
from runbox_desktop.core.verdict import Judged, Mark, Verdict
from runbox_desktop.services.judging import GALLERY_FILE, Judge


def _is_news(mark: Mark, written: datetime, earlier: list[Verdict]) -> bool:
    if all(each.mark != mark for each in earlier):
        return True
    # The last may have come from another computer's store, and a file that is older than that does not take it back.
    return earlier[-1].mark != mark and written > earlier[-1].at


def import_gallery(judge: Judge, catalog: Catalog) -> Problem | None:
    """Take in each entry of runbox's own verdict file that is new or has changed."""
    path = judge.project.folder / GALLERY_FILE
    try:
        written = from_epoch(path.stat().st_mtime)
        entries = loose_json.loads(loose_json.decode(path.read_bytes(), GALLERY_FILE, []), GALLERY_FILE, [])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Problem(GALLERY_FILE, str(path), "path-unreadable", f"{error.strerror}.", "Correct its permissions.")
    except Unreadable as error:
        return Problem(GALLERY_FILE, str(path), "verdicts-unreadable", error.cause, "Correct it to have it imported.")
    new, odd = [], []
    earlier: dict[str, list[Verdict]] = defaultdict(list)
    for each in judge.read().log:
        if each.source == "import":
            earlier[each.runs[0].key].append(each)
    for key, mark in entries.items() if isinstance(entries, dict) else ():
        run = catalog.runs.get(key)
        if mark not in ("liked", "rejected", None) or not key.isprintable() or not key:
            odd.append(key)
        elif mark and _is_news(mark, written, earlier[key]) and (run is None or run.passed):
            # The same wherever it is taken in, so that two stores merge without doubles.
            again = sum(each.mark == mark for each in earlier[key])
            identity = f"gallery:{mark}:{key}" + (f":{again}" if again else "")
            judged = Judged.of(run) if run else Judged(key=key, label=key)
            new.append(Verdict(id=identity, source="import", kind="mark", runs=(judged,), mark=mark))
    if new:
        judge.store.append(judge.project.id, new)
    if odd or not (isinstance(entries, dict) or entries == []):
        cause = f"In {GALLERY_FILE}, {f'the entry {odd[0]!r}' if odd else 'the content'} is not a verdict."
        return Problem(GALLERY_FILE, str(path), "verdicts-unreadable", cause, 'Write {"<key>": "liked"}.')
    return None
