"""One outing: playing it, deciding when to stop, and summing up where it went."""

import math
import time
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise, takewhile
from random import Random
from typing import NamedTuple, Protocol

from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.sources.playtest.exploring.opening import Bearings, waiting_on
from runbox_desktop.sources.playtest.exploring.places import Y_AXIS, Position, Spot, States, is_leap, states_in
from runbox_desktop.sources.playtest.exploring.reloading import Reloader
from runbox_desktop.sources.playtest.exploring.runaways import (
    HANDS_OFF_SECONDS,
    SUSPICIOUS_SECONDS,
    Heading,
    downwards,
    onset_of,
    steady_heading,
)
from runbox_desktop.sources.playtest.exploring.scouting import Knowledge, Lead, Scout
from runbox_desktop.sources.playtest.exploring.sightings import Sighting, sighting_in
from runbox_desktop.sources.playtest.exploring.stepping import NoAnswer, OpenGame, PlayedTape, SteppedGame
from runbox_desktop.sources.playtest.exploring.traps import is_stuck, spots_left

_BORED_SECONDS = 5
_ROWS_BETWEEN_GLANCES = 4
_LONGEST_FALL_SECONDS = 3

_Opener = Callable[[str, PlayedTape], AbstractContextManager[OpenGame]]


class Outing(NamedTuple):
    persona: str
    scenario: str
    area: str
    tape: Tape
    begin: int
    """The ticks before this one are the return."""
    target: Spot | None = None
    """The spot that it returns to, or to just before."""
    is_exact: bool = False
    """It should be at `target` as it begins."""
    gets_bored: bool = True
    lead: Lead | None = None
    """It follows this from `begin` on, before its own presses."""
    scouts_seed: str = ""
    """It scouts afterwards, unless this is empty."""

    @property
    def first_own_tick(self) -> int:
        return self.lead.tape.ticks if self.lead else self.begin

    @property
    def is_a_try_to_get_out(self) -> bool:
        return self.target is not None and not self.gets_bored


class Arrival(NamedTuple):
    ticks: int
    """How many had been played."""
    is_doomed: bool
    """The player was in the air, and was not seen to get over it."""


class GoalNews(NamedTuple):
    """Each is a number of ticks that had been played."""

    reached_after: int | None = None
    lost_after: int | None = None
    steps_after: Sequence[float] = ()
    """When each thing that must happen first did. It is infinite for one that did not."""


class Aim(Protocol):
    """What a search for a goal adds to one for places."""

    def judge(self, played: PlayedTape) -> GoalNews: ...

    def distance_from(self, position: Position) -> float: ...


@dataclass
class OutingReport:
    """It holds no rows, so its size goes by the places that were seen."""

    outing: Outing
    tape: Tape
    ticks: int
    arrivals: dict[tuple[Spot, States], Arrival] = field(default_factory=dict)
    left: set[Spot] = field(default_factory=set)
    """The spots that it got well away from."""
    stuck_at: Spot | None = None
    has_missed_target: bool = False
    sighting: Sighting | None = None
    reached_after: int | None = None
    scouted_ticks: int = 0
    leads: Sequence[Lead] = ()
    may_be_reloaded: bool = False
    """It was not surely played in a fresh process."""


@dataclass(frozen=True)
class OutingPlayer:
    """It changes nothing that it is given but the reloader, so outings may be played side by side."""

    game: SteppedGame
    bearings: Bearings
    known: Container[Spot]
    homes: Container[Spot]
    """The spots where the scenarios start."""
    knowledge: Knowledge
    aim: Aim | None
    until: float
    """By the monotonic clock."""
    reloader: Reloader | None = None

    def play(self, outing: Outing) -> OutingReport:
        if not self.reloader:
            return self._play_fresh(outing)
        # What a reload leaves over could make a place seem to have no way out.
        if self.reloader.is_on and not outing.is_a_try_to_get_out:
            report = self._play_reloaded(outing, self.reloader)
        else:
            report = self._play_fresh(outing)
        if report.has_missed_target:
            # The way may have been found after a reload, which would be no fault of the game's.
            self.reloader.stop()
            report.has_missed_target = not self.game.replays(outing.scenario, cut_at(outing.tape, outing.begin))
        return report

    def _play_reloaded(self, outing: Outing, reloader: Reloader) -> OutingReport:
        """A fault counts only once a fresh process has had it too."""
        with suppress(GameFault, NoAnswer):
            report = self._play_in(reloader.opened, outing)
            report.may_be_reloaded = True
            if reloader.is_on:
                return report
        # The time may have run out meanwhile, and a fault would then be lost.
        report = replace(self, until=math.inf)._play_fresh(outing)
        if not report.sighting:
            reloader.stop()
        return report

    def _play_fresh(self, outing: Outing) -> OutingReport:
        if outing.scouts_seed:
            # A fault before the scouting may come from making bookmarks, so the outing is then played without any.
            with suppress(GameFault, NoAnswer):
                return self._play_in(self.game.opened, outing)
        played = self.game.play(outing.scenario, outing.tape, self._first_tick(outing), partial(self._steer, outing))
        self.game.settle_error(outing.scenario, played)
        return self._report_of(outing, played)[0]

    def _play_in(self, opened: _Opener, outing: Outing) -> OutingReport:
        """With its scouting. It raises any fault that comes before that."""
        played = PlayedTape(outing.tape, self._first_tick(outing))
        scouts = bool(outing.scouts_seed)
        with opened(outing.scenario, played) as game:
            scout = Scout(game, self.bearings, outing.area, self.knowledge, self.game.rate)
            for _ in game.play_on(played, partial(self._steer, outing), scout.stride if scouts else None):
                is_nearly_back = played.ticks > outing.begin - _LONGEST_FALL_SECONDS * self.game.rate
                if scouts and is_nearly_back and not game.has_ended:
                    scout.look_at(played)
            game.catch_up()
            report, spots = self._report_of(outing, played)
            if scouts and not (played.has_ended or report.reached_after or time.monotonic() > self.until):
                scout.scout(played, spots, Random(outing.scouts_seed), self.until)
        report.scouted_ticks, report.leads = scout.ticks, scout.leads(outing.scenario)
        return report

    def _first_tick(self, outing: Outing) -> int:
        """That of its first row. A goal is judged over the whole run. Otherwise it is enough to see a fall begin."""
        if self.aim:
            return outing.tape.first_tick
        return max(outing.tape.first_tick, outing.begin - _LONGEST_FALL_SECONDS * self.game.rate)

    def _report_of(self, outing: Outing, played: PlayedTape) -> tuple[OutingReport, list[Spot | None]]:
        """With the spot of each row."""
        first_tick = played.first_tick
        report = OutingReport(outing, cut_at(played.tape, played.ticks), played.ticks)
        report.sighting = sighting_in(played, outing.scenario, self.bearings, self.game.rate)
        spots = [self.bearings.grid.spot_in(row, outing.area) for row in played.rows]
        if self.aim:
            news = self.aim.judge(played)
            report.reached_after = news.reached_after
            spots = _with_steps(spots, played.first_tick, news)
        if outing.is_exact and first_tick < outing.begin <= first_tick + len(spots):
            report.has_missed_target = spots[outing.begin - 1 - first_tick] != outing.target
        self._note_places(report, played, spots)
        return report, spots

    def _steer(self, outing: Outing, played: PlayedTape) -> Tape:
        tape, rate, grid = played.tape, self.game.rate, self.bearings.grid
        if time.monotonic() > self.until:
            return cut_at(tape, played.ticks)
        if played.ticks <= outing.first_own_tick or tape is not outing.tape:
            return tape
        heading = steady_heading(played.rows, grid, rate, SUSPICIOUS_SECONDS)
        if heading and heading != self.bearings.drift:
            return waiting_on(tape, played.ticks, played.ticks + HANDS_OFF_SECONDS * rate)
        if outing.gets_bored and self._is_bored(outing, played):
            return cut_at(tape, played.ticks)
        return tape

    def _is_bored(self, outing: Outing, played: PlayedTape) -> bool:
        """A death does not end an outing: while play from the start still finds places, it is cheaper than a return."""
        ticks = _BORED_SECONDS * self.game.rate
        if played.ticks - outing.first_own_tick < ticks:
            return False
        lately = (self.bearings.grid.spot_in(row, outing.area) for row in played.rows[-ticks::_ROWS_BETWEEN_GLANCES])
        return all(spot is None or spot in self.known for spot in lately)

    def _note_places(self, report: OutingReport, played: PlayedTape, spots: list[Spot | None]) -> None:
        grid, rate = self.bearings.grid, self.game.rate
        positions = [grid.position_in(row) for row in played.rows[: len(spots)]]
        doomed = self._doomed_rows(spots, positions)
        kept = len(spots)
        if report.sighting and report.sighting.kind == "out-of-world":
            departure = report.sighting.tick - played.first_tick
            doomed.update(range(departure, kept))
            kept = min(departure + rate // 4, kept)
        elif heading := self._last_heading(played):
            # It may be the beginning of an endless fall, whose squares would be no places.
            kept = onset_of(positions, heading, rate) + 1
        for at in range(report.outing.begin - played.first_tick, kept):
            spot = spots[at]
            if spot is None:
                continue
            place = spot, states_in(played.rows[at])
            earlier = report.arrivals.get(place)
            if earlier is None or (earlier.is_doomed and at not in doomed):
                report.arrivals[place] = Arrival(played.first_tick + at + 1, at in doomed)
        is_over = played.has_ended or played.breakdown is not None
        report.left = spots_left([*spots, None] if is_over else spots, self.homes)
        if is_stuck(spots, positions, report.left, grid, rate):
            report.stuck_at = Counter(spots[-_BORED_SECONDS * rate :]).most_common(1)[0][0]

    def _last_heading(self, played: PlayedTape) -> Heading | None:
        heading = steady_heading(played.rows, self.bearings.grid, max(self.game.rate // 4, 1), 1)
        return heading if heading == downwards(self.bearings.grid) else None

    def _doomed_rows(self, spots: Sequence[Spot | None], positions: Sequence[Position | None]) -> set[int]:
        """Those of each flight after which the player was taken away, and of one whose outcome was not seen."""
        doomed: set[int] = set()
        leaps = [at for at in range(1, len(spots)) if is_leap(spots[at - 1], spots[at])]
        for end in (*leaps, len(spots)):
            first = max(end - _LONGEST_FALL_SECONDS * self.game.rate, 0)
            before = [each for each in positions[first:end] if each]
            # The player may lie still for a while before it is taken away.
            still = 0
            while len(before) > 1 and before[-1] == before[-2] and still < self.game.rate:
                before.pop()
                still += 1
            if flight := _ticks_off_the_level(before):
                doomed.update(range(end - still - flight, end))
        return doomed


def _ticks_off_the_level(positions: Sequence[Position]) -> int:
    """For how many ticks up to the last the height has kept changing."""
    changing = takewhile(lambda pair: pair[0][Y_AXIS] != pair[1][Y_AXIS], pairwise(reversed(positions)))
    return len(list(changing))


def _with_steps(spots: Sequence[Spot | None], first_tick: int, news: GoalNews) -> list[Spot | None]:
    """Each step towards the goal counts as progress, and nothing counts once the goal is lost."""
    end = len(spots) if news.lost_after is None else max(news.lost_after - 1 - first_tick, 0)
    stepped = []
    for ticks, spot in enumerate(spots[:end], first_tick + 1):
        steps = [at for at, after in enumerate(news.steps_after) if after <= ticks]
        stepped.append(spot._replace(progress=(*spot.progress, *steps)) if spot and steps else spot)
    return stepped if news.lost_after is None else [*stepped, None]
