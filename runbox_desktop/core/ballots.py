"""How colleagues chose. Their choices are counted under their names, and never as the owner's."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.verdict import Identity, Judged, Verdict


class Tally(NamedTuple):
    by: str
    run: Judged
    won: int
    lost: int
    tied: int


def counted(ballots: Iterable[Verdict]) -> list[Verdict]:
    """Each person's last choice in each pair, of ballots that come oldest first."""
    return list({((each.by or "").casefold(), each.about): each for each in ballots}.values())


def ballots_in(verdicts: Verdicts, group: tuple[str, str]) -> list[Verdict]:
    return counted(each for each in verdicts.ballots if each.runs[0].key.rpartition("/")[0] == "/".join(group))


def tally(ballots: Iterable[Verdict]) -> list[Tally]:
    """By name and scenario, the most wins first."""
    names: dict[str, str] = {}
    runs: dict[Identity, Judged] = {}
    counts: dict[tuple[str, Identity], list[int]] = defaultdict(lambda: [0, 0, 0])
    for choice in counted(ballots):
        name = names.setdefault((choice.by or "").casefold(), choice.by or "")
        for run in choice.runs:
            runs[run.identity] = run
            counts[name, run.identity][2 if choice.winner is None else int(choice.winner != run)] += 1
    found = (Tally(name, runs[run], *each) for (name, run), each in counts.items())
    return sorted(found, key=lambda each: (each.by.casefold(), each.run.key.rpartition("/")[0], -each.won, each.lost))
