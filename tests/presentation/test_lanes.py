from fractions import Fraction

from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.tracks import first_differences
from runbox_desktop.presentation.lanes import lanes_to_show
from runbox_desktop.services.recording.finishing import read_run
from tests import kit
from tests.core.test_goals import tracks_of


def lanes_of(project, a, b):
    run = read_run(kit.write_run(project, "g/s/a"))
    sides = [RunData(run, Fraction(60), tracks_of(columns)) for columns in (a, b)]
    return [lane.name for lane in lanes_to_show(None, sides, first_differences(sides[0].tracks, sides[1].tracks))]


def test_an_axis_that_only_jitters_gets_no_lane(project):
    a = {"hero.y": [0, 0.0016, 0], "hero.z": [0, 2, 4], "velocity.y": [0, 9e-5, 0], "velocity.z": [0, 5, 5]}
    b = {"hero.y": [0.0016, 0, 0], "hero.z": [0, 3, 6], "velocity.y": [9e-5, 0, 0], "velocity.z": [0, 7, 7]}
    assert lanes_of(project, a, b) == ["hero.z", "velocity.z"]


def test_a_curve_that_differs_comes_before_one_that_does_not(project):
    along = {"hero.x": [0, 5000, 20000]}
    assert lanes_of(project, along | {"hero.y": [0, 80, 0]}, along | {"hero.y": [0, 99, 0]}) == ["hero.y", "hero.x"]


def test_a_flag_that_never_changes_gets_no_lane_unless_the_runs_differ_in_it(project):
    a = {"hero.x": [0, 2, 4], "on_floor": [False] * 3, "dashing": [False, True, False]}
    assert lanes_of(project, a, a) == ["hero.x", "dashing"]
    assert lanes_of(project, a, a | {"on_floor": [True] * 3}) == ["hero.x", "on_floor"]
