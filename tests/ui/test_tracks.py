from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QMenu

from runbox_desktop.presentation.lane_shapes import LaneArea, lane_shapes
from runbox_desktop.presentation.lanes import TrackLane, readout
from runbox_desktop.presentation.shapes import Label
from runbox_desktop.ui.dialogs.manual import Manual
from runbox_desktop.ui.tracks.measure_dialog import MeasureDialog
from runbox_desktop.ui.tracks.view_dialog import ViewDialog
from tests import kit
from tests.ui.driver import pixels_of

BLUE, ORANGE = (0x4C, 0xB2, 0xFF), (0xFF, 0xA9, 0x4D)
TICK_NUMBERS = np.arange(112).repeat(800)
WHITE = (230, 232, 238)


@pytest.fixture
def pair(project, clips):
    kit.write_tracked(project, "game/gap/low", clips("plain.mp4"), 20, TICK_NUMBERS + 1000)
    kit.write_tracked(project, "game/gap/high", clips("plain.mp4"), 40, TICK_NUMBERS + 2000, minute=1)


@pytest.fixture
def ui(pair, launch):
    return launch()


def lanes(ui):
    return [lane.name or lane.kind for lane in ui.window.tracks.lanes.shown]


def reads(ui, name, kind="track"):
    return tuple(readout(TrackLane(kind, name), ui.window.tracking.sides, ui.player.showing.tick))


def has_dot(ui, slot, x, y, color):
    """At this pixel of the clip."""
    picture = ui.canvas.arrangement.places[slot].picture
    at = picture.topLeft() + QPointF(x, y) * picture.width() / 168
    return np.abs(pixels_of(ui.canvas.grab().toImage())[int(at.y()), int(at.x()) + 1] - np.array(color)).max() < 30


def right_click(ui, widget, x, y, text):
    ui.qtbot.mouseClick(widget, Qt.MouseButton.RightButton, pos=QPoint(round(x), round(y)))
    menu = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QMenu) and each.isVisible())
    action = next(each for each in menu.actions() if each.text() == text)
    action.trigger()
    menu.close()
    ui.settle()


def test_lanes_open_on_what_differs_and_read_both_runs_at_the_playhead(ui):
    assert lanes(ui) == ["hero.vy", "hero.y", "input.jump", "on_floor", "sound"]
    ui.press("Shift+E")
    assert (ui.player.showing.tick, reads(ui, "hero.vy")) == (32, ("60.0", "−60.0", "−120.0"))
    assert reads(ui, "hero.vy", "rate") == ("7200.0", "0.0", "−7200.0")
    assert "Tracks first differ at tick 32 (hero.vy)" in ui.deltas
    ui.press(".")
    ui.go(42)
    assert (reads(ui, "hero.x"), reads(ui, "pose")) == (("184.0", "182.0", "−2.0"), ("run", "fly", ""))
    ui.press("End")
    assert reads(ui, "hero.x")[0] == "—"


def test_bars_are_labelled_with_their_length_and_lie_under_the_timelines_ticks(ui):
    shapes = lane_shapes(TrackLane("track", "pose"), ui.window.tracking.sides, LaneArea(0, 112, 1120, 32))
    labels = [(each.left, each.texts[0]) for each in shapes if isinstance(each, Label)]
    assert labels == [(0, "run 22"), (220, "fly 20"), (420, "run 70"), (0, "run 22"), (220, "fly 40"), (620, "run 50")]
    ui.go(30)
    ui.press("Z")
    view = ui.window.tracks.lanes
    row = pixels_of(view.grab().toImage())[view.renderer.tops[2] + 4].astype(int)
    lit = np.flatnonzero(row[:, 2] - row[:, 0] > 50)
    lit = lit[lit > ui.timeline.x_of(ui.timeline.in_view[0])]
    assert [round(ui.timeline.tick_at(x)) for x in (lit[0], lit[-1])] == [21, 41]
    ui.click(view, QPoint(round(ui.timeline.x_of(35)), 10))
    assert ui.player.showing.tick == 35


def test_lanes_are_chosen_by_mouse_and_remembered_for_the_game(ui, launch):
    chooser = ui.window.tracks.chooser
    chooser.popup(QPoint())
    for name in ("pose", "sound"):
        (item,) = chooser.list.findItems(name, Qt.MatchFlag.MatchExactly)
        ui.click(chooser.list.viewport(), chooser.list.visualItemRect(item).topLeft() + QPoint(8, 8))
    chooser.close()
    ui.close()
    assert lanes(launch()) == ["pose", "hero.vy", "hero.y", "input.jump", "on_floor"]


@pytest.mark.parametrize("keys", [(), ("Ctrl++",), ("Shift+Q",), ("H",), ("D",)])
def test_the_point_lies_on_the_picture_under_a_camera_that_follows(ui, keys):
    ui.go(46)
    ui.press("M", *keys)
    assert has_dot(ui, 1, 84, 54, ORANGE)
    assert keys == ("Ctrl++",) or has_dot(ui, 0, 84, 70, BLUE)


def test_an_overlay_is_of_the_tick_that_the_picture_shows(project, clips, launch):
    kit.write_tracked(project, "game/gap/1", clips("stride3.mp4"), 40, capture_stride=3)
    ui = launch()
    ui.go(32)
    assert has_dot(ui, 1, 84, 62, ORANGE)
    assert not has_dot(ui, 1, 84, 59.4, ORANGE)


def test_nothing_is_drawn_until_a_view_is_set(project, clips, launch):
    kit.write_tracked(project, "game/gap/1", clips("plain.mp4"), view=None)
    ui = launch()
    ui.go(30)
    assert not has_dot(ui, 1, 84, 62, ORANGE)
    ui.window.commands["set-view"].trigger()
    ui.window.findChild(ViewDialog).accept()
    ui.settle()
    assert has_dot(ui, 1, 84, 62, ORANGE)


def test_a_measure_is_made_from_an_edge_to_a_marker_and_reaches_old_runs(ui, runbox):
    view, x_of = ui.window.tracks.lanes, ui.timeline.x_of
    right_click(ui, view, x_of(21), view.renderer.tops[2] + 8, "Measure from “input.jump turns on”")
    to_land = "Measure from “input.jump turns on” to “land”…"
    right_click(ui, ui.timeline, x_of(42), ui.timeline.lane(0).box.center().y(), to_land)
    dialog = ui.window.findChild(MeasureDialog)
    assert dialog.values.text() == "A:  21 ticks (350 ms)\nB:  41 ticks (683 ms)"
    ui.qtbot.keyClicks(dialog.name, "wait")
    ui.click(dialog.ok)
    ui.until(lambda: "wait (ticks)\n21\n41\n+20" in ui.deltas and lanes(ui)[0] == "wait")
    assert runbox("show", "low")["measures"]["wait"]["value"] == 21
    ui.window.commands["history"].trigger()
    model = ui.drawer.history.table.model()
    ui.until(lambda: "wait (ticks)" in [each.title for each in model.columns])
    assert [next(each for each in model.columns if "wait" in each.title).text(run) for run in model.rows] == [
        "41",
        "21",
    ]
    ui.tree.filter.setText("wait>30")
    ui.settle()
    assert ["low" in " ".join(ui.listed()), "high" in " ".join(ui.listed())] == [False, True]


def test_paths_go_to_the_tick_that_is_clicked(ui):
    paths = ui.window.tracks.paths
    ui.drawer.setCurrentWidget(paths)
    paths.grab()
    ui.click(paths, paths.place_of((184, 50)).toPoint())
    assert ui.player.showing.tick == 42


def test_blind_hides_tracks_and_keeps_the_sound(ui):
    ui.go(46)
    ui.press("Shift+H")
    ui.go(46)
    assert not any(has_dot(ui, slot, 84, y, color) for slot, color in enumerate((BLUE, ORANGE)) for y in (54, 70))
    assert (ui.window.tracks.lanes.isVisible(), lanes(ui), ui.window.bay.speaker.has_sound) == (False, [], True)


class Ears:
    def __init__(self, ui):
        self.heard, self.open = [], False
        ui.window.bay.speaker.open_output = self
        self._player = ui.player

    def __call__(self, _):
        self.heard.append((self._player.showing.tick, []))
        self.open = True
        return self

    def write(self, data):
        (value,) = set(np.frombuffer(data, np.int16).tolist())
        assert len(data) == 800 * 4
        self.heard[-1][1].append(value)

    def close(self):
        self.open = False


@pytest.mark.parametrize(("keys", "first"), [((), 2000), (("8",), 1000), ((".", "."), 1998)])
def test_the_samples_that_go_out_are_those_of_the_tick_on_screen(ui, keys, first):
    ears = Ears(ui)
    ui.press(*keys)
    ui.go(70)
    ui.press("Space")
    ui.until(lambda: ui.player.showing.tick > 90)
    ui.player.pause()
    assert (ears.heard[0][0], ears.open) == (70, False)
    for tick, values in ears.heard:
        assert values[:20] == [first + at for at in range(tick, tick + len(values))][:20]


def test_each_is_heard_in_turn_and_only_at_real_time(ui):
    ears = Ears(ui)
    ui.player.set_loop(True, (10, 19))
    ui.press("U", "Space")
    ui.until(lambda: sum(len(values) for _, values in ears.heard) > 45)
    steps = {pair for _, values in ears.heard for pair in pairwise(values)}
    assert {(a, b) for a, b in steps if b != a + 1} == {(1019, 2010), (2019, 1010)}
    ui.press("[")
    assert not ears.open


def test_without_a_sound_device_all_else_works(ui):
    ui.window.bay.speaker.open_output = lambda _: None
    ui.press("Space")
    ui.until(lambda: ui.player.showing.tick > 10)
    assert "No speakers" in ui.window.bay.sound.button.text()


def test_an_export_has_the_lanes_that_are_on_screen(ui):
    with_lanes = ui.window.exports._recording().picture().height()
    ui.drawer.setCurrentWidget(ui.drawer.card)
    assert with_lanes - ui.window.exports._recording().picture().height() >= ui.window.tracks.lanes.renderer.tops[-1]


def test_the_strobe_follows_the_camera(project, launch, tmp_path):
    world = np.random.default_rng(1).integers(0, 2, (9, 45, 1), np.uint8).repeat(10, 0).repeat(10, 1).repeat(3, 2) * 90

    def draw(tick):
        pixels = world[:, 16 + 2 * tick : 184 + 2 * tick].copy()
        pixels[60:70, 80:88] = (250, 30, 30)
        return pixels

    clip = kit.write_clip(tmp_path / "clip.mp4", draw=draw, options={"crf": "5"})
    for name in "ab":
        kit.write_tracked(project, f"game/gap/{name}", clip, 10)
    ui = launch()
    ui.press("T")
    ui.until(lambda: not ui.window.bay.strobing.busy)
    lit = ui.canvas.renderer.still.max(axis=2) > 150
    columns = np.flatnonzero(lit.sum(axis=0) > 5)
    # At ticks 22, 28 and 32, in the world 12 and 20 pixels further on.
    assert columns[-1] - columns[0] == pytest.approx(27, abs=2)


@pytest.mark.parametrize("size", [(1366, 730), (1920, 1040)])
def test_two_wide_pictures_take_three_tenths_of_the_window(project, clips, launch, size):
    for name in "ab":
        kit.write_tracked(project, f"game/gap/{name}", clips("large.mp4"))
    ui = launch()
    ui.window.resize(*size)
    ui.window.commands["reset-layout"].trigger()
    ui.qtbot.wait(50)
    assert ui.window.size().toTuple() == size
    assert (
        sum(each.frame.width() * each.frame.height() for each in ui.canvas.arrangement.places) > 0.3 * size[0] * size[1]
    )


def test_the_manual_is_under_help(launch):
    ui = launch(None)
    ui.window.commands["manual"].trigger()
    assert "Give a verdict" in ui.window.findChild(Manual).toPlainText()


def test_the_drawer_has_four_tabs_and_each_remembers_its_page(ui):
    drawer = ui.drawer
    assert drawer.tab_titles == ["Tracks", "Run", "History", "Verdicts"]
    ui.click(drawer.switches[drawer.matches])
    ui.press("F7")
    assert (drawer.findings.isVisible(), drawer.switches[drawer.matches].isVisible()) == (True, False)
    tab = next(at for at in range(drawer.bar.count()) if drawer.bar.tabText(at) == "Tracks")
    ui.click(drawer.bar, drawer.bar.tabRect(tab).center())
    assert drawer.matches.isVisible()


def test_each_run_on_the_wall_has_its_own_trail_and_a_blind_choice_has_none(ui, project, clips):
    kit.write_tracked(project, "game/gap/mid", clips("plain.mp4"), 30, minute=2)
    ui.until(lambda: len(ui.session.catalog.runs) == 3)
    ui.slots.show_wall([ui.session.catalog.find(name) for name in ("low", "mid", "high")])
    ui.until(lambda: len(ui.canvas.renderer.wall_sides) == 3)
    ui.go(42)
    assert (has_dot(ui, 0, 84, 70, BLUE), has_dot(ui, 2, 84, 50, ORANGE)) == (True, True)
    assert (has_dot(ui, 1, 84, 60, WHITE), has_dot(ui, 1, 84, 50, WHITE)) == (True, False)
    ui.press("Escape", "Shift+H")
    assert (ui.slots.blind, ui.canvas.renderer.wall_sides) == (True, [])
    assert not any(ui.window.commands[name].isEnabled() for name in ("rename-run", "delete-runs"))
