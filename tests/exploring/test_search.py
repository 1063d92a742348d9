import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.tape import Hold, Tape, TapeStart
from runbox_desktop.sources.playtest.exploring import pressing, runaways
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.checkpoint import read_checkpoint, write_checkpoint
from runbox_desktop.sources.playtest.exploring.proving import Prover
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape
from runbox_desktop.sources.playtest.exploring.tape_shrinking import presses_in
from tests.exploring.tiles import TILE, WALK, InOrder, TileGame, TileHarness, search_of, stepped

ROOM = """
#              #
#              #
#        ##    #
# S   ##     $ #
################
"""
PICKUP = ROOM.replace("$", "{}")
CELL = "####\n#S #\n####"
HOLE = """
#            #
#            #
# S          #
#######vv#####
"""
PIT = """
#                    #
#                    #
# S                  #
###############   ####
              #   #
              #   #
              #   #
              #####
"""
LONG_WAY = """
#                                                                        #
#                                                                        #
# S                                                                      #
##########  ######  ######  ######  ######  ######  ######  ######  ######
"""
TICKS = SearchBudget(seconds=None, ticks=20_000)


@pytest.fixture
def world(tmp_path):
    return lambda picture: TileHarness(picture, tmp_path)


def play(search, rounds, pool=InOrder):
    return [report for _ in range(rounds) for report in search.play_round(pool)]


def first_sighting(search):
    for _ in range(40):
        for report in search.play_round(InOrder):
            if report.sighting:
                return report.sighting
        if dead_ends := search.dead_ends():
            return dead_ends[0]
    pytest.fail("Nothing was found.")


def summary(search):
    spots = search.state.archive.spots
    ways = [(spot, states, way.tape.mark, way.cost) for spot in spots for states, way in spots[spot].ways.items()]
    return ways, search.state.tallies


def test_every_way_ends_at_its_place(world):
    search = search_of(world(ROOM), progress=["coins"])
    play(search, 3)
    spots = search.state.archive.spots
    assert {spot.progress for spot in spots} == {(0,), (1,)}
    for spot, record in spots.items():
        for states, way in record.ways.items():
            (row,) = search.game.play("go", way.tape._replace(ticks=way.ticks), way.ticks - 1).rows
            assert (search.bearings.grid.spot_in(row, "go"), (row["on_floor"],)) == (spot, states)
    assert search.state.missed_returns == 0


def test_the_result_depends_on_the_seed_and_not_on_threads_or_a_stop(world, tmp_path):
    whole, stopped, other = (search_of(world(LONG_WAY), seed=seed) for seed in (1, 1, 2))
    play(whole, 4)
    play(other, 4)
    with ThreadPoolExecutor(3) as pool:
        play(stopped, 2, pool)
        write_checkpoint(tmp_path, stopped.state)
        stopped.state = read_checkpoint(tmp_path, ["go"])
        play(stopped, 2, pool)
    assert summary(whole) == summary(stopped) != summary(other)


@pytest.mark.slow
def test_it_gets_much_further_than_random_play_with_as_many_ticks(world):
    def furthest(search):
        while search.state.ticks < 30_000:
            search.play_round(InOrder)
        return max(spot.square[0] for spot in search.state.archive.spots)

    seeds = range(4)
    explored = sum(furthest(search_of(world(LONG_WAY), seed=seed)) for seed in seeds)
    by_chance = sum(furthest(search_of(world(LONG_WAY), {"random": "random"}, seed)) for seed in seeds)
    assert explored > 1.5 * by_chance


def test_it_keeps_no_rows_and_no_more_tapes_than_places(world):
    search = search_of(world(CELL))
    play(search, 8)
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is PlayedTape]
    tapes = {id(way.tape) for record in search.state.archive.spots.values() for way in record.ways.values()}
    assert len(tapes) <= search.state.archive.place_count < search.state.outings
    assert search.dead_ends() == []


def test_a_state_that_never_repeats_does_not_fill_the_archive(world):
    harness, clock = world(CELL), itertools.count()
    harness.more_tracks = lambda: {"time": f"{next(clock)} s"}
    search = search_of(harness)
    play(search, 2)
    assert search.state.archive.place_count <= 12 * len(search.state.archive.spots)
    assert list(search.bearings.warnings) == ["does-not-replay"]


@pytest.mark.parametrize(
    ("tile", "kind", "is_late"), [("E", "error", False), ("E", "error", True), ("C", "crash", False)]
)
def test_a_breakdown_is_shrunk_to_a_tape_that_ends_with_its_tick(world, tile, kind, is_late):
    harness = world(PICKUP.format(tile))
    harness.hears_errors_late = is_late
    search = search_of(harness)
    met = first_sighting(search)
    prover = Prover(search.game, search.bearings)
    proof = prover.prove(met, TICKS)
    found = proof.sighting
    assert (found.kind, proof.is_reproduced, proof.is_shortest, found.tape.ticks) == (kind, True, True, found.tick + 1)
    assert [search.game.breaks_within("go", found.tape, found.tick + more) for more in (0, 1)] == [False, True]
    assert abs(found.position[0] - 13.5 * TILE) < TILE
    assert len(presses_in(found.tape)) <= 4
    assert prover.verify(proof) == "still-there"
    harness.draw(ROOM)
    assert prover.verify(proof) == "gone"
    harness.draw(ROOM.replace("S  ", "S #").replace("#        ##", "#   #    ##").replace("#     ", "#   # "))
    assert prover.verify(proof) == "diverged"


def test_what_is_kept_does_not_depend_on_when_an_error_is_heard_of(world):
    prompt, late = search_of(world(PICKUP.format("E"))), search_of(world(PICKUP.format("E")))
    late.game.harness.hears_errors_late = True
    met = [[each.sighting for each in play(search, 4) if each.sighting] for search in (prompt, late)]
    assert met[0] == met[1] != []
    assert met[0][0].title == "res://coin.gd:7: No such coin"
    assert summary(prompt) == summary(late)


def test_a_fault_that_does_not_come_back_is_not_reproduced_and_never_gone(world):
    harness = world(PICKUP.format("E"))
    search = search_of(harness)
    met = first_sighting(search)
    harness.draw(ROOM)
    prover = Prover(search.game, search.bearings)
    proof = prover.prove(met, TICKS)
    assert (proof.is_reproduced, prover.verify(proof)) == (False, "diverged")


def test_a_hole_is_out_of_the_world_and_its_fall_is_no_place(world):
    search = search_of(world(HOLE))
    proof = Prover(search.game, search.bearings).prove(first_sighting(search), TICKS)
    assert (proof.sighting.kind, proof.is_reproduced, len(presses_in(proof.sighting.tape))) == ("out-of-world", True, 1)
    assert 6 * TILE <= proof.sighting.position[0] <= 9 * TILE
    play(search, 4)
    assert max(spot.square[1] for spot in search.state.archive.spots) < 12


@pytest.mark.parametrize(
    ("steps", "departure"),
    [
        ([0] * 10 + [5] * 60, 9),
        ([0] * 10 + [5] * 20 + [-3] * 5 + [5] * 60, 9),
        ([0] * 10 + [5] * 20 + [-3] * 5 + [5] * 20 + [-3] * 5 + [5] * 60, 9),
        ([0] * 10 + [-5] * 4 + [5] * 20 + [-3] * 5 + [5] * 60, 17),
        # It lands, and jumps from there.
        ([0] * 10 + [5] * 20 + [0] * 2 + [-5] * 4 + [5] * 60, 39),
        # The jump in mid-air takes it higher than it was.
        ([0] * 10 + [5] * 4 + [-5] * 8 + [5] * 60, 29),
    ],
)
def test_a_jump_in_mid_fall_does_not_move_the_place_where_the_player_left_the_world(steps, departure):
    positions = [(0, y) for y in itertools.accumulate(steps)]
    assert runaways.departure_of(positions, runaways.Heading(1, 1), 20) == departure


def test_falls_through_one_hole_are_one_finding_at_any_depth(world):
    search = search_of(world(HOLE))
    met, grid = first_sighting(search), search.bearings.grid
    x, y = met.position
    deeper, elsewhere = (met._replace(sign="other", position=at) for at in ((x, y + 900), (x + 900, y)))
    assert (met.is_same_as(deeper, grid), met.is_same_as(elsewhere, grid)) == (True, False)


@pytest.mark.parametrize("picture", [HOLE.replace("v", " "), PIT.replace("#   #\n              #####", "#^^^#")])
def test_a_fall_that_the_game_ends_is_no_finding(world, picture):
    search = search_of(world(picture))
    assert [each.sighting for each in play(search, 6) if each.sighting] + search.dead_ends() == []


def test_walking_on_without_end_is_no_finding(world):
    search = search_of(world(" " * 200 + "S" + " " * 200 + "\n" + "#" * 401), {"completionist": "complete"})
    assert [each.sighting for each in play(search, 2) if each.sighting] == []


def test_a_pit_is_a_dead_end_until_it_has_spikes(world):
    harness = world(PIT)
    search = search_of(harness)
    prover = Prover(search.game, search.bearings)
    met = first_sighting(search)
    in_the_air = met._replace(position=(met.position[0], 5 * TILE))
    proof = prover.prove(in_the_air, TICKS)
    assert (proof.sighting.kind, proof.is_reproduced) == ("dead-end", True)
    assert proof.sighting.title.endswith("in 6 tries of 20 s")
    assert proof.sighting.position[1] > 6 * TILE
    harness.draw(PIT.replace("#   #\n              #####", "#^^^#"))
    assert prover.verify(proof) != "still-there"


def test_an_error_is_no_way_out_of_a_pit(world, monkeypatch):
    search = search_of(world(PIT))
    prover = Prover(search.game, search.bearings)
    proof = prover.prove(first_sighting(search), TICKS)
    step = TileGame._step

    def fails_at_a_jump_in_the_pit(game, jumps):
        if jumps and game._y > 6 * TILE:
            game._touch("E")
        step(game, jumps)

    monkeypatch.setattr(TileGame, "_step", fails_at_a_jump_in_the_pit)
    assert prover.verify(proof) == "still-there"


def test_with_no_player_to_follow_a_fault_that_takes_presses_is_never_gone(world):
    harness = world(PICKUP.format("E"))
    search = search_of(harness)
    met = first_sighting(search)
    prover = Prover(search.game, search.bearings._replace(grid=search.bearings.grid._replace(axes=())))
    proof = prover.prove(met, TICKS)
    harness.is_deaf = True
    assert (proof.is_reproduced, prover.verify(proof)) == (True, "diverged")


def test_falls_at_one_position_of_two_scenes_are_two_findings(world):
    usual, in_cave = (
        search_of(world(HOLE), tape=WALK._replace(start=each)) for each in (None, TapeStart(scene="cave"))
    )
    met, other = first_sighting(usual), first_sighting(in_cave)
    assert met.position == other.position
    assert not met.is_same_as(other, usual.bearings.grid)


def test_a_hang_is_tried_again_and_a_slow_answer_is_none(world):
    harness, walk = world("#S H#\n#####"), Tape(40, {"right": [Hold(25, 40)]})
    assert stepped(harness, timeout=0.001).play("go", walk, 0).breakdown.kind == "hang"
    run, starts = harness.run, []

    def mended_after_once(*arguments):
        if starts:
            harness.draw("#S  #\n#####")
        starts.append(None)
        return run(*arguments)

    harness.run = mended_after_once
    played = stepped(harness, timeout=0.001).play("go", walk, 0)
    assert len(starts) == 2
    assert played.breakdown is None


def test_a_game_that_hears_no_input_says_so(world):
    harness = world(ROOM)
    assert search_of(harness).bearings.warnings == {}
    harness.is_deaf = True
    assert (
        "Pressing left, right, jump changed no track" in search_of(harness).bearings.warnings["input-changed-nothing"]
    )


def test_a_button_that_stops_the_play_is_left_out_unless_a_person_used_it_or_named_it(world):
    harness = world(ROOM)
    harness.more_inputs = ["wave", "atlas", "bomb"]
    assert search_of(harness).bearings.gamepad.names == ["left", "right", "jump", "wave", "bomb"]
    assert search_of(harness, inputs=["right", "atlas"]).bearings.gamepad.names == ["right", "atlas"]
    with_the_map = Tape(20, {"right": [Hold(1, 4)], "atlas": [Hold(6, 7), Hold(9, 10)]})
    assert "atlas" in search_of(harness, tape=with_the_map).bearings.gamepad.names


def test_a_z_that_is_only_there_now_and_then_is_no_axis(world):
    harness, rows = world(ROOM), itertools.count()
    harness.more_tracks = lambda: {"hero.z": 0} if next(rows) % 10 == 9 else {}
    assert search_of(harness).bearings.grid.axes == ("hero.x", "hero.y")


def test_a_mistyped_progress_track_is_refused(world):
    with pytest.raises(Refusal, match="Did you mean coins"):
        search_of(world(ROOM), progress=["coin"])


def test_inputs_that_leave_the_game_are_not_pressed_and_directions_are_paired():
    tape = Tape(50, {"mouse:left": [Hold(5, 5)], "ui_right": [Hold(20, 30)], "ArrowUp": [Hold(20, 25)]}, 10)
    known = ["move_back", "move_forward", "toggle_pause", "quickSave", "ui_cancel", "key:Escape", *tape.holds]
    assert pressing.Gamepad.of(pressing.inputs_for_play(known, [tape]), [tape]).controls == [
        ("move_back", "move_forward"),
        ("ui_left", "ui_right"),
        ("ui_up", "ui_down"),
        ("ArrowLeft", "ArrowRight"),
        ("ArrowUp", "ArrowDown"),
    ]
