"""A scenario's current best, and the wins that made it so."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from runbox_desktop.core.item import Item
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.verdict import Judged, Verdict

_MOST_WINS = 50


class Win(NamedTuple):
    winner: Judged
    loser: Judged
    choice: Verdict


def is_best(verdicts: Verdicts, run: Item) -> bool:
    """It is liked as it is now, and has lost no choice since."""
    standing = verdicts.standing_of(run.key)
    if standing is None or standing.mark != "liked" or standing.run.differs_from(run):
        return False
    since = takewhile(lambda choice: choice.at > standing.at, verdicts.meetings(Judged.of(run)))
    return not any(choice.winner and choice.winner.identity != (run.origin, run.digest) for choice in since)


def current_best(verdicts: Verdicts, runs: Iterable[Item]) -> Item | None:
    """Of several that never met, the one that was liked last."""
    liked = {standing.at: run for run in runs if is_best(verdicts, run) and (standing := verdicts.standing_of(run.key))}
    return liked[max(liked)] if liked else None


def chain_of_wins(verdicts: Verdicts, run: Item) -> list[Win]:
    """What it beat, newest first, and then what those had beaten."""
    wins, line = list[Win](), [Judged.of(run)]
    for winner in line:
        for choice in verdicts.meetings(winner):
            if choice.winner and choice.winner.identity == winner.identity:
                loser = choice.runs[choice.answer == "a"]
                wins.append(Win(choice.winner, loser, choice))
                line += [loser] * all(loser.identity != each.identity for each in line)
            if len(wins) == _MOST_WINS:
                return wins
    return wins
