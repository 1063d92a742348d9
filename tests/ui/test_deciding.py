import shutil

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel, QPushButton, QWidget

from runbox_desktop.ui.activities import follow
from runbox_desktop.ui.bay.renderer import wall_badge
from runbox_desktop.ui.dialogs.kept import KeptDialog
from runbox_desktop.ui.dialogs.relink import RelinkDialog
from runbox_desktop.ui.dialogs.run_chooser import RunChooser
from runbox_desktop.ui.verdict import pane
from tests import kit
from tests.kit import jump, numbered, write_clip, write_run
from tests.ui.driver import LEFT, pixels_of

SHADES = {"ash": 40, "birch": 80, "cedar": 200, "elm": 120, "fir": 160}


@pytest.fixture(scope="module")
def shaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shaded")
    return {
        name: write_clip(folder / f"{name}.mp4", draw=lambda i, shade=shade: numbered(i, shade=shade))
        for name, shade in SHADES.items()
    }


@pytest.fixture
def app(launch, project, shaded):
    for minute, (name, clip) in enumerate(shaded.items()):
        events = jump(SHADES[name], end=40 + minute) if name != "birch" else []
        write_run(
            project,
            f"g/s/{name}",
            clip,
            minute=minute,
            events=events,
            claims={"reach": 99},
            tuning={"gravity": 5 - minute},
        )
    return launch()


def shades(app):
    return [round(int(frame[len(frame) // 2, 20, 1]) / 40) * 40 for frame in app.frames()]


def liked(app):
    return [each.run.label for each in app.session.verdicts.standings.values() if each.mark == "liked"]


def start(app, what, *, blind=False):
    app.click_row("g/s", kind="Group")
    app.click(app.drawer.history.buttons[what])
    chooser = app.window.findChildren(RunChooser)[-1]
    if blind:
        app.click(chooser.blind, QPoint(8, chooser.blind.height() // 2))
    app.click(chooser.ok)
    app.window.activateWindow()
    app.until(app.window.isActiveWindow)


def choose_the_brighter(app):
    a, b = shades(app)
    app.choose("a" if a > b else "b")


def words_on_screen(app):
    widgets = [each for each in app.window.findChildren(QWidget) if each.isVisible()]
    texts = [each.text() for each in widgets if isinstance(each, QLabel | QAbstractButton)]
    return " ".join([*texts, *(each.toolTip() for each in widgets), *map(str, app.canvas.renderer.captions)])


@pytest.mark.slow
def test_the_best_of_five_is_picked_blind_by_mouse_and_outlives_the_output(app, launch, project, clips):
    start(app, "pick", blind=True)
    for _ in range(4):
        assert liked(app) == []
        assert not any(name in words_on_screen(app) for name in SHADES)
        assert not any(each.isVisible() for each in (app.tree, app.drawer, app.window.deltas))
        choose_the_brighter(app)
    assert liked(app) == ["cedar"]
    assert [choice.blind for choice in app.session.verdicts.choices] == [True] * 4
    assert "“cedar” wins" in app.drawer.currentWidget().toPlainText()
    app.close()

    kit.remove(project / ".harness-out")
    write_run(project, "g/s/new", clips("plain.mp4"), minute=30, events=jump(226))
    again = launch()
    assert (again.listed(), again.labels, again.slots.a.kept) == (["g", "s", "new", "cedar"], ["cedar", "new"], True)
    again.click(again.window.bay.controls.buttons["forward-10"])
    assert (again.numbers(), shades(again)) == ([10, 10], [200, 120])
    assert "+26.0" in again.deltas


@pytest.mark.slow
def test_a_pick_can_be_left_resumed_and_undone(app, launch):
    start(app, "pick")
    choose_the_brighter(app)
    choose_the_brighter(app)
    offered = set(app.labels)
    app.close()
    app = launch()
    app.click(app.verdict.resume)
    assert set(app.labels) == offered
    app.click_tool("undo")
    assert app.pick.progress == "choice 2 of 4"
    for _ in range(3):
        choose_the_brighter(app)
    assert liked(app) == ["cedar"]
    app.click_tool("undo")
    assert (liked(app), app.pick.progress) == ([], "choice 4 of 4")
    app.choose("tie")
    assert (liked(app), app.pick) == ([], None)


def test_the_next_runs_of_a_pick_stand_by_and_come_up_with_their_own_pictures(app):
    start(app, "pick")
    while app.pick and app.pick.progress != "choice 4 of 4":
        app.until(
            lambda: (waiting := app.player._standing_by) and all(each.cache and each.cache.used for each in waiting)
        )
        waiting = list(app.player._standing_by)
        assert shades(app) == [SHADES[label] for label in app.labels]
        choose_the_brighter(app)
        assert set(waiting) & set(app.player.clips)
    assert shades(app) == [SHADES[label] for label in app.labels]


def test_a_double_click_does_not_answer_the_next_pair(app, qtbot, monkeypatch):
    start(app, "pick")
    monkeypatch.setattr(pane, "GUARD_MS", 60_000)
    for _ in range(2):
        qtbot.mouseClick(app.verdict.choices["a"], LEFT)
        app.until(lambda: not app.session.saving)
    assert len(app.session.verdicts.choices) == 1


def test_a_blind_choice_shuffles_hides_and_then_reveals(app):
    orders, chrome = set(), set()
    while len(orders) < 2:
        app.click_tool("blind")
        app.until(lambda: app.player.full)
        orders.add(tuple(shades(app)))
        screen = pixels_of(app.canvas.grab().toImage())
        for box in (place.frame.toAlignedRect() for place in app.canvas.arrangement.places):
            screen[box.top() : box.bottom() + 1, box.left() : box.right() + 1] = 0
        chrome.add(screen.tobytes())
        assert app.timeline.lane(0) is app.timeline.lane(1) is None
        app.click_tool("blind")
    assert len(chrome) == 1
    app.click_tool("blind")
    choose_the_brighter(app)
    assert (liked(app), app.session.verdicts.choices[0].blind, app.tree.isVisible()) == (["fir"], True, True)


def test_the_plot_of_many_runs_names_the_newest_and_a_few_before_it(launch, project):
    for minute in range(12):
        write_run(project, f"g/s/run{minute}", minute=minute, events=jump(40 + minute))
    app = launch()
    app.click_row("g/s", kind="Group")
    axis = app.drawer.history.chart.plot.view.getPlotItem().getAxis("bottom")
    assert axis._tickLevels == [[(2, "run2"), (5, "run5"), (8, "run8"), (11, "run11")]]


def test_history_sorts_with_nulls_last_leaves_gaps_and_loads_a_point(app):
    app.click_row("g/s", kind="Group")
    history = app.drawer.history
    header = history.table.horizontalHeader()
    for order in (["ash", "elm", "fir", "cedar", "birch"], ["cedar", "fir", "elm", "ash", "birch"]):
        app.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 20, 8))
        assert [run.label for run in history.table.rows] == order
    assert history.chart.plot.lines["measured"].getData()[1].tolist() == pytest.approx(
        [40, float("nan"), 200, 120, 160], nan_ok=True
    )
    history.against.setCurrentIndex(1)
    history.against.activated.emit(1)
    view = history.chart.plot.view
    places = []

    def has_come_to_rest():
        """Painting sizes the axes, and that moves the points."""
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        view.grab()
        places.append(view.mapFromScene(view.getViewBox().mapViewToScene(QPointF(3, 200))))
        return places[-3:] == [places[-1]] * 3

    app.until(has_come_to_rest)
    app.click(view.viewport(), places[-1])
    assert app.labels == ["elm", "cedar"]


def test_new_runs_land_beside_the_baseline_but_not_while_a_note_is_written(app, project, qtbot, monkeypatch):
    monkeypatch.setattr(follow, "SCRUB_REST_SECONDS", 0)
    app.pick_from(app.tree.menu_for(app.session.catalog.find("ash")), "Pin as the Baseline")
    assert app.labels == ["ash", "fir"]
    app.press("Ctrl+L")
    app.click_row("g/s/elm", slot=0)
    write_run(project, "g/s/one", minute=10)
    app.until(lambda: app.labels == ["ash", "one"])

    app.press("N")
    write_run(project, "g/s/two", minute=11)
    app.until(lambda: app.window.follow.waiting)
    qtbot.keyClicks(app.window.focusWidget(), "floaty")
    assert app.labels == ["ash", "one"]
    app.press("Return")
    app.until(lambda: app.labels == ["ash", "two"])
    assert app.session.verdicts.note_of("g/s/one") == "floaty"

    qtbot.mousePress(app.timeline, LEFT)
    write_run(project, "g/s/three", minute=12)
    app.until(lambda: app.window.follow.waiting)
    assert app.labels == ["ash", "two"]
    qtbot.mouseRelease(app.timeline, LEFT)
    app.until(lambda: app.labels == ["ash", "three"])


def test_an_unfair_comparison_says_so(launch, project):
    write_run(project, "g/s/a", tuning={"g": 1, "v": 1}, seed=1, tick_rate=60)
    write_run(project, "g/s/b", tuning={"g": 2, "v": 2}, seed=2, tick_rate=120, minute=1)
    text = launch().deltas
    assert all(
        words in text for words in ("2 tuning values changed", "seeds differ (1 and 2)", "rates differ (60 and 120)")
    )


def test_the_wall_is_on_one_clock_within_one_budget_and_sends_runs_to_the_slots(app):
    start(app, "wall")
    app.player.set_budgets(budget := 8 << 20, 1 << 30)
    seen = app.watch()
    app.canvas.setFocus()
    app.press("End", "Shift+Left", "Home", "Shift+Right")
    app.until(lambda: app.player.full)
    assert (shades(app), app.player.cached_bytes <= budget) == (list(SHADES.values()), True)
    assert all(shown == [min(tick, 111)] * 5 for tick, shown in seen)
    places = app.canvas.arrangement.places
    app.click(app.canvas, wall_badge(places[0].header, 0).center().toPoint())
    app.click(app.canvas, places[2].frame.center().toPoint())
    app.click(app.window.bay.wall)
    assert (app.labels, app.numbers()) == (["ash", "cedar"], [10, 10])


def test_a_note_at_a_tick_is_a_marker(app, qtbot):
    app.go(77)
    # With no turn of the event loop between the keys.
    for key in "changs <here>":
        qtbot.keyClicks(app.window.focusWidget(), key)
    app.click(app.verdict.tick_note.ok)
    at = QPointF(app.timeline.x_of(77), app.timeline.lane(1).box.center().y())
    assert app.timeline.describe(at) == "Note at tick 77: hangs <here>"
    assert "note" not in app.deltas


def test_only_the_user_frees_a_kept_run(app, project):
    app.press("6")
    app.press("6")
    assert (liked(app), app.tree.kept.text()[:10]) == ([], "1 kept run")
    app.press("4")
    app.until(lambda: app.tree.kept.text().startswith("2 kept"))
    app.click(app.tree.kept)
    dialog = app.window.findChild(KeptDialog)
    dialog.table.selectAll()
    app.click(dialog.ok)
    app.session.rescan()
    app.settle()
    assert (liked(app), app.session.keeping.kept.copies) == (["elm"], ())


def test_the_log_is_searched_exported_imported_and_relinked(app, launch, project, tmp_path, monkeypatch, qtbot):
    file = str(tmp_path / "verdicts.json")
    for ask in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, ask, lambda *_: (file, ""))
    app.press("5", "6", "Ctrl+J")
    kit.remove(project / ".harness-out/g/s/elm")
    log = app.drawer.log
    qtbot.keyClicks(log.search, "gone")
    app.until(lambda: [each.summary for each in log.table.rows] == ["“elm” rejected"])
    app.window.commands["verdicts-out"].trigger()
    app.close()

    copy = launch(shutil.copytree(project, tmp_path / "copy"))
    copy.window.commands["verdicts-in"].trigger()
    copy.until(lambda: liked(copy) == ["fir"])
    moved = launch(project.rename(tmp_path / "moved"))
    moved.until(lambda: f"judged in {project}" in moved.notices)
    moved.click(
        next(each for each in moved.window.findChildren(QPushButton) if each.text() == "Relink…" and each.isVisible())
    )
    moved.click(moved.window.findChild(RelinkDialog).ok)
    moved.until(lambda: liked(moved) == ["fir"] and moved.session.keeping.kept.copies)
