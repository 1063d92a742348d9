"""The figures of a whole ledger. Tainted rows enter no count of levels or solves."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from runbox_desktop.core.text import NONE, count_of
from runbox_desktop.presentation.numbers import amount, dollars, duration
from runbox_desktop.sources.ledger.entry import Entry


class Banked(NamedTuple):
    game: str
    levels: int
    win: int
    entry: Entry | None

    @property
    def full(self) -> bool:
        return self.levels >= self.win > 0

    @property
    def unverified(self) -> bool:
        return self.entry is not None and not self.entry.replay


def bank_of(entries: Iterable[Entry]) -> list[Banked]:
    """Each game's deepest entry that may be banked. `entries` must be in the order of their lines."""
    wins: dict[str, int] = defaultdict(int)
    best: dict[str, Entry] = {}
    for entry in entries:
        wins[entry.game_name] = max(wins[entry.game_name], entry.win or 0)
        so_far = best.get(entry.game_name)
        if entry.bankable and (so_far is None or (entry.levels or 0) > (so_far.levels or 0)):
            best[entry.game_name] = entry
    levels = {game: entry.levels or 0 for game, entry in best.items()}
    return [Banked(game, levels.get(game, 0), win, best.get(game)) for game, win in sorted(wins.items())]


def growth_of(entries: Iterable[Entry]) -> list[tuple[Entry, int]]:
    """Each entry that raised the bank, in order of time, with the bank after it."""
    deepest: dict[str, int] = defaultdict(int)
    steps, total = [], 0
    dated = ((each.started, each.line, each) for each in entries if each.bankable and each.started)
    for _, _, entry in sorted(dated):
        gain = (entry.levels or 0) - deepest[entry.game_name]
        if gain > 0:
            deepest[entry.game_name] += gain
            total += gain
            steps.append((entry, total))
    return steps


def _total(values: Iterable[float | None]) -> float | None:
    """None when none is known: an unknown amount is not 0."""
    known = [each for each in values if each is not None]
    return math.fsum(known) if known else None


@dataclass(frozen=True, slots=True)
class Totals:
    attempts: int
    tainted: int
    bank: list[Banked]
    full_solves: int
    """Tainted ones too."""
    fair_solves: int
    tokens: int | None
    seconds: float | None
    reported: float | None
    estimated: float | None
    summarised: float | None
    unknown_costs: int

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Totals":
        solves = [each for each in entries if each.full_solve]
        tokens = _total(each.tokens for each in entries)
        return cls(
            attempts=len(entries),
            tainted=sum(each.tainted for each in entries),
            bank=bank_of(entries),
            full_solves=len(solves),
            fair_solves=sum(not each.tainted for each in solves),
            tokens=None if tokens is None else round(tokens),
            seconds=_total(each.seconds for each in entries),
            reported=_total(each.reported for each in entries),
            estimated=_total(each.estimated for each in entries),
            summarised=_total(each.summarised for each in entries),
            unknown_costs=sum(each.reported is each.estimated is each.summarised is None for each in entries),
        )

    @property
    def levels(self) -> int:
        return sum(each.levels for each in self.bank)

    @property
    def possible(self) -> int:
        return sum(each.win for each in self.bank)

    @property
    def full_games(self) -> int:
        return sum(each.full for each in self.bank)

    @property
    def sentences(self) -> tuple[str, str, str]:
        """The bank, the entries and the cost."""
        cost = f"{dollars(self.reported)} reported, {dollars(self.estimated)} estimated, {self.unknown_costs:,} unknown"
        apart = "" if self.summarised is None else f", and {dollars(self.summarised)} under transcript_summary"
        entries, games = count_of(self.attempts, "entry", "entries"), count_of(len(self.bank), "game")
        return (
            f"Bank: {self.levels} of {self.possible} levels, {count_of(self.full_games, 'full game')}",
            f"{entries}, {games}, {self.tainted:,} tainted, "
            f"{count_of(self.full_solves, 'full solve')} ({self.fair_solves} untainted)",
            f"Cost: {cost}{apart}",
        )


Setup = tuple[str | None, str | None, str | None]
SETUP_HEAD = (
    "Model",
    "Version",
    "Effort",
    "Attempts",
    "Tainted",
    "Levels",
    "Full solves",
    "Tokens",
    "Time",
    "Reported",
    "Estimated",
    "Unknown",
)


def by_setup(entries: Iterable[Entry]) -> list[tuple[Setup, Totals]]:
    groups: dict[Setup, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.setup].append(entry)
    return [
        (setup, Totals.of(groups[setup])) for setup in sorted(groups, key=lambda each: [part or "" for part in each])
    ]


def setup_cells(setup: Setup, totals: Totals) -> list[tuple[str, object]]:
    """Under SETUP_HEAD: each cell's text and its value."""
    counts = (totals.attempts, totals.tainted, totals.levels, totals.fair_solves, totals.tokens)
    return [
        (setup[0] or "no model", setup[0]),
        *((part or NONE, part) for part in setup[1:]),
        *((amount(count), count) for count in counts),
        (duration(totals.seconds), totals.seconds),
        *((dollars(cost), cost) for cost in (totals.reported, totals.estimated)),
        (amount(totals.unknown_costs), totals.unknown_costs),
    ]
