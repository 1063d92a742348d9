import shutil
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.repository import commit, write_game

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def dialog(window):
    window.until(QApplication.activeModalWidget)
    return QApplication.activeModalWidget()


def scenario_menu(window, name="gap"):
    window.row(f"hop/{name}", "Group")
    return window.tree.menu_for(window.tree.model.item(window.tree.model.index_of(f"Group:hop/{name}")))


@pytest.mark.slow
@needs_git
def test_compare_with_records_there_and_now_once_the_other_command_is_agreed_to(launch, project, runbox):
    write_game(project, reach=10, command=(sys.executable, "-S", "hop.py", "old"))
    old = commit(project, "A <b>short</b> jump")
    write_game(project, reach=70)
    commit(project, "A long jump")
    runbox("record", "hop")
    window = launch()
    window.pick_from(scenario_menu(window), "Compare with a Branch or Commit…")
    chooser = dialog(window)
    assert [chooser.list.topLevelItem(at).childCount() for at in (0, 1)] == [1, 2]
    chooser.search.setText("short")
    chooser.ok.click()
    assert dialog(window).command.toPlainText().endswith("hop.py old")
    dialog(window).ok.click()
    window.until(lambda: window.labels == [old[:8], "now"])
    assert [run.measured for run in window.slots.pair] == [10, 70]
    window.row(window.slots.a.key)
    window.tree.select(f"Item:{window.slots.a.key}")
    assert f"{old[:8]}: A <b>short</b> jump" in window.card


@pytest.mark.slow
def test_the_gate_appears_with_an_approval_and_a_result_loads_its_pair(launch, project, runbox):
    write_game(project)
    key = runbox("record", "hop")["runs"][0]["key"]
    window = launch()
    strip, commands = window.tree.gate, window.window.commands
    assert [each.isVisible() for each in (strip, commands["gate"], commands["compare-commit"])] == [False] * 3
    window.window.approving.approve(window.session.catalog.runs[key])
    window.until(strip.isVisible)

    write_game(project, more="time.sleep(60)")
    window.click(strip.run)
    window.until(lambda: strip.status.text() == "Checking gap, 1 of 1…")
    window.click(strip.stop)
    write_game(project, reach=70)
    window.click(strip.run)
    window.until(strip.results.isVisible)
    assert strip.results.toPlainText().startswith("gap changed")
    window.click(strip.results.viewport(), strip.results.cursorRect().center() + QPoint(6, 0))
    assert (window.labels, [run.measured for run in window.slots.pair]) == (["stock", "gate"], [10, 70])


def test_a_scenario_is_renamed_played_again_and_deleted_by_mouse(launch, project, runbox):
    played = "(folder / 'played.json').write_text(json.dumps(tape))"
    write_game(project, more=played)
    key = runbox("record", "hop")["runs"][0]["key"]
    runbox("verdict", "set", key, "liked")
    window = launch()
    form, menu = window.window.tune.form, window.window.commands.menus["scenario"]
    window.pick_from(scenario_menu(window), "Rename…")
    dialog(window).field.setText("a/b")
    assert not dialog(window).ok.isEnabled()
    dialog(window).field.setText("pit")
    dialog(window).ok.click()
    window.until(lambda: form.scenario.currentText() == "pit")

    window.pick_from(menu, "Play It Again…")
    dialog(window).ok.click()
    window.until(lambda: window.slots.b and window.slots.b.frames == 44)
    assert [each.read_text() for each in project.glob(".runbox/earlier-scenarios/hop/pit/*/pit.toml")] == [
        "ticks = 20  # by hand\n"
    ]
    window.until(lambda: not window.window.recording.orders)
    window.pick_from(menu, "Delete…")
    assert (project / "tapes/hop/pit.toml").exists()
    dialog(window).ok.click()
    window.until(lambda: "is deleted" in window.notices)
    assert not (project / "tapes/hop/pit.toml").exists()
    assert (window.session.verdicts.mark_of(key), key in window.session.catalog.runs) == ("liked", True)
