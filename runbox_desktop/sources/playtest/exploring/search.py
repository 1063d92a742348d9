"""The search that returns to where it has been: Go-Explore, over tapes.

A *square* is a cell of a grid over the world. A *spot* is a square with the values of the `progress` tracks, and a
*place* is a spot with the player's flags and states. A *way* is a tape that ends at a place.

An *outing* plays a way from its start, which is its *return*, and then presses inputs by chance until it has seen
nothing new for a while. An explorer's outing may then scout, and a later one follows a lead from that: scouting.py has
those terms. A *round* is four outings. The *archive* keeps the best way to each place that any has seen.

Invariants:

- Every way was played just as it stands, from the start of its scenario. Nothing is put together from parts.
- A place is never dropped, and its way is only replaced by a better one: one that is not doomed, or else shorter.
- A round is planned from the archive as it was before, and is added in the order of its plan. Each outing's chance
  comes from the seed and its number. So the result depends on neither the clock nor the number of cores, unless the
  time runs out or there is a reloader, and a search that is resumed after any round ends as it would have.
- Rows are dropped with their outing. What stays is at most one tape for each place, and a tape's length is bounded.
"""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from random import Random

from runbox_desktop.games.tape import Tape
from runbox_desktop.sources.playtest.exploring.archive import Archive, SpotRecord, Way
from runbox_desktop.sources.playtest.exploring.leads import LeadList
from runbox_desktop.sources.playtest.exploring.opening import Bearings, areas_of, waiting_on
from runbox_desktop.sources.playtest.exploring.outings import Aim, Outing, OutingPlayer, OutingReport
from runbox_desktop.sources.playtest.exploring.places import Spot
from runbox_desktop.sources.playtest.exploring.pressing import MANNERS
from runbox_desktop.sources.playtest.exploring.record import PersonaTally
from runbox_desktop.sources.playtest.exploring.reloading import Reloader
from runbox_desktop.sources.playtest.exploring.scouting import Knowledge, Lead
from runbox_desktop.sources.playtest.exploring.sightings import Sighting, dead_end_at
from runbox_desktop.sources.playtest.exploring.stepping import SteppedGame
from runbox_desktop.sources.playtest.exploring.traps import SMALL_PLACE_SQUARES, TRY_SECONDS

OUTINGS_IN_A_ROUND = 4
TRIES_OF_A_DEAD_END = 6
TAPED = "scenarios"
"""In place of a persona, for the outings that only play a scenario's own tape."""
_LONGEST_OUTING_SECONDS = 20
_SECONDS_BEFORE_SCOUTING = 3
_LONGEST_WAY_SECONDS = 300
_MOST_SECONDS_EARLY = 0.5
_LEAST_OUTINGS_WITHOUT_NEWS = 200


@dataclass
class SearchState:
    """All that changes as a search goes on."""

    archive: Archive = field(default_factory=Archive)
    tallies: dict[str, PersonaTally] = field(default_factory=dict)
    outings_at_last_news: int = 0
    exact_returns: int = 0
    missed_returns: int = 0
    leads: LeadList = field(default_factory=LeadList)

    @property
    def outings(self) -> int:
        return sum(each.outings for each in self.tallies.values())

    @property
    def ticks(self) -> int:
        return sum(each.ticks for each in self.tallies.values())


@dataclass
class PlaceSearch:
    game: SteppedGame
    bearings: Bearings
    tapes: Mapping[str, Tape]
    """By scenario."""
    personas: Mapping[str, str]
    """Each one's `chooses`."""
    seed: int | str
    state: SearchState = field(default_factory=SearchState)
    aim: Aim | None = None
    reloader: Reloader | None = None

    def play_round(
        self, pool: Executor, until: float = math.inf, hear: Callable[[OutingReport], object] = lambda _: None
    ) -> list[OutingReport]:
        """`hear` is given each report as soon as its turn has come. If this raises, the state is as it was."""
        archive = self.state.archive
        knowledge = Knowledge(archive.safe_visits, self._how_far_behind)
        player = OutingPlayer(
            self.game, self.bearings, archive.spots, archive.homes, knowledge, self.aim, until, self.reloader
        )
        reports = []
        for report in pool.map(player.play, self._plan_round()):
            hear(report)
            reports.append(report)
        for report in reports:
            self._add(report)
        return reports

    @property
    def has_run_dry(self) -> bool:
        """The later half of its outings, and a good many, saw nothing new."""
        without_news = self.state.outings - self.state.outings_at_last_news
        is_stale = without_news >= max(_LEAST_OUTINGS_WITHOUT_NEWS, self.state.outings_at_last_news)
        return is_stale and self._open_suspect() is None

    def dead_ends(self) -> list[Sighting]:
        """As things stand. One is no longer listed once some outing has got out of it."""
        found = []
        for spot in self._dead_end_spots():
            record = self.state.archive.spots[spot]
            way, grid = record.best_way, self.bearings.grid
            tape = waiting_on(way.tape, way.ticks, way.ticks + self.game.rate)
            found.append(dead_end_at(grid.middle_of(spot.square), way.scenario, tape, way.ticks, record.tries, grid))
        return found

    def _dead_end_spots(self) -> list[Spot]:
        archive = self.state.archive
        return [spot for spot in archive.suspects() if archive.spots[spot].tries >= TRIES_OF_A_DEAD_END]

    def _open_suspect(self) -> Spot | None:
        """One that is yet to be tried enough, and is no part of a known dead end."""
        known = [spot._replace(progress=()) for spot in self._dead_end_spots()]
        for spot in self.state.archive.suspects():
            if all(spot._replace(progress=()).squares_from(each) > SMALL_PLACE_SQUARES for each in known):
                return spot
        return None

    def _plan_round(self) -> list[Outing]:
        first = self.state.outings
        if first == 0:
            return [
                Outing(
                    TAPED, name, areas_of(self.tapes)[name], tape._replace(goal=None), tape.first_tick, gets_bored=False
                )
                for name, tape in self.tapes.items()
            ]
        suspect = None if self.aim else self._open_suspect()
        leads = self.state.leads.best(self.state.archive, self._how_far_behind)
        outings: list[Outing] = []
        for number, persona in self._turns_from(first):
            random = Random(f"{self.seed}/{number}")
            if self.personas[persona] == "random" or not self.state.archive.spots:
                outings.append(self._from_the_start(persona, random))
            elif suspect and len(outings) >= OUTINGS_IN_A_ROUND // 2:
                outings.append(self._out_of(suspect, persona, random))
            else:
                # While a lead waits, one scout in a round is enough.
                scouts = self._is_a_scout(persona) and not (outings and leads)
                # A scout does not wander far first, as that would make its ways long.
                seconds = _SECONDS_BEFORE_SCOUTING if scouts else _LONGEST_OUTING_SECONDS
                if leads:
                    outing = self._along(leads.pop(0), persona, seconds, random)
                else:
                    outing = self._from_a_place(persona, seconds, random)
                outings.append(outing._replace(scouts_seed=f"{self.seed}/{number}/scout" if scouts else ""))
        return outings

    def _turns_from(self, first: int) -> list[tuple[int, str]]:
        """The number and the persona of each outing of a round. An explorer has two turns for each of another's.

        Those that scout come first: they take longest, and make most of a lead.
        """
        personas = [*self.personas, *(name for name, chooses in self.personas.items() if chooses == "explore")]
        turns = [(number, personas[number % len(personas)]) for number in range(first, first + OUTINGS_IN_A_ROUND)]
        return sorted(turns, key=lambda turn: not self._is_a_scout(turn[1]))

    def _is_a_scout(self, persona: str) -> bool:
        return self.personas[persona] == "explore" and bool(self.bearings.grid.axes)

    def _from_the_start(self, persona: str, random: Random) -> Outing:
        scenario, tape = random.choice(list(self.tapes.items()))
        way = Way(scenario, tape, tape.first_tick, is_doomed=False)
        return self._outing(persona, way, _LONGEST_OUTING_SECONDS, random)._replace(gets_bored=False)

    def _out_of(self, suspect: Spot, persona: str, random: Random) -> Outing:
        way = self.state.archive.spots[suspect].best_way
        return self._outing(persona, way, TRY_SECONDS, random)._replace(target=suspect, is_exact=True, gets_bored=False)

    def _along(self, lead: Lead, persona: str, seconds: float, random: Random) -> Outing:
        way = Way(lead.scenario, lead.tape, lead.tape.ticks, is_doomed=False)
        return self._outing(persona, way, seconds, random)._replace(begin=lead.begin, lead=lead)

    def _from_a_place(self, persona: str, seconds: float, random: Random) -> Outing:
        """Half of the returns stop a little early, as the way may end in a jump that was already too short."""
        spot, way = self.state.archive.choose(self._weights_for(persona, random), random)
        early = random.choice((0, random.randint(1, self.game.ticks_in(_MOST_SECONDS_EARLY))))
        way = way._replace(ticks=max(way.ticks - early, way.tape.first_tick))
        return self._outing(persona, way, seconds, random)._replace(target=spot, is_exact=not early)

    def _weights_for(self, persona: str, random: Random) -> Callable[[Spot, SpotRecord], float]:
        """Half of an explorer's returns, and of all in a search for a goal, are to the spots that are furthest on."""
        chooses = self.personas[persona]
        if (self.aim or chooses == "explore") and random.random() < 0.5:
            spots = self.state.archive.spots
            in_order = sorted(spots, key=lambda spot: (spots[spot].best_way.is_doomed, self._how_far_behind(spot)))
            ranks = {spot: rank for rank, spot in enumerate(in_order)}
            return lambda spot, record: math.sqrt(record.promise) / (3 + ranks[spot]) ** 2
        if chooses == "complete":
            return lambda _, record: math.sqrt(record.promise) / (1 + record.returns)
        return lambda _, record: record.promise

    def _how_far_behind(self, spot: Spot) -> tuple[float, ...]:
        """Steps towards a goal count most, then being near it, and then being far from the start."""
        to_go = self.aim.distance_from(self.bearings.grid.middle_of(spot.square)) if self.aim else 0
        return -len(spot.progress), to_go, -self._from_home(spot)

    def _from_home(self, spot: Spot) -> float:
        """In squares."""
        homes = (each for each in self.state.archive.homes if each.area == spot.area)
        return min((math.dist(spot.square, each.square) for each in homes), default=0)

    def _outing(self, persona: str, way: Way, seconds: float, random: Random) -> Outing:
        end = way.ticks + self.game.ticks_in(seconds)
        manner = MANNERS[self.personas[persona]]
        tape = self.bearings.gamepad.pressed_on(way.tape, way.ticks, end, manner, self.game.rate, random)
        return Outing(persona, way.scenario, areas_of(self.tapes)[way.scenario], tape, way.ticks)

    def _add(self, report: OutingReport) -> None:
        state, archive, outing = self.state, self.state.archive, report.outing
        spots = [spot for spot, _ in report.arrivals]
        if outing.persona == TAPED:
            archive.homes.update(spots[:1])
        new_places = archive.add(report, self.game.ticks_in(_LONGEST_WAY_SECONDS))
        tally = state.tallies.setdefault(outing.persona, PersonaTally())
        tally.outings += 1
        tally.ticks += report.ticks + report.scouted_ticks
        tally.places += new_places
        safe = [spot for (spot, _), arrival in report.arrivals.items() if not arrival.is_doomed]
        furthest = max(map(self._from_home, safe), default=0) * self.bearings.grid.size
        tally.furthest = max(tally.furthest, furthest)
        if new_places:
            state.outings_at_last_news = state.outings
        state.exact_returns += outing.is_exact
        state.missed_returns += report.has_missed_target
        if outing.target:
            archive.spots[outing.target].returns += 1
        self._note_being_stuck(report)
        if outing.lead:
            state.leads.note_followed(outing.lead)
        state.leads.add(report.leads)

    def _note_being_stuck(self, report: OutingReport) -> None:
        spots, outing = self.state.archive.spots, report.outing
        is_whole_try = outing.target and not outing.gets_bored and report.ticks == outing.tape.ticks
        if outing.target and is_whole_try and report.stuck_at:
            spots[outing.target].tries += 1
        elif outing.target and not outing.gets_bored:
            # It could not move, or the return went astray. Only another chance meeting makes it a suspect again.
            spots[outing.target].stuck = 0
        elif report.stuck_at in spots:
            spots[report.stuck_at].stuck += 1
