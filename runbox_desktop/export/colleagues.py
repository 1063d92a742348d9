"""What a gallery is told of the ballots that came back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdicts.ballots import tally
from runbox_desktop.core.verdicts.verdict import BallotVerdict, Identity


def colleagues_data(ballots: Sequence[BallotVerdict]) -> dict[str, Any] | None:
    """The ballots are those that count in one scenario."""
    if not ballots:
        return None
    choices = _choices_by_name(ballots)
    return {
        "summary": f"{count_of(len(choices), 'colleague')} made {count_of(len(ballots), 'choice')}",
        "totals": _totals(ballots),
        "choices": sorted(choices.items(), key=lambda each: each[0].casefold()),
    }


def _totals(ballots: Sequence[BallotVerdict]) -> list[tuple[str, int, int, int]]:
    """Each run's label, and how often it won, lost and tied with all colleagues. The most wins come first."""
    labels: dict[Identity, str] = {}
    counts: dict[Identity, Counter[str]] = defaultdict(Counter)
    for each in tally(ballots):
        labels[each.run.identity] = each.run.label
        counts[each.run.identity].update(won=each.won, lost=each.lost, tied=each.tied)
    rows = [(labels[run], count["won"], count["lost"], count["tied"]) for run, count in counts.items()]
    return sorted(rows, key=lambda row: (-row[1], row[2]))


def _choices_by_name(ballots: Sequence[BallotVerdict]) -> dict[str, list[tuple[str, str]]]:
    """Each choice comes with its reason. Names that differ only in case are one person's."""
    names: dict[str, str] = {}
    choices = defaultdict(list)
    for ballot in ballots:
        name = names.setdefault(ballot.by.casefold(), ballot.by)
        choices[name].append((ballot.outcome, ballot.note or ""))
    return choices
