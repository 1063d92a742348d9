"""The goal's box on a picture."""

from fractions import Fraction

from runbox_desktop.core.tracks.goal_box import GoalBox
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.track_format import View
from runbox_desktop.presentation.goal_shapes import place_box
from runbox_desktop.presentation.overlays import Placement
from runbox_desktop.tracks.reader import read_tracks

BOX = GoalBox("hero", {"x": (2, None), "y": (1, 2)})


def placed_in(folder, tracks):
    (folder / "tracks.csv").write_text(tracks)
    view = View(scale=50, offset=(0, 200), y_up=True)
    side = RunData(None, Fraction(60), read_tracks(str(folder / "tracks.csv"), lambda: None), view=view)
    return place_box(BOX, side, 0, Placement(10, 0, 2))


def test_where_y_grows_upwards_the_top_edge_is_the_greatest_and_stops_before_the_other(tmp_path):
    placed = placed_in(tmp_path, "tick,hero.x,hero.y\n0,1,1\n")
    assert (placed.ends("x")[0], placed.ends("y")) == (210, (300, 200))
    top = placed.edges_at(400, 201)
    assert placed.dragged(top, 30, -25).sides == {"x": (2, None), "y": (1, 2.25)}
    assert placed.dragged(top, 0, 500).sides["y"] == (1, 1.01)
    assert placed.dragged(placed.edges_at(400, 250), 30, 10).sides == {"x": (2.3, None), "y": (0.9, 1.9)}
    assert placed.edges_at(100, 250) == []


def test_a_point_with_depth_gets_no_box(tmp_path):
    assert placed_in(tmp_path, "tick,hero.x,hero.y,hero.z\n0,1,1,1\n") is None
