"""Trying many short moves in one process, to find those that are worth an outing.

A hard jump succeeds once in many tries, and to replay the whole way to it for each would use up the budget. So a scout
makes a *bookmark* wherever the player stands somewhere new, and goes back to one for each *try*. An engine can only put
a game back roughly, so nothing that a scout sees counts as reached or found. It only gives *leads*: tapes that a later
outing plays from their start.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import NamedTuple

from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.sources.playtest.exploring.opening import Bearings
from runbox_desktop.sources.playtest.exploring.places import Spot, is_leap, is_standing
from runbox_desktop.sources.playtest.exploring.pressing import SCOUTS_MANNER
from runbox_desktop.sources.playtest.exploring.rewinding import Rewinder
from runbox_desktop.sources.playtest.exploring.stepping import NoAnswer, OpenGame, PlayedTape, TrackRow

_PRESSING_SECONDS = 1.5
_LANDING_SECONDS = 3
_MOST_TRIES = 40
_MOST_TRIES_WITHOUT_NEWS = 20
_MOST_LEADS = 3


class Lead(NamedTuple):
    scenario: str
    area: str
    tape: Tape
    begin: int
    """The ticks before this one have been played just as they stand."""
    target: Spot
    """Where it seemed to end. For a fault or an endless fall, where the try began."""
    is_a_fault: bool
    news: int
    """How many new spots it seemed to pass."""


class Knowledge(NamedTuple):
    """What the search knew as the round began."""

    visits: Callable[[Spot], int]
    """How many outings came by and lived."""
    how_far_behind: Callable[[Spot], tuple[float, ...]]


@dataclass
class _Bookmark:
    number: int
    tape: Tape
    ticks: int
    """Of the tape, at the bookmark."""
    spot: Spot
    begin: int
    """Those of them that were played in one go, before any going back."""
    news: frozenset[Spot] = frozenset()
    """The new spots on the way since then."""


@dataclass
class _TryOutcome:
    spots: list[Spot] = field(default_factory=list)
    bookmarks: dict[Spot, _Bookmark] = field(default_factory=dict)
    ticks: int = 0
    falls_on: bool = False


class Scout:
    def __init__(self, game: OpenGame, bearings: Bearings, area: str, knowledge: Knowledge, rate: int) -> None:
        self.ticks = 0
        """Those of its tries."""
        self.stride = max(rate // 4, 1)
        """Ticks between two looks at whether the player stands."""
        self._game, self._bearings, self._area, self._knowledge, self._rate = game, bearings, area, knowledge, rate
        self._bookmarks: dict[Spot, _Bookmark] = {}
        self._visits: Counter[Spot] = Counter()
        """Those of this outing and its tries."""
        self._faults: list[tuple[_Bookmark, Tape]] = []
        self._marked_on_the_way: dict[Spot, tuple[int, int]] = {}
        """For each spot of the outing that has a bookmark: its number, and the ticks that had been played."""

    def look_at(self, played: PlayedTape) -> None:
        """Call this after each stride of the outing."""
        spot = self._standing_spot(played.rows)
        if spot and spot not in self._marked_on_the_way:
            self._marked_on_the_way[spot] = self._game.remember(), played.ticks

    def scout(self, played: PlayedTape, spots: Sequence[Spot | None], random: Random, until: float) -> None:
        """`spots` are those of the outing's rows that count. `until` is by the monotonic clock."""
        self._visits.update({each for each in spots if each})
        for number, ticks in self._marked_on_the_way.values():
            row = ticks - 1 - played.first_tick
            if row < len(spots) and (spot := spots[row]):
                self._bookmarks[spot] = _Bookmark(number, played.tape, ticks, spot, ticks)
        rewinder = Rewinder(self._game, played.tape)
        tries_without_news = 0
        for _ in range(_MOST_TRIES if self._bookmarks else 0):
            bookmark = self._choose(random)
            tape = self._pressed_from(bookmark, random)
            try:
                outcome = self._try(rewinder, bookmark, tape)
                self._game.catch_up()
            except (GameFault, NoAnswer):
                # An engine may tell of an error a moment late, so all of this try is forgotten.
                self._faults.insert(0, (bookmark, tape))
                self.ticks += tape.ticks - bookmark.ticks
                return
            has_news = any(map(self._is_new, outcome.bookmarks))
            tries_without_news = 0 if has_news else tries_without_news + 1
            self._note(bookmark, tape, outcome)
            if self._game.has_ended or tries_without_news >= _MOST_TRIES_WITHOUT_NEWS or time.monotonic() > until:
                return

    def leads(self, scenario: str) -> list[Lead]:
        """One fault, the new standing place that is furthest on, and then those that pass most other new spots."""
        leads = [
            Lead(scenario, self._area, tape, bookmark.begin, bookmark.spot, is_a_fault=True, news=0)
            for bookmark, tape in self._faults[:1]
        ]
        ends = [each for each in self._bookmarks.values() if each.spot in each.news]
        passed: set[Spot] = set()
        for _ in range(_MOST_LEADS):
            ends = [each for each in ends if each.spot not in passed]
            if not ends:
                break
            if passed:
                end = max(ends, key=lambda each: len(each.news - passed))
            else:
                end = min(ends, key=lambda each: self._knowledge.how_far_behind(each.spot))
            tape, news = cut_at(end.tape, end.ticks), len(end.news - passed)
            leads.append(Lead(scenario, self._area, tape, end.begin, end.spot, is_a_fault=False, news=news))
            passed |= end.news
        return leads

    def _is_new(self, spot: Spot) -> bool:
        return not self._knowledge.visits(spot)

    def _standing_spot(self, rows: Sequence[TrackRow]) -> Spot | None:
        grid = self._bearings.grid
        return grid.spot_in(rows[-1], self._area) if is_standing(rows, grid) else None

    def _choose(self, random: Random) -> _Bookmark:
        """One that few have come by. Half of the time, it is also among those that are furthest on."""
        bookmarks = list(self._bookmarks.values())
        visits = [1 + self._knowledge.visits(each.spot) + self._visits[each.spot] for each in bookmarks]
        weights = [1 / count**2 for count in visits]
        if random.random() < 0.5:
            in_order = sorted(self._bookmarks, key=self._knowledge.how_far_behind)
            ranks = {spot: rank for rank, spot in enumerate(in_order)}
            weights = [1 / count / (2 + ranks[each.spot]) ** 2 for each, count in zip(bookmarks, visits, strict=True)]
        return random.choices(bookmarks, weights)[0]

    def _pressed_from(self, bookmark: _Bookmark, random: Random) -> Tape:
        end = bookmark.ticks + round(_PRESSING_SECONDS * self._rate)
        tape = self._bearings.gamepad.pressed_on(bookmark.tape, bookmark.ticks, end, SCOUTS_MANNER, self._rate, random)
        return tape._replace(ticks=end + _LANDING_SECONDS * self._rate)

    def _try(self, rewinder: Rewinder, start: _Bookmark, tape: Tape) -> _TryOutcome:
        """It goes on until the player stands, so that a death is over before the next try."""
        grid, outcome = self._bearings.grid, _TryOutcome()
        pressing_ticks = tape.ticks - _LANDING_SECONDS * self._rate - start.ticks
        rows: list[TrackRow] = []
        was_taken_away = False
        for new_rows in rewinder.play_from(start.number, tape, start.ticks, self.stride):
            spots = [self._spot_after(start, row) for row in new_rows]
            if not outcome.ticks and (not spots or is_leap(start.spot, spots[0])):
                # The game could not be put back.
                return _TryOutcome(ticks=self.stride)
            was_taken_away |= any(is_leap(*pair) for pair in pairwise([*outcome.spots[-1:], *spots]))
            outcome.spots += filter(None, spots)
            outcome.ticks += self.stride
            rows += new_rows
            if self._game.has_ended or not is_standing(rows, grid):
                continue
            # A door leads somewhere new, and a death does not.
            if not was_taken_away or self._is_new(outcome.spots[-1]):
                self._mark_last_spot(start, tape, outcome)
            if was_taken_away or outcome.ticks >= pressing_ticks:
                return outcome
        outcome.falls_on = not (was_taken_away or self._game.has_ended)
        return outcome

    def _spot_after(self, start: _Bookmark, row: TrackRow) -> Spot | None:
        """The steps towards a goal that were made before the bookmark stay made."""
        grid = self._bearings.grid
        spot, steps = grid.spot_in(row, self._area), start.spot.progress[len(grid.progress) :]
        return spot._replace(progress=(*spot.progress, *steps)) if spot and steps else spot

    def _mark_last_spot(self, start: _Bookmark, tape: Tape, outcome: _TryOutcome) -> None:
        spot = outcome.spots[-1]
        if spot not in self._bookmarks and spot not in outcome.bookmarks:
            news = start.news | set(filter(self._is_new, outcome.spots))
            ticks = start.ticks + outcome.ticks
            outcome.bookmarks[spot] = _Bookmark(self._game.remember(), tape, ticks, spot, start.begin, news)

    def _note(self, start: _Bookmark, tape: Tape, outcome: _TryOutcome) -> None:
        self.ticks += outcome.ticks
        self._visits.update({start.spot, *outcome.spots})
        self._bookmarks |= outcome.bookmarks
        if outcome.falls_on:
            self._faults.append((start, tape))
