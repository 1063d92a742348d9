"""A search's state on disk, from which it is resumed, and the map that is made of it."""

import tomllib
from collections.abc import Container, Sequence
from pathlib import Path

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.protocol import Cell
from runbox_desktop.games.tape import Tape
from runbox_desktop.sources.playtest.exploring.archive import Archive, SpotRecord, Way
from runbox_desktop.sources.playtest.exploring.leads import LeadList
from runbox_desktop.sources.playtest.exploring.places import Spot
from runbox_desktop.sources.playtest.exploring.record import PersonaTally, StoredMap
from runbox_desktop.sources.playtest.exploring.scouting import Lead
from runbox_desktop.sources.playtest.exploring.search import SearchState
from runbox_desktop.system.documents import Stored, write_object

CHECKPOINT_NAME = "search.json"
_FIX = "Delete it, and the search starts again with its findings kept."


class _StoredSpot(BaseModel, defer_build=True):
    spot: Spot
    ways: list[tuple[tuple[Cell, ...], int, int, bool]] = Field(min_length=1)
    """Each is a place's states, the number of its tape, its ticks, and whether it is doomed."""
    counts: tuple[PositiveInt, NonNegativeInt, bool, int, int]
    """The other fields of a `SpotRecord`."""


class _StoredLead(BaseModel, defer_build=True):
    tape: int
    """Its number."""
    area: str
    begin: int
    target: Spot
    is_a_fault: bool
    news: int


class _Checkpoint(Stored):
    tapes: list[tuple[str, str]]
    """Each is a scenario, and the text of a tape."""
    spots: list[_StoredSpot]
    homes: list[Spot]
    tallies: dict[str, PersonaTally]
    outings_at_last_news: int
    exact_returns: int
    missed_returns: int
    leads: Sequence[_StoredLead] = ()
    followed_faults: Sequence[Spot] = ()


def write_checkpoint(folder: Path, state: SearchState) -> None:
    numbers: dict[int, int] = {}
    tapes: list[tuple[str, str]] = []

    def number_of(scenario: str, tape: Tape) -> int:
        if id(tape) not in numbers:
            numbers[id(tape)] = len(tapes)
            tapes.append((scenario, tape.as_toml))
        return numbers[id(tape)]

    leads = [
        _StoredLead(**each._asdict() | {"tape": number_of(each.scenario, each.tape)}) for each in state.leads.waiting
    ]
    spots = []
    for spot, record in state.archive.spots.items():
        ways = [
            (states, number_of(way.scenario, way.tape), way.ticks, way.is_doomed) for states, way in record.ways.items()
        ]
        counts = record.visits, record.returns, record.was_left, record.stuck, record.tries
        spots.append(_StoredSpot(spot=spot, ways=ways, counts=counts))
    checkpoint = _Checkpoint(
        version=1,
        tapes=tapes,
        spots=spots,
        homes=list(state.archive.homes),
        tallies=state.tallies,
        outings_at_last_news=state.outings_at_last_news,
        exact_returns=state.exact_returns,
        missed_returns=state.missed_returns,
        leads=leads,
        followed_faults=state.leads.followed_faults,
    )
    write_object(folder / CHECKPOINT_NAME, checkpoint.model_dump(mode="json"), indent=None)


def read_checkpoint(folder: Path, scenarios: Container[str]) -> SearchState:
    """The state of a search that has yet to begin, if there is none."""
    path = folder / CHECKPOINT_NAME
    if not path.exists():
        return SearchState()
    stored = _Checkpoint.read(path, _FIX)
    if any(scenario not in scenarios for scenario, _ in stored.tapes):
        raise Refusal(f"{path} is of other scenarios than its playtest. {_FIX}")
    archive = Archive()
    archive.homes = set(stored.homes)
    try:
        tapes = [(scenario, Tape.of(tomllib.loads(text), path)) for scenario, text in stored.tapes]
        for each in stored.spots:
            ways = {states: Way(*tapes[number], ticks, is_doomed) for states, number, ticks, is_doomed in each.ways}
            archive.spots[each.spot] = SpotRecord(ways, *each.counts)
            archive.place_count += len(ways)
        waiting = [
            Lead(
                tapes[each.tape][0], each.area, tapes[each.tape][1], each.begin, each.target, each.is_a_fault, each.news
            )
            for each in stored.leads
        ]
    except (tomllib.TOMLDecodeError, IndexError) as error:
        raise Refusal(f"{path} is damaged. {_FIX}") from error
    leads = LeadList(waiting, list(stored.followed_faults))
    return SearchState(
        archive, stored.tallies, stored.outings_at_last_news, stored.exact_returns, stored.missed_returns, leads
    )


def map_of(archive: Archive) -> StoredMap:
    areas: dict[str, dict[tuple[int, int], int]] = {}
    for spot, record in archive.spots.items():
        if spot.square:
            squares = areas.setdefault(spot.area, {})
            square = spot.square[0], spot.square[-1]
            visits = 0 if record.best_way.is_doomed else record.visits
            squares[square] = max(squares.get(square, 0), visits)
    listed = {name: [(*square, visits) for square, visits in squares.items()] for name, squares in areas.items()}
    return StoredMap(version=1, areas=listed)
