"""A search that loads the scene again, in games where that is exact and where it is not."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.sources.playtest.exploring import outings, reloading
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame
from runbox_desktop.sources.playtest.exploring.reloading import Reloader, reloader_for
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape
from tests.exploring.test_search import LONG_WAY, PICKUP, PIT, ROOM, play, summary
from tests.exploring.tiles import WALK, InOrder, TileHarness, search_of

CORRIDOR = "#S               E#\n###################"


@pytest.fixture
def world(tmp_path):
    return lambda picture: TileHarness(picture, tmp_path)


def reloading_search(harness):
    search = search_of(harness)
    search.reloader = Reloader(search.game, 2)
    harness.started.clear()
    return search


def play_one(search, scenario):
    played = PlayedTape(WALK, 0)
    with search.reloader.opened(scenario, played) as game:
        list(game.play_on(played, None))
        game.catch_up()
    return game


def start_further_on(game):
    x, y = next(at for at, tile in game._tiles.items() if tile == "S")
    game._tiles |= {(x, y): " ", (x + 2, y): "S"}
    game._restart()


def test_an_exact_reload_changes_nothing_but_how_many_processes_are_started(world):
    fresh, reloaded = search_of(world(LONG_WAY)), reloading_search(world(LONG_WAY))
    play(fresh, 6)
    with ThreadPoolExecutor(2) as pool:
        play(reloaded, 6, pool)
    started = reloaded.game.harness.started
    assert summary(reloaded) == summary(fresh)
    assert reloaded.reloader.is_on
    assert len(started) < reloaded.state.outings / 2
    reloaded.reloader.stop()
    assert all(each.is_closed for each in started)


@pytest.mark.parametrize("leave_over", [start_further_on, lambda game: game._touch("E")])
def test_what_only_a_reload_brings_about_is_neither_a_place_nor_a_finding(world, leave_over):
    fresh, reloaded = search_of(world(ROOM)), reloading_search(world(ROOM))
    reloaded.game.harness.leave_over = leave_over
    play(fresh, 3)
    assert [each.sighting for each in play(reloaded, 3) if each.sighting] == []
    assert summary(reloaded) == summary(fresh)
    assert not reloaded.reloader.is_on
    assert all(each.is_closed for each in reloaded.game.harness.started)


@pytest.mark.parametrize(("drift", "goes_on"), [(0.001, True), (0.1, False)])
def test_only_rounding_is_no_difference(world, drift, goes_on):
    harness = world(ROOM)
    search = reloading_search(harness)
    harness.more_tracks = lambda: {"speed": 1.0 + (drift if harness.started[-1].was_reloaded else 0)}
    for _ in range(2):
        play_one(search, "go")
    assert (search.reloader.reloads, search.reloader.is_on) == (1, goes_on)


def test_a_way_that_a_late_difference_has_spoilt_is_not_blamed_on_the_game(world):
    search = reloading_search(world(LONG_WAY))
    play(search, 2)
    search.game.harness.leave_over = start_further_on
    play(search, 6)
    assert (search.reloader.is_on, search.state.missed_returns) == (False, 0)


def test_the_game_s_own_error_is_met_as_in_fresh_processes_and_the_reloading_goes_on(world):
    fresh, reloaded = search_of(world(PICKUP.format("E"))), reloading_search(world(PICKUP.format("E")))
    met = [[each.sighting for each in play(search, 4) if each.sighting] for search in (fresh, reloaded)]
    assert met[0] == met[1] != []
    assert reloaded.reloader.is_on


def test_a_fault_is_kept_though_the_time_runs_out_as_it_is_met(world, monkeypatch):
    search = reloading_search(world(CORRIDOR))
    clock, run = SimpleNamespace(monotonic=lambda: 0), search.game.harness.run

    def run_late_the_second_time(*arguments):
        if search.game.harness.started:
            clock.monotonic = lambda: 2
        return run(*arguments)

    search.tapes = {"go": Tape(80, {"right": [Hold(0, 80)]})}
    search.game.harness.run = run_late_the_second_time
    monkeypatch.setattr(outings, "time", clock)
    (report,) = search.play_round(InOrder, until=1)
    assert report.sighting.kind == "error"


def test_a_dead_end_is_tried_only_in_fresh_processes(world):
    search = reloading_search(world(PIT))
    tries = [each for each in play(search, 12) if each.outing.is_a_try_to_get_out]
    assert search.reloader.is_on
    assert {each.may_be_reloaded for each in tries} == {False}


def test_processes_are_few_and_each_plays_only_so_often(world, monkeypatch):
    monkeypatch.setattr(reloading, "_MOST_PLAYS_OF_A_PROCESS", 3)
    search = reloading_search(world(ROOM))
    games = [play_one(search, "go") for _ in range(4)]
    assert [each is games[0] for each in games] == [True, True, True, False]
    for scenario in "abcd":
        play_one(search, scenario)
    assert len([each for each in search.game.harness.started if not each.is_closed]) == 2


@pytest.mark.parametrize(
    ("budget", "warnings", "reloads"),
    [
        (SearchBudget(), {}, True),
        (SearchBudget(seconds=None, ticks=1000), {}, False),
        (SearchBudget(), {"does-not-replay": "It does not."}, False),
    ],
)
def test_a_search_that_must_repeat_or_can_not_be_compared_does_not_reload(world, budget, warnings, reloads):
    search = search_of(world(ROOM))
    ready = ReadyGame(search.game, search.bearings._replace(warnings=warnings), search.tapes, 2)
    with reloader_for(ready, budget) as reloader:
        assert (reloader is not None) == reloads
