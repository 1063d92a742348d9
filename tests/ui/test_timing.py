import shutil
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.ui.common import theme
from tests.timing import pits
from tests.ui.driver import pixels_of
from tests.ui.test_previews import Tuning


@pytest.fixture
def driver(launch, project, runbox, clips):
    pits.write_game(project, pits.TAPE.replace("right = [[0, 100]]\n", ""))
    shutil.copy(clips("plain.mp4"), project / "clip.mp4")
    runbox("record", "pits")
    driver = launch()
    driver.slots.set_pair(driver.slots.b, None)
    driver.settle()
    return driver


def band_in(driver, slot):
    """The first and the last tick under which the jump's lane has a band."""
    lanes = driver.window.tracks.lanes
    renderer = lanes.renderer
    top = renderer.tops[lanes.shown.index(TrackLane("track", "input.jump"))]
    row = pixels_of(lanes.grab().toImage())[top + (13, 28)[slot]]
    color = QColor((theme.colors().a, theme.colors().b)[slot]).getRgb()[:3]
    ticks = [tick for tick in range(100) if np.array_equal(row[renderer.x_of(tick + 0.5)], color)]
    return ticks[0], ticks[-1]


@pytest.mark.slow
def test_a_miss_is_retimed_in_the_preview_and_the_recording_and_the_pair_shows_its_leeway(driver, project):
    assert "Find each press's leeway" in driver.deltas
    assert pits.plays(project) == 1
    tab = Tuning(driver)
    tab.set("air", 13)
    driver.until(lambda: tab.pane.previewing.preview and tab.pane.previewing.preview.passed)
    driver.click(tab.form.record)
    tab.wait_for_runs(2)
    assert "B is retimed: jump at tick 34 comes 3 ticks later." in driver.deltas
    assert "tape was changed" not in driver.deltas
    driver.until(lambda: "jump: 4 ticks, was 8" in driver.deltas)
    driver.until(lambda: "Stop" not in driver.deltas)
    assert (band_in(driver, 0), band_in(driver, 1)) == ((33, 40), (37, 40))


@pytest.mark.slow
def test_the_search_for_leeway_can_be_stopped_and_follows_a_new_goal(driver, project):
    toggle = partial(driver.window.deltas.followed.emit, "leeway")
    toggle()
    toggle()
    driver.until(lambda: driver.window.tune.leeway.jobs.idle)
    assert "Find each press's leeway" in driver.deltas
    toggle()
    driver.until(lambda: "jump: 8 ticks" in driver.deltas)
    tape = (project / "tapes/pits/gap.toml").read_text()
    pits.write_tape(project, tape.replace("x > 70", "x > 700"))
    QApplication.sendEvent(driver.window, QEvent(QEvent.Type.WindowActivate))
    driver.until(lambda: "A misses the goal" in driver.deltas)
    assert "8 ticks" not in driver.deltas


@pytest.mark.slow
def test_a_run_that_the_game_no_longer_plays_gets_no_bands(driver, launch, project):
    (tracks,) = project.rglob("tracks.csv")
    driver.close()
    tracks.write_text(tracks.read_text().replace("\n50,51,", "\n50,52,"))
    driver = launch()
    driver.window.deltas.followed.emit("leeway")
    driver.until(lambda: "plays otherwise in the game as it is now" in driver.deltas)
    assert pits.plays(project) == 2


@pytest.mark.slow
def test_guide_me_offers_only_runs_that_reach_the_goal(driver):
    tab, guided = Tuning(driver), driver.window.guided
    driver.press("Ctrl+U")
    QApplication.activeModalWidget().checks["air"].setChecked(True)
    tab.accept()
    offered = []
    for _ in range(3):
        driver.until(lambda: guided.tuner and not guided.waiting)
        driver.settle()
        offered += driver.slots.pair
        driver.choose("b" if driver.slots.b.tuning["air"] < driver.slots.a.tuning["air"] else "a")
    assert all(run.passed for run in offered)
    assert any(run.unknown.get("retimed") for run in offered)
