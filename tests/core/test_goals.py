import random
import tomllib
from pathlib import Path

import numpy as np
import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.tracks.designer_measures import designer_measures
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_box import GoalBox, box_in, ends_in_the_air, proposed_goal, with_box
from runbox_desktop.core.tracks.goal_judging import judge_goal
from runbox_desktop.core.tracks.named_measures import work_out
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.core.tracks.tracks import NO_TRACKS, Track, Tracks
from runbox_desktop.games.tape import Tape

LEDGE = Path(__file__).parents[1] / "released/3/project/tapes/hop/ledge.toml"


def tracks_of(columns):
    def track(name, values):
        ticks = np.arange(len(values))
        if values and isinstance(values[0], str):
            states = list(dict.fromkeys(values))
            return Track(name, "state", ticks, np.array([states.index(each) for each in values]), states)
        if values and isinstance(values[0], bool):
            return Track(name, "flag", ticks, np.array(values))
        return Track(name, "number", ticks, np.array(values, float))

    last = max(map(len, columns.values())) - 1
    return Tracks({name: track(name, values) for name, values in columns.items()}, 0, last)


HOP = tracks_of(
    {
        "hero.x": [0, -3, 20, 30],
        "hero.y": [9, 4, 2, 9],
        "on_floor": [True, False, False, True],
        "state": ["idle", "rise", "fall", "run"],
        "empty": [],
    }
)
COIN = [Event(2, "coin", None, None, {})]


@pytest.mark.parametrize(
    ("key", "text", "miss"),
    [
        ("end", "hero.x > 29", None),
        ("end", "hero.x>30", "is not true at the end, where hero.x is 30"),
        ("end", "not on_floor", "is not true at the end"),
        ("end", "state = 'run'", None),
        ("end", "state = idle", "is not true at the end, where state is run"),
        ("end", "empty > 1", "is not known at the end, where empty has no value"),
        ("happens", "coin", None),
        ("happens", "coin2", "never happened"),
        ("happens", "state = idle", None),
        ("happens", "on_floor:off", None),
        ("happens", "hero.y < 2", "never happened"),
        ("never", "on_floor", "happened at tick 0"),
        ("never", "on_floor:on", "happened at tick 3"),
        ("never", "|hero.x| > 2", "happened at tick 1"),
        ("never", "|hero| < 5.1", "happened at tick 1"),
        ("never", "|hero| < 5", None),
        ("never", "coin", "happened at tick 2"),
        ("never", "empty > 1", "can't be ruled out, as empty has no values"),
    ],
)
def test_a_goal_says_what_was_missed(key, text, miss):
    outcome = judge_goal(Goal(**{key: (text,)}), HOP, COIN, known_events=["coin1", "coin2"])
    assert outcome.misses == ((f"“{text}” {miss}",) if miss else ())
    assert not outcome.cautions


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("end", "hero.xx > 3", "the nearest is hero.x"),
        ("end", "coin", "belongs under happens"),
        ("end", "hero.x", "not a flag"),
        ("never", "on_flor", "the nearest is on_floor"),
        ("never", "on_flor:off", "the nearest is on_floor"),
        ("never", "Coin", "the nearest is coin"),
        ("never", "state > 1", "not a number"),
        ("never", "|state| > 1", "not a number"),
        ("happens", "cion", "the nearest is coin"),
    ],
)
def test_a_wrong_name_is_refused_with_the_nearest(key, text, message):
    with pytest.raises(Refusal, match=message):
        judge_goal(Goal(**{key: (text,)}), HOP, COIN)


@pytest.mark.parametrize(
    ("key", "text", "is_reached"),
    [
        ("never", "hero.y > 400", False),
        ("never", "dead", False),
        ("end", "not dead", False),
        ("end", "has_key", True),
    ],
)
def test_a_track_that_stops_with_its_node_meets_no_goal(key, text, is_reached):
    columns = {"hero.y": [1, 2, 390], "dead": [False] * 3, "has_key": [False, True], "input.right": [True] * 9}
    assert judge_goal(Goal(**{key: (text,)}), tracks_of(columns), (), frames=9).is_reached == is_reached


def test_an_event_that_was_only_counted_has_happened():
    assert not judge_goal(Goal(never=("died",)), HOP, (), known_events=["died"], counted=["died"]).is_reached


@pytest.mark.parametrize(("easing", "held", "ticks"), [(0.1, 30, None), (0.04, 45, None), (0.1, 90, 44)])
def test_a_speed_that_eases_has_its_time_only_once_it_has_settled(easing, held, ticks):
    speeds = [0, *(300 * (1 - (1 - easing) ** tick) for tick in range(1, held + 1)), 0]
    tracks = tracks_of({"speed": speeds, "run": [False, *[True] * held, False]})
    rule = NamedMeasure.model_validate({"from": "run:on", "to": "run:off", "track": "speed", "take": "to_max"})
    assert work_out(rule, [], tracks, {}).value == ticks


def test_a_never_that_cannot_be_checked_is_no_silent_pass():
    died, fell = Goal(never=("died",)), Goal(never=("hero.y > 400",))
    assert "not known to have an event" in judge_goal(died, HOP, COIN).check.detail
    assert judge_goal(died, HOP, COIN, known_events=["died"]).check == ("goal", True, None)
    assert "state was fall" in judge_goal(Goal(never=("state = Fall",)), HOP, ()).cautions[0]
    assert "hero.y ends at tick 3" in judge_goal(fell, HOP, (), frames=90).misses[0]
    with pytest.raises(Refusal, match="no such event or track"):
        judge_goal(died, HOP, COIN, knows_all_events=True)
    with pytest.raises(Refusal, match="it has no tracks"):
        judge_goal(fell, NO_TRACKS, ())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('end = ["hero.x >= 7"]', "Did you mean “hero.x > 7”"),
        ('never = ["state == dead"]', "Did you mean “state = dead”"),
        ('never = ["state != run"]', "is not a condition"),
        ('never = ["hero.y > 4,5"]', "one number"),
        ('never = ["hero.y > nan"]', "one number"),
        ('never = ["!on_floor"]', "is not a condition"),
        ('never = ["|hero.y > 4"]', "is not a condition"),
        ('never = [""]', "is not a condition"),
        ('never = ["died or fell"]', "joins two"),
        ('end = ["on_floor:on"]', "is a moment"),
        ('ends = ["a"]', 'Did you mean "end"'),
        ("end = [3]", "Write a list of conditions"),
        ("leeway = 4", "nothing to reach"),
    ],
)
def test_a_mistyped_goal_is_refused_when_the_tape_is_read(line, message):
    with pytest.raises(Refusal, match=message):
        Tape.of(tomllib.loads(f"ticks = 9\n[goal]\n{line}"), Path("tape.toml"))


def test_a_released_goal_is_read_whole_and_is_no_part_of_the_mark():
    tape = Tape.read(LEDGE)
    assert tape.goal == Goal(("hero.x > 700", "on_floor"), ("coin",), ("died", "|velocity.y| > 900"), 6)
    assert tape.as_toml == LEDGE.read_text()
    assert tape.mark == tape._replace(goal=None).mark


def measured(line, tracks):
    return work_out(NamedMeasure.model_validate(line), (), tracks, {})


def test_a_condition_is_a_moment_on_each_tick_where_it_becomes_true():
    chance = random.Random(1)
    for _ in range(50):
        values = [chance.randint(-3, 3) for _ in range(20)]
        spans = measured({"from": "|v| > 1", "to": "|v| < 2"}, tracks_of({"v": values})).spans
        assert [each.start for each in spans] == [t for t in range(1, 20) if abs(values[t - 1]) <= 1 < abs(values[t])]
    assert measured({"from": "not on_floor", "to": "on_floor"}, HOP).value == 2
    assert "Did you mean “hero.x > 3”" in measured({"from": "hero.x >= 3", "to": "on_floor"}, HOP).reason
    assert "the nearest is on_floor" in measured({"from": "on_flor", "to": "on_floor"}, HOP).reason


def test_a_play_reaches_the_goal_that_is_proposed_from_it():
    chance = random.Random(2)
    for _ in range(100):
        size, start = 10 ** chance.uniform(-2, 4), chance.uniform(-1e4, 1e4)
        columns = {f"hero.{axis}": [start + chance.uniform(0, size) for _ in range(5)] for axis in "xyz"}
        tracks = tracks_of(columns | {"on_floor": [chance.random() < 0.5] * 5})
        goal = proposed_goal(tracks)
        assert judge_goal(goal, tracks, ()).is_reached
        assert ("on_floor" in goal.end) == tracks.by_name["on_floor"].at(4)
        assert with_box(goal, box_in(goal)) == goal
    assert proposed_goal(HOP).end == ("hero.x > 26.7", "hero.x < 33.3", "hero.y > 5.7", "hero.y < 12.3", "on_floor")
    assert proposed_goal(NO_TRACKS) is None


def test_only_a_play_that_left_the_floor_ends_in_the_air():
    floors = ([True, False], [False, True], [False, False])
    assert [ends_in_the_air(tracks_of({"on_floor": each})) for each in floors] == [True, False, False]
    assert not ends_in_the_air(NO_TRACKS)


def test_a_box_is_moved_or_taken_away_and_the_rest_of_the_goal_stays():
    goal = Goal(("on_floor", "hero.x > 700", "coins > 2"), never=("died",))
    assert box_in(goal) == GoalBox("hero", {"x": (700, None)})
    assert with_box(goal, GoalBox("hero", {"y": (None, -2.5)})).end == ("on_floor", "hero.y < -2.5", "coins > 2")
    assert with_box(goal, None) == Goal(("on_floor", "coins > 2"), never=("died",))


def jump_onto_a_ledge(is_3d):
    """It moves 2 ticks after the press, takes 4 ticks to reach 4 a tick, and rises 145 to land 100 higher."""
    along = [0] * 7 + [1, 2, 3] + [4] * 30 + [3, 2, 1] + [0] * 7
    up = [0] * 20 + [13, 60, 40, 32, 0, -20, -25] + [0] * 23
    columns = {
        "input.right": [5 <= tick < 40 for tick in range(50)],
        "input.jump": [20 <= tick < 24 for tick in range(50)],
        "on_floor": [not 20 <= tick < 26 for tick in range(50)],
    }
    shares = {"x": (along, -0.6), "y": (up, 1), "z": (along, 0.8)} if is_3d else {"x": (along, -1), "y": (up, -1)}
    for axis, (steps, share) in shares.items():
        columns[f"velocity.{axis}"] = [60 * share * step for step in steps]
        columns[f"hero.{axis}"] = (500 + share * np.cumsum(steps)).tolist()
    return tracks_of(columns)


@pytest.mark.parametrize(("is_3d", "unit"), [(False, "px"), (True, "m")])
def test_set_up_measures_what_a_designer_would(is_3d, unit):
    tracks = jump_onto_a_ledge(is_3d)
    values = {name: measured(line, tracks) for name, line in designer_measures(tracks).items()}
    assert {name: (round(each.value, 6), each.unit) for name, each in values.items()} == {
        "height": (145, unit),
        "to_top": (4, "ticks"),
        "air": (6, "ticks"),
        "length": (28, unit),
        "to_speed": (6, "ticks"),
        "stopping": (6, unit),
        "delay": (2, "ticks"),
    }
    assert (
        measured({"from": "on_floor:off", "to": "on_floor:on", "track": "hero.y", "take": "range"}, tracks).value == 132
    )


@pytest.mark.parametrize("left_from", [8, 10])
def test_a_run_the_other_way_is_not_taken_for_the_stopping_distance(left_from):
    steps = [0] * 3 + [2] * 7 + [-2] * 10 + [0] * 5
    columns = {
        "input.right": [3 <= tick < 10 for tick in range(25)],
        "input.left": [left_from <= tick < 20 for tick in range(25)],
        "on_floor": [True] * 25,
        "velocity.x": [60 * step for step in steps],
        "hero.x": np.cumsum(steps).tolist(),
        "hero.y": [0] * 25,
    }
    assert set(designer_measures(tracks_of(columns))) == {"to_speed", "delay"}


def test_set_up_defines_no_measure_that_the_tape_does_not_show():
    still = {name: [0] * 9 for name in ("hero.x", "hero.y", "velocity.x", "velocity.y")}
    pressed = {"on_floor": [True] * 9, "input.right": [2 < tick < 6 for tick in range(9)]}
    assert designer_measures(tracks_of(still | pressed)) == {}


def flaps(velocity_name, per_second):
    """It falls, and each press sends it up by 4, 3, 2 and 1. It stands still for a tick at the top."""
    steps = [0, 1, 2, 3] + [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5] * 2
    columns = {
        "input.flap": [tick in (4, 5, 14, 15) for tick in range(24)],
        "hero.x": [0] * 24,
        "hero.y": np.cumsum(steps).tolist(),
        "velocity.x": [0] * 24,
        velocity_name: [per_second * step for step in steps],
    }
    return tracks_of(columns)


@pytest.mark.parametrize(("name", "per_second"), [("velocity.y", 60), ("velocity_y", 1)])
def test_a_flap_has_a_height_and_is_not_taken_for_a_run(name, per_second):
    tracks = flaps(name, per_second)
    values = {name: measured(line, tracks).value for name, line in designer_measures(tracks).items()}
    assert values == {"height": 10, "to_top": 4}


def test_a_velocity_that_counts_upwards_is_not_used():
    assert designer_measures(flaps("velocity_y", -1)) == {}


def test_a_walk_seen_from_above_is_not_taken_for_a_fall():
    steps = [0] * 3 + [1, 2, 3, 4, 5, 6, 7, 8, 8, 8] + [6, 4, 2] + [0] * 4
    columns = {"input.down": [3 <= tick < 13 for tick in range(20)], "hero.x": [0] * 20, "velocity.x": [0] * 20}
    tracks = tracks_of(columns | {"hero.y": np.cumsum(steps).tolist(), "velocity.y": [60 * step for step in steps]})
    assert measured(designer_measures(tracks)["stopping"], tracks).value == 12
