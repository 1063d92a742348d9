import shutil

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from tests import kit
from tests.engines import godot_game


@pytest.fixture
def window(launch, project, runbox, clips):
    kit.write_game(project)
    shutil.copy(clips("plain.mp4"), project / "clip.mp4")
    runbox("record", "hop", "gap")
    driver = launch()
    driver.slots.set_pair(driver.slots.b, None)
    driver.press("Ctrl+E")
    return driver


def dialog(window):
    window.until(QApplication.activeModalWidget)
    return QApplication.activeModalWidget()


def accept(window):
    dialog(window).ok.click()
    window.window.activateWindow()


def record(window, **values):
    form = window.window.tune.form
    for name, value in values.items():
        form.controls.by_name[name].editor.setText(str(value))
    window.click(form.record)
    window.until(lambda: not window.window.recording.orders)
    window.settle()


def test_one_click_records_into_b_and_the_winner_is_the_one_to_beat(window):
    window.player.set_loop(True, (20, 60))
    window.player.go(30)
    seen = window.watch()
    record(window, gravity=900)
    transport, form = window.player.transport, window.window.tune.form
    assert (window.labels, transport.playing, transport.loop_range) == (["stock", "gravity 900"], True, (20, 60))
    window.until(lambda: len(seen) > 3)
    assert all(20 <= tick <= 60 and set(numbers[:1]) == {tick} for tick, numbers in seen)
    assert [name for name, each in form.controls.by_name.items() if each.differs] == ["gravity"]
    form.controls.by_name["speed"].slider.setValue(750)
    assert "2 values differ" in form.caution.text()
    window.choose("b")
    assert not form.caution.isVisible()
    record(window)
    assert (window.labels, window.slots.b.tuning["gravity"]) == (["gravity 900", "speed 1.5"], 900)
    window.choose("b")
    window.drawer.setCurrentWidget(window.window.best)
    text = window.window.best.toPlainText()
    assert text.index("★ speed 1.5") < text.index("speed 1 → 1.5") < text.index("gravity 1200 → 900")


def test_follow_compares_with_the_current_best(window, project):
    record(window, gravity=900)
    window.choose("b")
    window.press("Ctrl+L")
    kit.write_run(project, "hop/gap/outside")
    window.until(lambda: window.labels == ["gravity 900", "outside"])


def test_nothing_runs_until_the_command_is_agreed_to_as_it_is_written(window, project):
    kit.write_game(project, ["--other"])
    window.until(lambda: "--other" in window.window.tune.form.harness.game.record)
    window.click(window.window.tune.form.record)
    assert "--other" in dialog(window).command.toPlainText()
    dialog(window).reject()
    assert not window.window.recording.orders
    window.click(window.window.tune.form.record)
    accept(window)
    window.until(lambda: window.slots.b)


def test_a_failure_and_a_wrong_value_are_shown_in_place_and_cancel_leaves_nothing(window, project):
    tune = window.window.tune
    record(window, fate="crash")
    assert "exited with code 1" in tune.form.progress.fault.text()
    assert "fell through the floor" in tune.form.progress.output.toPlainText()
    tune.form.controls.by_name["fate"].editor.setText("hang")
    window.click(tune.form.record)
    window.until(lambda: (project / "pids").exists() and "playing" in tune.form.progress.output.toPlainText())
    window.click(tune.form.progress.cancel)
    assert kit.all_end(project / "pids")
    window.until(lambda: window.window.recording.jobs.idle)
    assert len(list(project.rglob("result.json"))) == 1
    tune.form.controls.by_name["gravity"].editor.setText("9,5")
    assert ("Give a number" in tune.form.caution.text(), tune.form.record.isEnabled()) == (True, False)


@pytest.mark.parametrize("pick", [False, True])
def test_a_sweep_lands_on_the_wall_or_in_a_pick_that_plays(window, pick):
    window.press("Shift+F9")
    check, field = dialog(window).rows["gravity"]
    check.setChecked(True)
    field.setText("800..1000:3")
    dialog(window).pick.setChecked(pick)
    accept(window)
    window.until(lambda: window.slots.wall or window.pick)
    if pick:
        window.settle()
        window.choose("a")
        assert (window.player.transport.playing, window.player.transport.looping, len(window.pick.left)) == (
            True,
            True,
            2,
        )
    else:
        assert [run.label for run in window.slots.wall] == ["gravity 800", "gravity 900", "gravity 1000"]


def test_the_same_pair_is_recorded_in_the_next_scenario_and_the_grid_shows_where_it_helped(window):
    record(window, gravity=1000)
    window.choose("b")
    window.press("Ctrl+N")
    window.until(lambda: window.slots.b.group[1] == "ledge")
    window.settle()
    assert window.labels == ["stock", "gravity 1000"]
    window.choose("a")
    window.drawer.setCurrentWidget(window.window.grid)
    row = " ".join(window.window.grid.toPlainText().split())
    assert "gravity 1000 120.0 ★ best ▲ beat stock 120.0 (+20.0) ▼ lost to the best" in row


def test_a_guided_tuning_is_answered_undone_resumed_and_ends_with_one_like(window, launch, runbox):
    def pair():
        window.until(lambda: window.window.guided.tuner and not window.window.guided.waiting)
        window.settle()
        return [run.tuning["gravity"] for run in window.slots.pair]

    def answer():
        a, b = (abs(each - 1800) for each in pair())
        window.choose("a" if a < b else "b")

    window.press("Ctrl+U")
    dialog(window).checks["gravity"].setChecked(True)
    accept(window)
    answer()
    second = pair()
    assert window.player.transport.playing
    # The fourth run is the next challenger.
    window.until(lambda: len(window.session.catalog.runs) >= 4 and not window.window.recording.orders)
    answer()
    assert not window.window.guided.waiting
    window.click_tool("undo")
    assert pair()[0] == second[0]
    for _ in range(3):
        answer()
    window.click(window.window.tune.guide.stop)
    window.close()
    assert runbox("preferred")["runs"] == []
    window = launch()
    window.press("Ctrl+E")
    window.click(window.window.tune.resume)
    pair()
    guide = window.window.tune.guide
    assert guide.title.text() == "Choice 5"
    assert guide.plot.leanings[0].likely[0] <= 1800 <= guide.plot.leanings[0].likely[1]
    window.click(guide.finish)
    start, suggested = pair()
    window.choose("b")
    assert (start, window.window.guided.tuner, window.session.verdicts.open_tuning) == (1200, None, None)
    assert [run["tuning"]["gravity"] for run in runbox("preferred", "--best")["runs"]] == [suggested]


def test_a_tuning_is_copied_and_applied_after_its_change_is_shown(window, project):
    record(window, gravity=900)
    window.window.commands["copy-tuning-b"].trigger()
    assert '"gravity": 900' in QGuiApplication.clipboard().text()
    window.window.commands["apply-b"].trigger()
    assert "+gravity = { default = 900" in dialog(window).view.toPlainText()
    assert "default = 1200" in (project / "runbox.toml").read_text("utf-8")
    accept(window)
    window.until(lambda: "Applied" in window.notices)
    assert "default = 900" in (project / "runbox.toml").read_text("utf-8")


def test_a_project_without_the_file_is_helped_to_write_it_from_its_runs(launch, project):
    kit.write_run(project, "hop/gap/1", tuning={"gravity": 1200, "coyote": True})
    window = launch()
    window.press("Ctrl+E")
    window.click(window.window.tune.set_up)
    dialog(window).command.setText('python "my game.py" --g {gravity}')
    accept(window)
    window.until(lambda: window.window.tune.form.isVisible())
    game = window.window.tune.form.harness.game
    assert (game.record, game.scenarios) == (["python", "my game.py", "--g", "{gravity}"], ["gap"])
    assert (game.tuning["gravity"].range, game.tuning["coyote"].default) == ((600, 2400), True)


def test_a_godot_game_is_set_up_by_mouse_up_to_its_first_scenario(launch, project):
    godot_game.write(project, game=False)
    window = launch()
    window.until(lambda: "Godot game" in str(window.notices))
    window.window.commands["set-up"].trigger()
    setup = dialog(window)
    window.until(setup.ok.isEnabled)
    assert setup.player.currentData() == "Level/Hero"
    next(check for check, offer in setup.checks.items() if offer.name == "limit").click()
    accept(window)
    assert "+@export var LIMIT = 500" in dialog(window).view.toPlainText()
    assert not (project / "runbox.toml").exists()
    accept(window)
    assert dialog(window).windowTitle() == "New Scenario"
    assert list(window.window.tune.form.controls.read().items()) == [("limit", 500), ("speed", 120), ("jump", 200)]
    dialog(window).reject()
