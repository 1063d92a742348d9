"""The rules of discovery, on made-up games that need no engine."""

import base64
import random

import numpy as np
import pytest

from runbox_desktop.games.engine import GameNumber
from runbox_desktop.games.protocol import NodeOrigin, Survey, SurveyedNode
from runbox_desktop.games.tape import Hold, PointerMove, Tape
from runbox_desktop.services.setup.effects import Motion, effect_of
from runbox_desktop.services.setup.player import Cut, likeliest, rounds_of_cuts
from runbox_desktop.services.setup.ranking import Ranked, rank, values_to_try, with_ticks
from runbox_desktop.services.setup.tape_ends import first_tick_for, without_closing
from runbox_desktop.services.setup.trails import first_differences, partings


def number(name, value=100.0, **more):
    return GameNumber(name, name, value, **more)


def effects(numbers, play):
    """`play` gives where the player ends, from all values. Also returns how many replays it took."""
    usual = {each.path: each.value for each in numbers}
    replays, shares = [], []

    def attempt(values):
        replays.append(values)
        end = play(usual | values)
        return None if end is None else abs(end - play(usual))

    ranked = rank(numbers, attempt, 2, shares.append)
    assert shares == sorted(shares)
    return {each.number.name: each.effect for each in ranked if each.effect}, len(replays)


@pytest.mark.parametrize("seed", range(20))
def test_every_live_number_is_found_and_no_dead_one(seed):
    chance = random.Random(seed)
    numbers = [number(f"n{at}", chance.choice([3, 40, -7.5, 0.9, 0.0]), is_near=at < 50) for at in range(70)]
    weights = {each.name: chance.uniform(1, 9) for each in chance.sample(numbers, 8)}
    found, replays = effects(numbers, lambda values: sum(values[name] * weight for name, weight in weights.items()))
    assert found.keys() == weights.keys()
    assert replays < 70


def test_a_limit_that_only_shows_when_it_is_lowered_is_found():
    found, _ = effects([number("speed"), number("limit", 130.0)], lambda values: min(values["speed"], values["limit"]))
    assert found.keys() == {"speed", "limit"}


def test_changes_that_would_cancel_out_in_a_group_are_found():
    numbers = [number(f"n{at}") for at in range(20)]
    assert effects(numbers, lambda values: values["n0"] / values["n1"])[0].keys() == {"n0", "n1"}


def test_a_change_that_crashes_hides_no_neighbour_and_is_tried_the_other_way():
    numbers = [number(f"n{at}") for at in range(20)]

    def play(values):
        return None if values["n0"] > 100 or values["n2"] != 100 else values["n0"] + values["n1"]

    assert effects(numbers, play)[0].keys() == {"n0", "n1"}


@pytest.mark.parametrize(
    ("value", "limits", "tried"),
    [
        (100.0, None, [125, 50]),
        (-400, None, [-500, -200]),
        (1, None, [2, 0]),
        (0.9, None, [0.675, 1.35]),
        (0.0, None, [0.5]),
        (10, (8, 10), [8]),
    ],
)
def test_a_change_keeps_the_type_and_the_range(value, limits, tried):
    found = values_to_try(number("n", value, limits=limits))
    assert found == tried
    assert {type(each) for each in found} == {type(value)}


def test_a_small_whole_number_does_not_rank_higher_for_its_larger_step():
    found, _ = effects([number("whole", 1), number("real", 1.5)], lambda values: values["whole"] + values["real"])
    assert found["whole"] < found["real"]


@pytest.mark.parametrize("name", ["zero_pad", "padding", "first_frame"])
def test_a_number_that_only_picks_the_sprite_is_not_ticked_however_far_it_moves_the_player(name):
    ranked = with_ticks([Ranked(number(name), 500), Ranked(number("speed"), 40)])
    assert [each.number.name for each in ranked if each.is_ticked] == ["speed"]


def test_what_is_ticked_is_feel():
    ranked = [
        Ranked(number("unused")),
        Ranked(number("start_x"), 500),
        Ranked(number("gravity_amount", code="fall += 25"), 400),
        Ranked(number("jump_speed"), 80),
        Ranked(number("run_speed"), 90),
        Ranked(number("wobble"), 0.5),
    ]
    assert [(each.number.name, each.is_ticked) for each in with_ticks(ranked)] == [
        ("start_x", False),
        ("gravity_amount", False),
        ("run_speed", True),
        ("jump_speed", True),
        ("wobble", False),
        ("unused", False),
    ]


def motion(places, name="hero.x"):
    return Motion.of([{name: "" if each is None else str(each)} for each in places], 60)


def test_a_tiny_change_that_grows_by_chance_ranks_below_a_plain_one():
    usual = motion([0] * 300)
    chaotic = motion([0.01] * 200 + [900] * 100)
    plain = motion([min(tick, 50) for tick in range(300)])
    assert 0 < effect_of(usual, chaotic) < effect_of(usual, plain) == 50


def walk_with_a_teleport(speed, head_start=0, lands_at=-1000):
    places = [head_start + speed * tick for tick in range(50)]
    return motion([each if each < 20 else each + lands_at for each in places])


def test_reaching_a_door_a_tick_sooner_is_a_small_effect():
    usual = walk_with_a_teleport(1)
    assert usual.reach == 48
    assert effect_of(usual, walk_with_a_teleport(1, head_start=1)) == 1
    assert effect_of(usual, walk_with_a_teleport(1.25)) == pytest.approx(12.25)


def test_the_length_of_a_teleport_counts_and_so_do_the_steps_on_a_grid():
    assert effect_of(walk_with_a_teleport(1), walk_with_a_teleport(1, lands_at=-1250)) == 250
    assert motion([32 * (tick // 20) for tick in range(100)]).reach == 128


def test_a_player_that_is_gone_for_a_while_has_not_moved_and_a_turn_counts():
    assert effect_of(motion([None, 5, 5, 5]), motion([5, 5, None, 5])) == 0
    assert effect_of(motion([0, 0], "turn"), motion([0, 1], "turn")) > 0
    assert effect_of(motion([3.14159], "turn"), motion([-3.14159], "turn")) == 0


def node(key, moves_at=None, role="placed", script="", **more):
    rows = [[0] * 7] if moves_at is None else [[0] * 7, [moves_at, 5, 0, 0, 0, 0, 0]]
    trail = base64.b64encode(np.array(rows, "<f4").tobytes()).decode()
    origin = NodeOrigin(scenes=[], script=script)
    return SurveyedNode(key=key, path=key, type="", role=role, origin=origin, trail=trail, **more)


@pytest.mark.parametrize(
    "nodes",
    [
        [node("/M/It", 20, "solid", "a", reads_input=True), node("/M/Ball", 90, "body", "b")],
        [node("/M/Car/It", 22, "body"), node("/M/Car/Model", 20), node("/M/Car", None, script="a", reads_input=True)],
        [node("/M/It", 20, "body", "a"), node("/M/Ground", 20, "solid", "b"), node("/M/Eye", 20, "camera", "c")],
        [node("/M/Chaser", 21, "body", "b"), node("/M/It", 20, "body", "a", reads_input=True)],
    ],
    ids=["a paddle", "a body below a still root", "a bird", "a chased hero"],
)
def test_the_player_is_told_from_what_follows_it(nodes):
    whole = Survey(nodes=nodes, until=100)
    cut = Survey(still=[each.key for each in nodes], until=100)
    assert likeliest(whole, [partings(whole, cut, 100)]).key.endswith("/It")


def test_a_cut_keeps_the_presses_of_the_menu():
    tape = Tape(600, {"accept": [Hold(5, 8)], "right": [Hold(100, 200)]})
    assert rounds_of_cuts(tape)[0] == [Cut(5), Cut(100)]
    assert Cut(100).of(tape, 60) == Tape(280, {"accept": [Hold(5, 8)], "right": []})


def test_a_node_that_only_one_run_has_or_moves_is_a_difference():
    played = Survey(nodes=[node("/M/Gun", 30), node("/M/Shot", 50, born=40)], until=100)
    replayed = Survey(still=["/M/Gun"], until=100)
    assert first_differences(replayed, played, 100) == {"/M/Gun": 30, "/M/Shot": 40}
    assert first_differences(replayed, played, 30) == first_differences(played, played, 100) == {}


def test_the_walk_to_the_close_button_is_left_out():
    aim = [PointerMove(tick, 100, tick) for tick in range(10, 50)]
    walk = [PointerMove(tick, tick, 0) for tick in range(130, 160)]
    tape, until = without_closing(Tape(190, {"fire": [Hold(40, 60)]}, pointer_at=aim + walk), 60)
    assert (tape.pointer_at, tape.ticks, until) == (aim, 180, 130)


def test_a_play_by_pointing_goes_on_after_its_last_click():
    moves = [PointerMove(tick, tick % 50, 9) for tick in range(20, 600)]
    tape, _ = without_closing(Tape(900, {"mouse:left": [Hold(10, 12)]}, pointer_at=moves), 60)
    assert (tape.pointer_at, tape.ticks) == (moves, 719)


def test_the_keys_that_close_the_window_are_left_out():
    holds = {"right": [Hold(10, 50)], "key:Alt": [Hold(280, 300)], "key:F4": [Hold(299, 300)]}
    tape, until = without_closing(Tape(300, holds), 60)
    assert (tape.holds, tape.ticks, until) == ({"right": [Hold(10, 50)]}, 170, 170)


def test_a_run_begins_a_little_before_the_player_is_first_moved():
    tape = Tape(600, {"accept": [Hold(50, 55)], "right": [Hold(300, 400)]})
    falling_at_first = [*range(60, 70), *range(301, 400)]
    assert first_tick_for(tape, 58, falling_at_first, 60) == 271
    assert first_tick_for(tape, 290, falling_at_first, 60) == 290
