"""A ledger as a source."""

from collections.abc import Callable
from functools import partial

from runbox_desktop.core.comparing.comparison import Change, Comparison
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, tuning_rows
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount, dollars, duration
from runbox_desktop.sources.following import Poller
from runbox_desktop.sources.ledger.entry import Entry
from runbox_desktop.sources.ledger.facts import entry_facts
from runbox_desktop.sources.ledger.reader import LedgerReader
from runbox_desktop.sources.source import Describer, Source


def _changes(a: Entry, b: Entry, comparison: Comparison) -> Changes:
    def row(name: str, field: str, show: Callable[..., str] = amount) -> ChangeRow:
        return ChangeRow.of(Change(name, getattr(a, field), getattr(b, field)), show)

    costs = [kind for kind in ("reported", "estimated") if any(getattr(each, kind) is not None for each in (a, b))]
    rows = [row("levels", "levels"), row("actions", "action_count"), row("tokens", "tokens")]
    rows += [row("time", "seconds", duration), *(row(f"cost, {kind}", kind, dollars) for kind in costs or ["reported"])]
    sides = zip(SLOT_NAMES, (a, b), strict=True)
    remarks = [f"{side}'s actions were not recorded." for side, each in sides if each.action_count is None]
    if len(costs) == 2:
        remarks.append("One cost is reported and the other estimated, so they are not subtracted.")
    headline = None if None in (a.levels, b.levels) else (rows[0].difference, "levels")
    return Changes(headline, {"": rows, "Set-up": tuning_rows(comparison)}, remarks)


LEDGER = Source(
    lambda project: Poller(partial(LedgerReader, project.folder)) if project.is_ledger else None,
    {Entry: Describer(entry_facts, _changes)},
)
