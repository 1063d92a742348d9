import random
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QAbstractItemModelTester
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.run_filter import RunFilter
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.runs import scanner
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.tree.model import RunTreeModel
from runbox_desktop.ui.tree.outline import PAGE, outline
from tests import kit
from tests.kit import jump, run_of, write_run


@pytest.fixture
def app(launch, project, clips):
    write_run(project, "other/wall/far")
    for minute, name in enumerate(("floaty", "stock", "poppy", "heavy"), 1):
        fields = {"passed": name != "heavy", "events": jump(100 + minute), "tuning": {"gravity": minute}}
        write_run(project, f"g/gap/{name}", clips("plain.mp4"), minute=minute, **fields)
    return launch()


def drop(widget, mime, at):
    none = Qt.KeyboardModifier.NoModifier
    widget.dropEvent(QDropEvent(at, Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, none))


def test_a_project_opens_newest_first_on_its_newest_passed_pair(app):
    assert app.listed() == ["g", "gap", "heavy", "poppy", "stock", "floaty", "other", "wall", "far"]
    assert (app.labels, app.tree.current.label) == (["stock", "poppy"], "poppy")
    assert app.tree.rows.numbers(app.tree.current) == ("103.0", "+1.0")
    app.until(lambda: app.tree.covers.of(app.tree.current))


def test_slots_are_filled_by_click_menu_and_drag(app):
    app.click_row("g/gap/floaty")
    assert app.labels == ["stock", "floaty"]
    app.click_row("g/gap/heavy", slot=0)
    assert app.labels == ["heavy", "floaty"]
    app.pick_from(app.tree.menu_for(app.session.catalog.find("poppy")), "Load in B")
    assert app.labels == ["heavy", "poppy"]
    mime = app.tree.model.mimeData([app.tree.model.index_of("Item:g/gap/stock")])
    drop(app.canvas, mime, app.canvas.arrangement.places[0].frame.center())
    assert app.labels == ["stock", "poppy"]


def test_runs_of_different_scenarios_never_share_the_bay(app):
    app.click_row("other/wall/far", slot=0)
    assert app.labels == ["far", None]
    assert "different input" in app.notices
    app.click_row("g/gap/stock")
    assert app.labels == ["floaty", "stock"]


@pytest.mark.parametrize(("query", "runs"), [("POP", ["poppy"]), ("gap failed", ["heavy"]), ("gravity=2", ["stock"])])
def test_the_filter(app, qtbot, query, runs):
    app.press("Ctrl+F")
    qtbot.keyClicks(app.window.focusWidget(), query)
    app.settle()
    assert (app.listed(), app.labels) == (["g", "gap", *runs], ["stock", "poppy"])


def test_live_changes_disturb_neither_selection_nor_playback(app, project, clips):
    app.press("R", "Space")
    players = list(app.player.clips)
    folder = write_run(project, "other/wall/new", minute=9)
    kit.remove(project / ".harness-out/g/gap/floaty")
    app.until(lambda: app.listed() == ["other", "wall", "new", "far", "g", "gap", "heavy", "poppy", "stock"])
    shutil.copy(clips("plain.mp4"), folder / "clip.mp4")
    app.until(
        lambda: app.tree.covers.is_broken(app.session.catalog.find("new")) or app.session.catalog.find("new").clip
    )
    assert (app.tree.current.label, app.player.clips, app.player.transport.playing) == ("poppy", players, True)


def test_an_empty_project_says_what_to_do_and_shows_its_first_run(launch, project):
    app = launch()
    page = app.window.tune.command_page
    assert [each for each in app.window.findChildren(QAbstractButton) if each.isVisible()] == [page.set_up]
    assert "result.json" in page.small_print.text()
    write_run(project, "g/s/first")
    app.until(lambda: app.labels == [None, "first"] and app.canvas.width() > 1000)
    assert (app.tree.isVisible(), app.verdict.isVisible(), app.drawer.isVisible()) == (True, True, True)
    assert 180 < app.tree.width() < 300


def test_the_verdicts_of_a_project_without_runs_can_be_read(launch):
    app = launch()
    app.window.commands["log"].trigger()
    assert app.drawer.log.isVisible()


def test_the_card_shows_a_run_or_a_problem_as_text(launch, project):
    checks = [{"name": "alive", "ok": False, "detail": "<b>died</b>"}]
    write_run(project, "g/s/odd", checks=checks, tuning={"gravity": 9.8}, engine="<i>x</i>")
    write_run(project, "g/s/bad", events=None)
    app = launch()
    card = " ".join(app.card.split())
    for words in ("✗ alive <b>died</b>", "gravity 9.8", "22–53 138.67", "engine <i>x</i>", "passed-with-failed-check"):
        assert words in card
    app.click(
        app.tree.view.viewport(),
        app.tree.view.visualRect(app.tree.model.index(0, 0, app.tree.model.index(0, 0))).center(),
    )
    assert 'lacks "events"' in app.card


def test_a_dropped_folder_opens_and_is_remembered_with_the_layout(launch, project):
    write_run(project, "g/s/run")
    app = launch(None)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(project))])
    drop(app.window, mime, QPointF(5, 5))
    app.until(lambda: app.labels == [None, "run"])
    app.pick_from(app.window.commands.menus["theme"], "Dark")
    app.window.frame.across.moveSplitter(333, 1)
    app.close()
    again = launch(None)
    again.pick_from(again.window.commands.menus["recent"], str(project))
    again.until(lambda: again.labels == [None, "run"])
    assert (again.tree.width(), theme.colors()) == (333, theme.DARK)


def test_the_model_follows_any_sequence_of_catalogs(qtbot):
    dice, model, catalog = random.Random(1), RunTreeModel(), Catalog()
    tester = QAbstractItemModelTester(model, QAbstractItemModelTester.FailureReportingMode.Warning)
    for _ in range(40):
        keys = {"/".join(dice.choice(names) for names in ("abc", "st", "1234")) for _ in range(4)}
        catalog = catalog.changed(
            {key: run_of(key, minute=dice.randrange(50)) if dice.random() < 0.6 else None for key in keys}
        )
        model.show(outline(catalog, RunFilter("", Verdicts(), None), {}))
        for runs in catalog.scenarios.values():
            assert [model.index_of(f"Item:{run.key}").row() for run in reversed(runs)] == list(range(len(runs)))
    assert tester.model() is model


def test_a_long_scenario_is_shown_a_page_at_a_time():
    catalog = Catalog().changed({f"g/s/{at}": run_of(f"g/s/{at}") for at in range(PAGE + 5)})
    for pages, count in (({}, PAGE + 1), ({"g/s": 2}, PAGE + 5)):
        assert len(outline(catalog, RunFilter("", Verdicts(), None), pages).children[0].children[0].children) == count


def test_a_stray_result_in_the_project_does_not_take_the_place_of_deleted_output(app, project):
    (project / "tests/fixtures").mkdir(parents=True)
    (project / "tests/fixtures/result.json").write_text("{}")
    kit.remove(project / ".harness-out")
    app.until(lambda: not app.listed())
    write_run(project, "g/gap/again")
    app.until(lambda: app.listed() == ["g", "gap", "again"])


def test_a_long_scan_fills_the_tree_and_opens_the_pair_at_its_end(launch, project, monkeypatch):
    monkeypatch.setattr(scanner, "_FIRST_NEWS_SECONDS", 0)
    for minute in range(12):
        write_run(project, f"g/s/{minute}", minute=minute)
    app, seen = launch(None), []
    session = app.session

    def look():
        runs = session.catalog.runs.values()
        seen.append((len(runs), session.is_scanned, app.labels, any(map(session.reference_for, runs))))

    session.filling.connect(look)
    session.open(Project.at(project))
    app.until(lambda: session.is_scanned)
    assert any(0 < count < 12 for count, *_ in seen)
    # The run before may not have been read yet, so there is no pair and no delta.
    assert all(rest == [False, [None, None], False] for _, *rest in seen)
    assert app.labels == ["10", "11"]


def test_runs_one_folder_down_are_offered(launch, runbox, project):
    write_run(project / "game", "g/gap/found")
    assert str(project / "game") in runbox.text("list")
    app = launch()
    app.until(lambda: "runs in the folder game" in app.notices)
    app.click(next(each for each in app.window.findChildren(QPushButton) if each.text() == "Open It"))
    app.until(lambda: app.labels == [None, "found"])
    assert app.notices == ""


def test_a_run_is_renamed_and_deleted_and_its_verdict_stays(app, project):
    app.choose("b")
    app.press("F2")
    dialog = QApplication.activeModalWidget()
    app.qtbot.keyClicks(dialog.field, "moon")
    dialog.ok.click()
    app.until(lambda: app.labels == ["stock", "moon"] and "moon" in app.listed())
    assert app.session.verdicts.answer_for(*app.slots.pair) == "b"
    app.click_row("g/gap/stock", modifier=Qt.KeyboardModifier.ControlModifier)
    app.pick_from(app.tree.menu_for(app.slots.b), "Delete 2 Runs…")
    QApplication.activeModalWidget().ok.click()
    app.until(lambda: "stock" not in app.listed() and app.session.catalog.get("g/gap/poppy"))
    app.until(lambda: app.session.catalog.runs["g/gap/poppy"].kept)
    assert sorted(each.name for each in (project / ".harness-out/g/gap").iterdir()) == ["floaty", "heavy"]
    assert (app.labels, app.session.verdicts.mark_of("g/gap/poppy")) == ([None, None], "liked")
