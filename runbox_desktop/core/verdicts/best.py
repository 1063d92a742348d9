"""A scenario's current best, and the wins that made it so."""

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Judged

_MOST_WINS = 50


class Win(NamedTuple):
    winner: Judged
    loser: Judged
    choice: ChoiceVerdict


def is_best(verdicts: Verdicts, run: Item) -> bool:
    """It is liked as it is now, has lost no choice since, and has made up for each that it lost before."""
    standing = verdicts.standing_of(run.key)
    if standing is None or standing.mark != "liked" or standing.run.differs_from(run):
        return False
    own = Judged.of(run)
    for choice in verdicts.meetings(own):
        if choice.winner is None or choice.winner.identity == own.identity:
            continue
        if choice.at > standing.at or not _has_made_up(verdicts, own, choice.winner, choice.at):
            return False
    return True


def _has_made_up(verdicts: Verdicts, run: Judged, rival: Judged, lost_at: datetime) -> bool:
    """A win over some third run says nothing about the rival, so it takes more than that."""
    if verdicts.mark_of(verdicts.key_of(rival)) == "rejected":
        return True
    mark = verdicts.last_mark(run)
    if mark and mark.mark == "liked" and mark.at > lost_at:
        return True
    return any(win.loser.identity == rival.identity for win in _wins_from(verdicts, run, after=lost_at))


def current_best(verdicts: Verdicts, runs: Iterable[Item]) -> Item | None:
    """The best of a scenario's runs. Of several that never met, it is the one that was liked last."""
    liked = {}
    for run in runs:
        standing = verdicts.standing_of(run.key)
        if standing and is_best(verdicts, run):
            liked[standing.at] = run
    return liked[max(liked)] if liked else None


def chain_of_wins(verdicts: Verdicts, run: Item) -> list[Win]:
    """What it beat, newest first, and then what those had beaten."""
    return list(islice(_wins_from(verdicts, Judged.of(run)), _MOST_WINS))


def _wins_from(verdicts: Verdicts, run: Judged, after: datetime | None = None) -> Iterator[Win]:
    waiting = deque([run])
    seen = {run.identity}
    while waiting:
        winner = waiting.popleft()
        for choice in verdicts.meetings(winner):
            if after and choice.at <= after:
                break
            if choice.winner and choice.loser and choice.winner.identity == winner.identity:
                yield Win(choice.winner, choice.loser, choice)
                if choice.loser.identity not in seen:
                    seen.add(choice.loser.identity)
                    waiting.append(choice.loser)
