import shutil

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.tune.previews import previewing
from tests import kit
from tests.previews import arc
from tests.ui.driver import pixels_of

HEIGHT = pytest.approx(43.75, rel=0.01)


class Tuning:
    """The Tune tab of a window."""

    def __init__(self, driver):
        self.driver, self.pane = driver, driver.window.tune
        self.form, self.outcomes = self.pane.form, self.pane.form.outcomes
        driver.press("Ctrl+E")

    def settle(self):
        self.driver.until(lambda: self.pane.previewing.is_settled)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.driver.qtbot.keyClicks(field, text)

    def set(self, name, value):
        self.type(self.form.controls.by_name[name].editor, str(value))
        self.settle()

    def lock(self, name):
        self.driver.click(self.outcomes.rows[name].lock)
        self.settle()

    def measure(self, name):
        return float(self.outcomes.rows[name].field.text())

    def accept(self):
        QApplication.activeModalWidget().ok.click()
        self.driver.window.activateWindow()

    def wait_for_runs(self, count):
        self.driver.until(lambda: len(self.driver.session.catalog.runs) >= count)
        self.driver.until(lambda: not self.driver.window.recording.orders)
        self.driver.settle()


@pytest.fixture
def tab(launch, project, runbox, clips):
    arc.write_game(project)
    shutil.copy(clips("plain.mp4"), project / "clip.mp4")
    runbox("record", "arc")
    driver = launch()
    driver.slots.set_pair(driver.slots.b, None)
    return Tuning(driver)


def changed(before, widget):
    return np.argwhere((before != pixels_of(widget.grab().toImage())).any(axis=2))


def test_a_slider_is_followed_on_the_picture_in_the_lanes_and_in_the_deltas(tab, project):
    driver, lanes = tab.driver, tab.driver.window.tracks.lanes
    tab.settle()
    assert (arc.plays(project), tab.measure("air")) == (["unset"], 29)
    picture, curves = (pixels_of(each.grab().toImage()) for each in (driver.canvas, lanes))
    slider = tab.form.controls.by_name["gravity"].slider
    driver.drag(slider, slider.rect().center(), QPoint(slider.width(), 5))
    tab.settle()
    assert " ".join(driver.deltas.split()).endswith("air 29 14 −15")
    assert tab.measure("air") == 14
    place = driver.canvas.arrangement.places[0].picture
    scale = place.width() / driver.player.showing.shots[0].size[0]
    top = (changed(picture, driver.canvas)[:, 0].min() - place.top()) / scale
    assert top == pytest.approx(arc.FLOOR - tab.measure("height"), abs=2)
    assert len(changed(curves, lanes))
    assert len(driver.session.catalog.runs) == 1
    driver.click(tab.form.record)
    tab.wait_for_runs(2)
    tab.settle()
    assert "Preview" not in driver.deltas


def test_a_failure_is_said_in_place_and_a_hang_is_dropped(tab, project, monkeypatch):
    monkeypatch.setattr(previewing, "_LEAST_PATIENCE_SECONDS", 0.1)
    tab.set("gravity", 2990)
    assert "fell through the floor" in tab.outcomes.status.text()
    assert (tab.driver.window.tracking.preview, tab.driver.notices) == (None, "")
    tab.type(tab.form.controls.by_name["gravity"].editor, "3000")
    tab.driver.until((project / "pid").exists)
    tab.set("gravity", 2800)
    assert (tab.measure("air"), tab.outcomes.status.isVisible()) == (14, False)
    assert kit.all_end(project / "pid")


@pytest.mark.slow
def test_a_locked_measure_is_kept_also_by_a_record_that_does_not_wait(tab):
    tab.lock("height")
    tab.type(tab.form.controls.by_name["gravity"].editor, "2000")
    tab.driver.press("Return")
    tab.wait_for_runs(2)
    tab.settle()
    recorded = tab.driver.window.tracking.sides[1]
    assert (recorded.run.tuning["gravity"], recorded.run.tuning["pace"]) == (2000, 1)
    assert recorded.measures["height"].value == HEIGHT
    tab.type(tab.outcomes.rows["air"].field, "22")
    tab.driver.press("Return")
    tab.settle()
    assert (tab.measure("height"), tab.measure("air")) == (HEIGHT, pytest.approx(22, abs=1))
    tab.set("gravity", 9000)
    assert "No values of speed" in tab.outcomes.status.text()


def test_nothing_is_played_without_agreement_or_when_switched_off(launch, project):
    arc.write_game(project)
    tab = Tuning(launch())
    tab.set("gravity", 2800)
    assert (arc.plays(project), QApplication.activeModalWidget()) == ([], None)
    tab.driver.click(tab.outcomes.allow)
    tab.accept()
    tab.driver.until(lambda: tab.outcomes.rows["air"].value == 14)
    tab.driver.click(tab.outcomes.is_on, QPoint(8, tab.outcomes.is_on.height() // 2))
    tab.set("gravity", 2000)
    assert (tab.pane.previewing.preview.tuning["gravity"], tab.driver.window.tracking.preview) == (2800, None)


@pytest.mark.slow
def test_each_slider_gets_a_plot_of_the_chosen_measure(tab):
    QApplication.sendEvent(tab.form, QEvent(QEvent.Type.Enter))
    plots = {name: control.plot for name, control in tab.form.controls.by_name.items()}
    tab.driver.until(lambda: all(len(plot.curve) == 5 for plot in plots.values()))
    tab.driver.click(tab.outcomes.rows["air"].title)
    tab.settle()
    assert (plots["gravity"].curve[0], plots["gravity"].curve[1], set(plots["pace"].curve.values())) == (41, 14, {29})
    ink = np.array(theme.faded(theme.colors().dim, 1).getRgb()[:3])
    ys, xs = np.nonzero((pixels_of(plots["gravity"].grab().toImage()) == ink).all(axis=2))
    assert ys[xs.argmin()] < plots["gravity"].height() / 2 < ys[xs.argmax()]


@pytest.mark.slow
def test_a_sweep_keeps_a_locked_measure(tab):
    tab.lock("height")
    tab.driver.window.commands["sweep"].trigger()
    check, field = QApplication.activeModalWidget().rows["gravity"]
    check.setChecked(True)
    field.setText("1000,2000")
    tab.accept()
    tab.wait_for_runs(3)
    sides = tab.driver.window.tracking.sides
    assert [(each.run.tuning["gravity"], each.measures["height"].value) for each in sides] == [
        (1000, HEIGHT),
        (2000, HEIGHT),
    ]


@pytest.mark.slow
def test_guide_me_keeps_a_locked_measure_also_when_resumed_another_day(tab, launch, runbox):
    def answer(driver):
        driver.until(lambda: driver.window.guided.tuner and not driver.window.guided.waiting)
        driver.settle()
        assert [each.measures["height"].value for each in driver.window.tracking.sides] == [HEIGHT, HEIGHT]
        assert driver.slots.a.tuning["gravity"] != driver.slots.b.tuning["gravity"]
        driver.choose("b")

    tab.lock("height")
    tab.driver.press("Ctrl+U")
    QApplication.activeModalWidget().checks["gravity"].setChecked(True)
    tab.accept()
    answer(tab.driver)
    answer(tab.driver)
    tab.driver.close()
    driver = launch()
    start = driver.session.verdicts.open_tuning
    assert (start.tuned.keep, start.tuned.keep_by, start.format) == ({"height": HEIGHT}, ("speed",), 3)
    driver.window.guided.resume()
    answer(driver)
    driver.until(lambda: len(driver.window.guided.tuner.choices) == 3)


def test_the_preview_is_played_again_after_a_look_at_another_tab(tab, project):
    tab.set("gravity", 2000)
    before, sidebar = tab.pane.previewing.preview, tab.driver.window.sidebar
    sidebar.setCurrentIndex(0)
    sidebar.setCurrentIndex(1)
    tab.driver.until(lambda: tab.pane.previewing.preview is not before)


def test_the_preview_is_played_again_after_leaving_while_the_game_was_played(tab, monkeypatch):
    tab.set("gravity", 2000)
    before, switch = tab.pane.previewing.preview, tab.pane.previewing.switch
    answers = [False, True]
    monkeypatch.setattr(switch, "_is_playing", lambda: bool(answers) and answers.pop())
    QApplication.sendEvent(tab.form, QEvent(QEvent.Type.WindowDeactivate))
    tab.driver.until(lambda: not answers)
    QApplication.sendEvent(tab.form, QEvent(QEvent.Type.WindowActivate))
    tab.driver.until(lambda: tab.pane.previewing.preview is not before)


@pytest.mark.slow
def test_a_lock_that_was_missed_keeps_its_value_when_the_preview_is_played_again(tab):
    tab.set("gravity", 1400)
    tab.lock("height")
    tab.set("speed", 520)
    assert tab.measure("height") != HEIGHT
    tab.pane.previewing.switch.came_back.emit()
    tab.settle()
    assert tab.pane.previewing.wishes.locks == {"height": HEIGHT}
