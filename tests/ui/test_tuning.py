import shutil
from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import tape_in
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.projects.tidying import rename_run
from runbox_desktop.sources.runs.scanner import Scanner
from tests import kit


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
    assert not tune.form.progress.output.isVisible()
    window.click(tune.form.progress.show_log)
    assert tune.form.progress.output.isVisible()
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


@pytest.mark.slow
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


def test_the_menus_of_apply_and_copy_name_the_runs_except_during_a_blind_choice(window, project):
    def texts():
        return [
            each.text() for name in ("copy-tuning", "apply") for each in window.window.commands.menus[name].actions()
        ]

    shutil.copytree(window.slots.a.folder, project / ".harness-out/hop/gap/mine")
    window.until(lambda: "hop/gap/mine" in window.session.catalog.runs)
    run = window.session.catalog.runs["hop/gap/mine"]
    window.slots.set_pair(next(each for each in window.session.catalog.runs.values() if each is not run), run)
    rename_run(window.session.project, run, "<b>R&D</b>")
    window.until(lambda: window.slots.b.label == "<b>R&D</b>")
    window.settle()
    assert texts() == ["A's: “stock”", "B's: “<b>R&&D</b>”", "A's: “stock”…", "B's: “<b>R&&D</b>”…"]
    window.click_tool("blind")
    assert texts() == ["A's", "B's", "A's…", "B's…"]
    window.choose("b")
    assert texts()[1] == f"B's: “{window.slots.b.label.replace('&', '&&')}”"


def test_apply_leaves_out_what_is_unticked_and_a_refused_value_can_be_unticked(window, project, monkeypatch):
    edits_for = Harness.edits_for

    def refusing_coyote(harness, run, without=()):
        if "coyote" not in without:
            raise Refusal("Set coyote yourself.")
        return edits_for(harness, run, without=without)

    monkeypatch.setattr(Harness, "edits_for", refusing_coyote)
    tuning = {"gravity": 900, "speed": 1.5, "coyote": False, "fate": ""}
    kit.write_run(project, "hop/gap/mine", tuning=tuning)
    window.until(lambda: "hop/gap/mine" in window.session.catalog.runs)
    window.slots.put(1, window.session.catalog.runs["hop/gap/mine"])
    window.window.commands["apply-b"].trigger()
    apply = dialog(window)
    assert list(apply.checks) == ["gravity", "speed", "coyote"]
    assert ("Set coyote yourself." in apply.remarks.text(), apply.ok.isEnabled()) == (True, False)
    for check in apply.checks.values():
        check.click()
    assert (apply.remarks.text(), apply.ok.isEnabled()) == ("Tick a value to apply.", False)
    apply.checks["gravity"].click()
    window.until(apply.ok.isEnabled)
    assert "+speed" not in apply.view.toPlainText()
    before = (project / "runbox.toml").read_text("utf-8")
    accept(window)
    window.until(lambda: "without speed" in window.notices)
    assert (project / "runbox.toml").read_text("utf-8") == before.replace("default = 1200", "default = 900")


@pytest.mark.parametrize("how", ["click", "F9"])
def test_after_a_typed_value_is_recorded_a_digit_is_a_verdict(window, how):
    form = window.window.tune.form
    field = form.controls.by_name["gravity"].editor
    window.click(field)
    field.selectAll()
    window.qtbot.keyClicks(field, "900")
    if how == "click":
        window.click(form.record)
    else:
        window.press(how)
    window.until(lambda: window.slots.b)
    window.settle()
    window.press("3")
    assert field.text() == "900"
    assert window.session.verdicts.answer_for(*window.slots.pair) == "b"


@pytest.mark.slow
def test_a_recorded_run_is_shown_without_the_watcher_and_goes_when_it_is_deleted(window, monkeypatch):
    with monkeypatch.context() as patch:
        # Each scan reports what it knew before the recording, as one that began too early would.
        patch.setattr(Scanner, "scan", lambda *_, **__: True)
        record(window, gravity=900)
        with window.qtbot.waitSignal(window.session._feeds._heard, timeout=20_000):
            window.session.rescan()
        assert window.labels == ["stock", "gravity 900"]
        assert window.slots.b.key in window.session.catalog.runs
        kit.remove(Path(window.slots.b.folder))
        window.until(lambda: len(window.session.catalog.runs) == 1)


@pytest.mark.slow
def test_leaving_the_wall_of_a_sweep_brings_back_the_pair_the_sliders_and_the_best(window):
    form = window.window.tune.form
    record(window, gravity=900)
    window.choose("b")
    window.press("Shift+F9")
    dialog(window).rows["speed"][0].setChecked(True)
    dialog(window).rows["speed"][1].setText("0.5,1.5,2")
    accept(window)
    window.until(lambda: window.slots.wall)
    assert (window.labels, form.controls.read()["gravity"]) == ([None, None], 900)
    window.press("Esc")
    assert (window.labels, form.controls.read()["gravity"]) == (["stock", "gravity 900"], 900)
    assert guide(window, "speed").subject.start.label == "gravity 900"


def test_a_run_that_is_sent_from_the_wall_stands_beside_the_best(window, project):
    record(window, gravity=900)
    window.choose("b")
    keys = [f"hop/gap/{name}" for name in "xyz"]
    for key in keys:
        kit.write_run(project, key)
    window.until(lambda: len(window.session.catalog.runs) == 5)
    window.slots.show_wall([window.session.catalog.runs[key] for key in keys])
    window.settle()
    window.click(window.canvas, window.canvas.arrangement.places[1].frame.center().toPoint())
    window.press("Esc")
    assert window.labels == ["gravity 900", "y"]


def test_parameters_that_were_added_do_not_count_as_changed_and_small_whole_ranges_slide(window, project):
    kit.write_game(
        project, tuning="lives = { default = 3, min = 1, max = 9 }\nhuge = { default = 0.0, min = -1e308, max = 1e308 }"
    )
    controls = window.window.tune.form.controls
    window.until(lambda: "lives" in controls.by_name)
    window.click(controls.by_name["lives"].slider)
    assert controls.read()["lives"] == 5
    record(window, gravity=900, speed=2)
    assert "2 tuning values changed" in window.deltas


def guide(window, name):
    """Start Guide Me over one value, and return the tuner once its first pair is on screen."""
    window.press("Ctrl+U")
    dialog(window).checks[name].setChecked(True)
    accept(window)
    guided = window.window.guided
    window.until(lambda: guided.tuner and not guided.waiting)
    window.settle()
    return guided.tuner


def test_a_pick_ends_a_guided_tuning_and_resuming_that_ends_the_pick(window):
    activities, picking, guided = window.window.activities, window.window.picking, window.window.guided
    guide(window, "gravity")
    picking.start(list(window.slots.pair), blind=True)
    window.until(lambda: window.pick)
    assert (activities.current, guided.tuner) == (picking, None)
    guided.resume()
    window.until(lambda: guided.tuner and not guided.waiting)
    assert (activities.current, window.pick, window.slots.blind) == (guided, None, False)
    picking.resume_last()
    window.settle()
    window.choose("a")
    (choice,) = window.session.verdicts.choices
    assert (choice.pick is not None, choice.tuned) == (True, None)
    assert (activities.current, activities.busy) == (activities.browsing, False)


def test_a_warning_does_not_stop_guide_me(window, monkeypatch):
    monkeypatch.setattr(Harness, "prepare", lambda harness, _: harness.remarks.append("Another renderer drew it."))
    guide(window, "gravity")
    assert all(window.slots.pair)
    assert "can't go on" not in window.notices


@pytest.mark.slow
def test_a_harness_that_ignores_its_values_stops_guide_me(window):
    record(window, fate="deaf")
    window.window.guided.start(window.slots.b, ("gravity",), afresh=False)
    window.until(lambda: "can't go on. gravity was to be" in window.notices)
    assert window.window.guided.tuner is None


@pytest.mark.slow
@pytest.mark.parametrize("how", ["record", "guide"])
def test_after_the_first_tape_both_runs_of_a_pair_have_it(window, project, how):
    (project / "tapes/hop").mkdir(parents=True)
    (project / "tapes/hop/gap.toml").write_text("ticks = 112\n[hold]\njump = [[2, 9]]\n")
    if how == "record":
        record(window, gravity=900)
    else:
        guide(window, "gravity")
    mark = window.window.tune.form.harness.tape_mark("gap")
    assert mark
    assert [tape_in(run.unknown) for run in window.slots.pair] == [mark, mark]


@pytest.mark.parametrize(
    ("ends", "words"),
    [
        ("min = -1e308, max = 1e308", "too wide or too narrow"),
        ("min = 0, max = 5e-324", "too wide or too narrow"),
        ("min = 0, max = 1e10, step = 1e-300", "step of odd is too small"),
    ],
)
def test_a_range_that_cannot_be_searched_is_refused(project, runbox, ends, words):
    kit.write_game(project, tuning=f"odd = {{ default = 0.0, {ends} }}")
    assert words in runbox.refusal("tune", "next", "hop", "gap", "--over", "odd")


def test_a_project_without_the_file_is_helped_to_write_it_from_its_runs(launch, project):
    kit.write_run(project, "hop/gap/1", tuning={"gravity": 1200, "coyote": True})
    window = launch()
    window.press("Ctrl+E")
    window.click(window.window.tune.command_page.set_up)
    dialog(window).command.setText('python "my game.py" --g {gravity}')
    accept(window)
    window.until(lambda: window.window.tune.form.isVisible())
    game = window.window.tune.form.harness.game
    assert (game.record, game.scenarios) == (["python", "my game.py", "--g", "{gravity}"], ["gap"])
    assert (game.tuning["gravity"].range, game.tuning["coyote"].default) == ((600, 2400), True)
