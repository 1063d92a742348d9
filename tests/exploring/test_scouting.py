from random import Random

import pytest

from runbox_desktop.games.running_game import ScriptError
from runbox_desktop.sources.playtest.exploring.pressing import SCOUTS_MANNER
from runbox_desktop.sources.playtest.exploring.rewinding import Rewinder
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape
from tests.exploring.tiles import TILE, WALK, InOrder, TileGame, TileHarness, search_of

LEDGES = """
#                                  #
#                                  #
#                                ###
#                            ##    #
#                        ##        #
#                    ##            #
#                ##                #
#            ##                    #
#        ##                        #
# S  ##                            #
####^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^#
"""
TWO_ROOMS = """
#          #        #
#          #        #
# S        #        #
#####################
"""
EXPLORER = {"explorer": "explore"}


@pytest.fixture
def world(tmp_path):
    return lambda picture: TileHarness(picture, tmp_path)


def play(search, rounds):
    return [report for _ in range(rounds) for report in search.play_round(InOrder)]


@pytest.mark.parametrize("seed", range(5))
def test_any_piece_of_a_tape_plays_from_its_bookmark_as_it_did(world, seed):
    search, random = search_of(world(LEDGES)), Random(seed)
    tape = search.bearings.gamepad.pressed_on(WALK, WALK.ticks, 200, SCOUTS_MANNER, search.game.rate, random)
    played = PlayedTape(tape, 0)
    with search.game.opened("go", played) as game:
        bookmarks = [(game.remember(), played.ticks) for _ in game.play_on(played, None, 5)]
        rewinder = Rewinder(game, tape)
        for bookmark, begin in random.sample(bookmarks[:-4], 10):
            pieces = rewinder.play_from(bookmark, tape._replace(ticks=begin + 20), begin, 5)
            assert [row for rows in pieces for row in rows] == played.rows[begin : begin + 20]


def test_a_lead_takes_the_player_where_the_scout_saw_it(world):
    search = search_of(world(LEDGES), EXPLORER)
    leads = [lead for report in play(search, 2) for lead in report.leads]
    assert leads
    for lead in leads:
        (row,) = search.game.play("go", lead.tape, lead.tape.ticks - 1).rows
        assert (search.bearings.grid.spot_in(row, "go"), row["on_floor"]) == (lead.target, True)


def test_where_only_a_wrong_bookmark_leads_is_no_place(world, monkeypatch):
    def into_the_other_room(game, _):
        game._x = 16 * TILE

    search = search_of(world(TWO_ROOMS), EXPLORER)
    monkeypatch.setattr(TileGame, "go_back", into_the_other_room)
    assert any(report.scouted_ticks for report in play(search, 3))
    grid = search.bearings.grid
    assert max(grid.middle_of(spot.square)[0] for spot in search.state.archive.spots) < 12 * TILE


@pytest.mark.parametrize("method", ["remember", "go_back"])
def test_an_error_that_comes_from_bookmarks_is_no_finding(world, monkeypatch, method):
    def fail(*_):
        raise ScriptError("It failed.", what="A setter failed", where="res://coin.gd:3")

    search = search_of(world(TWO_ROOMS), EXPLORER)
    monkeypatch.setattr(TileGame, method, fail)
    reports = play(search, 3)
    assert [each.sighting for each in reports if each.sighting] == []
    assert all(each.arrivals for each in reports)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_scouts_climb_ledges_that_wandering_does_not(world, seed):
    def has_climbed(personas):
        search = search_of(world(LEDGES), personas, seed)
        while search.state.ticks < 40_000:
            search.play_round(InOrder)
        return any(search.bearings.grid.middle_of(spot.square)[0] > 33 * TILE for spot in search.state.archive.spots)

    assert (has_climbed(EXPLORER), has_climbed({"random": "random"})) == (True, False)
