import math
import random
from statistics import median

import pytest

from runbox_desktop.core.tuning.fit import MOST_TRIES, Axis, Goal, fit, slopes_along, strongest

AXES = {"speed": Axis(300, 1200, 1), "gravity": Axis(600, 3000, 0)}
START = {"speed": 600.0, "gravity": 1400.0}


class Jump:
    """A jump in whole ticks, which is not seen to land if it lasts too long."""

    def __init__(self):
        self.tried = []

    def __call__(self, values):
        self.tried.append(values)
        values = START | values
        air = math.ceil(120 * values["speed"] / values["gravity"])
        if air > 150:
            return {"height": None, "air": None}
        return {"height": values["speed"] ** 2 / values["gravity"] / 2, "air": air}


def goals_of(**wanted):
    return {name: Goal.near(value, in_ticks=name == "air") for name, value in wanted.items()}


def is_reached(goals, values):
    return all(goal.is_met_by(Jump()(values)[name]) for name, goal in goals.items())


def test_whatever_some_values_give_is_reached_in_few_tries_inside_the_ranges():
    rng, counts = random.Random(1), []
    while len(counts) < 150:
        wanted = Jump()({name: axis.at(rng.random()) for name, axis in AXES.items()})
        if wanted["air"] is None:
            continue
        game, goals = Jump(), goals_of(**wanted)
        assert is_reached(goals, fit(AXES, START, goals, game)), wanted
        assert all(AXES[name].low <= value <= AXES[name].high for each in game.tried for name, value in each.items())
        assert all(each["gravity"] % 1 == 0 for each in game.tried)
        counts.append(len(game.tried))
    assert median(counts) <= 12


def test_what_is_out_of_reach_gives_the_nearest_that_was_tried():
    game = Jump()
    assert fit(AXES, START, goals_of(height=1), game) == {"speed": 300, "gravity": 3000}
    assert len(game.tried) <= MOST_TRIES


def test_a_start_that_has_no_value_is_left_behind():
    goals = goals_of(height=100, air=40)
    assert is_reached(goals, fit(AXES, {"speed": 1200.0, "gravity": 600.0}, goals, Jump()))


def test_a_jump_that_ends_at_a_ceiling_is_lowered_without_a_search_of_the_whole_range():
    def measure(values):
        return {"height": min(Jump()(values)["height"], 125)}

    found = fit({"speed": AXES["speed"]}, {"speed": 600.0}, goals_of(height=90), measure, thorough=False)
    assert measure(found)["height"] == pytest.approx(90, rel=0.01)


def test_a_start_that_gives_the_goals_is_not_moved():
    game = Jump()
    assert fit(AXES, START, goals_of(**Jump()(START)), game) == START
    assert len(game.tried) == 1


def test_one_tick_less_is_given_though_the_start_is_within_a_tick():
    found = fit(AXES, START, goals_of(air=Jump()(START)["air"] - 1), Jump())
    assert Jump()(found)["air"] == Jump()(START)["air"] - 1


@pytest.mark.parametrize("measure", [lambda _: {"height": 5}, lambda _: {}, lambda _: {"height": random.random()}])
def test_a_game_that_ignores_its_numbers_ends_the_search(measure):
    random.seed(0)
    assert fit(AXES, START, goals_of(height=100), measure).keys() == START.keys()


def test_the_strongest_numbers_leave_out_one_that_does_nothing_or_nothing_new():
    slopes = {name: slopes_along(name, axis, START, Jump()) for name, axis in AXES.items()}
    slopes |= {"colour": {"height": 0, "air": 0}, "boost": {key: each / 2 for key, each in slopes["speed"].items()}}
    assert strongest(slopes, goals_of(height=128)) == ["speed"]
    assert strongest(slopes, goals_of(height=128, air=52)) == ["speed", "gravity"]
    assert strongest({"colour": slopes["colour"]}, goals_of(height=128)) == []
