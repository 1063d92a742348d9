"""The shapes of a run's lane on the timeline, which the window and every export draw."""

import random

import pytest
from PIL import Image, ImageColor

from runbox_desktop.core.runs.markers import Markers
from runbox_desktop.export.marker_drawing import draw_marker_lane
from runbox_desktop.export.page_data import blind_lane_data
from runbox_desktop.presentation.marker_lane import LaneBar, LaneMarker, LaneNumber, MarkerLane
from runbox_desktop.presentation.marker_styles import MarkerStyles
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.sources.runs.scanner import scan
from tests.kit import write_run

JUMP = [("jump", 20, 0), ("land", 80, 125)]


@pytest.fixture
def run_of(project):
    def make(events):
        rows = [{"name": name, "frame": tick, "x": x, "y": 0} for name, tick, x in sorted(events, key=lambda e: e[1])]
        write_run(project, "g/s/a", events=rows, frames=100)
        return scan(project / ".harness-out").runs["g/s/a"]

    return make


def lane_of(run, hidden=()):
    """Ten pixels to a tick."""
    return MarkerLane(Markers(run), 0, 0, 1000, 30, 0, 100, hidden)


def shapes_of(lane, kind):
    return [each for each in lane.shapes(lambda text: 8 * len(text)) if isinstance(each, kind)]


def test_a_lane_has_its_run_its_span_its_number_and_its_markers(run_of):
    assert lane_of(run_of(JUMP)).shapes(lambda text: 40) == [
        LaneBar(0, 14.5, 1000, 1, 0.45),
        LaneBar(200, 13.5, 600, 3, 0.5),
        LaneBar(200, 13, 600, 4, 1),
        LaneNumber(500, 15, 50, 590, "125.0"),
        LaneMarker(200, 15, "jump"),
        LaneMarker(800, 15, "land"),
    ]


def test_markers_at_one_place_are_stacked_and_one_past_the_end_is_at_the_end(run_of):
    lane = lane_of(run_of([("a", 5, 0), ("b", 5, 0), ("c", 5, 0), ("late", 400, 0)]))
    assert {each[:2] for each in shapes_of(lane, LaneMarker)} == {(50, 15), (50, 7), (50, 23), (1000, 15)}


def test_the_number_never_touches_a_marker_that_is_shown(run_of):
    dice, placed = random.Random(1), 0
    for _ in range(30):
        run = run_of(JUMP + [("coin", dice.randint(21, 79), 0) for _ in range(dice.randint(1, 12))])
        for number in shapes_of(lane_of(run), LaneNumber):
            placed += 1
            assert all(abs(each.x - number.x) > number.width / 2 + 5 for each in shapes_of(lane_of(run), LaneMarker))
        assert [each.x for each in shapes_of(lane_of(run, {"coin"}), LaneNumber)] == [500]
    assert 0 < placed < 30


def test_a_crowded_kind_is_a_density_and_a_rare_one_keeps_its_marker(run_of):
    lane = lane_of(run_of(JUMP + [("step", at % 101, 0) for at in range(5000)]))
    assert [each.event for each in shapes_of(lane, LaneMarker)] == ["jump", "land"]
    assert sum(each.event == "step" for each in shapes_of(lane, LaneBar)) == 101
    assert lane.marker_at(203).name == "jump"


def test_pillow_draws_the_shapes_where_they_are(run_of):
    run, image = run_of(JUMP), Image.new("RGB", (1000, 30), DARK.window)
    styles = MarkerStyles().of_all([run])
    left, _, right, _ = draw_marker_lane(image, lane_of(run), DARK.a, styles)
    assert left < 500 < right
    wanted = {200: styles["jump"].on_dark, 300: DARK.a, left + 1: DARK.window, 800: styles["land"].on_dark}
    assert {x: image.getpixel((x, 15)) for x in wanted} == {x: ImageColor.getrgb(each) for x, each in wanted.items()}


def test_a_ballot_s_lane_has_no_span_and_no_number(run_of):
    run = run_of(JUMP)
    line, markers = (
        ["LaneBar", 0, 14.5, 1000, 1, 0.45, None],
        [["LaneMarker", 200, 15, "jump"], ["LaneMarker", 800, 15, "land"]],
    )
    assert blind_lane_data(run, with_markers=False)["shapes"] == [line]
    assert blind_lane_data(run, with_markers=True)["shapes"] == [line, *markers]
