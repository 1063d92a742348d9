"""How colleagues chose. Their choices are counted under their names, and never as the owner's."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import BallotVerdict, Identity, Judged


class Tally(NamedTuple):
    by: str
    run: Judged
    won: int
    lost: int
    tied: int


def counted(ballots: Iterable[BallotVerdict]) -> list[BallotVerdict]:
    """Each person's last choice in each pair, of ballots that come oldest first."""
    return list({(each.by.casefold(), each.about): each for each in ballots}.values())


def ballots_in(verdicts: Verdicts, group: tuple[str, str]) -> list[BallotVerdict]:
    return counted(each for each in verdicts.ballots if each.scenario == "/".join(group))


def tally(ballots: Iterable[BallotVerdict]) -> list[Tally]:
    """How each run did with each person. The order is by name, then by scenario, then the most wins first."""
    names: dict[str, str] = {}
    runs: dict[Identity, Judged] = {}
    counts: dict[tuple[str, Identity], Counter[str]] = defaultdict(Counter)
    for ballot in counted(ballots):
        name = names.setdefault(ballot.by.casefold(), ballot.by)
        for run in ballot.runs:
            runs[run.identity] = run
            counts[name, run.identity][_result_for(run, ballot)] += 1
    found = (Tally(name, runs[run], each["won"], each["lost"], each["tied"]) for (name, run), each in counts.items())
    return sorted(found, key=lambda each: (each.by.casefold(), each.run.scenario, -each.won, each.lost))


def _result_for(run: Judged, ballot: BallotVerdict) -> str:
    if ballot.winner is None:
        return "tied"
    return "won" if ballot.winner == run else "lost"
