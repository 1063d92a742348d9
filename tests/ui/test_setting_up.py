"""Setting a Godot game up by mouse."""

import sys
import threading

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QPushButton

from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.shipped import shipped
from tests.games.godot.small_game import own_files, scene, write
from tests.setup.played_game import write_played


def dialog(window, title):
    window.until(lambda: QApplication.activeModalWidget() and QApplication.activeModalWidget().windowTitle() == title)
    return QApplication.activeModalWidget()


def take_offer(window, text):
    window.click(next(each for each in window.window.findChildren(QPushButton) if each.text() == text))


def test_play_leads_to_a_first_pair_and_more_numbers_can_be_added(godot_program, display, launch, project, monkeypatch):
    write_played(project)
    (project / "runbox.toml").unlink()
    (project / ".harness-out").rmdir()
    before = own_files(project)
    monkeypatch.setattr(GodotHarness, "question_before_preparing", lambda _: "May it be imported?")
    window = launch()
    pane = window.window.tune
    window.until(pane.play_page.isVisible)
    window.click(pane.play_page.play)
    window.until(lambda: pane.play_page.progress.fault.text() == "May it be imported?")
    assert not (project / "tapes/project").exists()
    window.click(pane.play_page.progress.go_on)
    window.qtbot.waitUntil(lambda: window.labels == ["stock", "speed 125"], timeout=120_000)
    assert before.items() <= own_files(project).items()

    numbers = pane.numbers.list
    rows = {number.name: item for item, number in numbers.rows}
    assert (rows["speed"].isHidden(), rows["unused"].isHidden()) == (False, True)
    pane.numbers.search.setText("unu")
    window.click(numbers.viewport(), numbers.visualItemRect(rows["unused"]).center())
    window.until(lambda: list(pane.form.controls.read()) == ["speed", "unused"])
    box = numbers.visualItemRect(rows["unused"])
    box.setWidth(22)
    window.click(numbers.viewport(), box.center())
    window.until(lambda: list(pane.form.controls.read()) == ["speed"])
    window.click(pane.numbers.done)

    window.click(pane.form.add_number)
    window.until(lambda: numbers.rows)
    assert not window.window.recording.orders
    window.click(pane.numbers.from_script)
    script = dialog(window, "Pick a Number")
    cursor = QTextCursor(script.view.document())
    cursor.setPosition(script.view.toPlainText().index("30") + 1)
    window.click(script.view.viewport(), script.view.cursorRect(cursor).center())
    naming = dialog(window, "Name This Number")
    naming.name.setText("boost")
    assert "+const BOOST = 30" in naming.view.toPlainText()
    assert before.items() <= own_files(project).items()
    window.click(naming.ok)
    window.until(lambda: pane.form.isVisible() and pane.form.controls.read() == {"speed": 100, "boost": 30})
    assert "(speed + BOOST)" in (project / "player.gd").read_text()


def test_godot_is_asked_for_only_if_it_is_not_found(launch, project, monkeypatch):
    write(project)
    (project / "runbox.toml").unlink()
    monkeypatch.setenv("GODOT", str(project / "missing"))
    window = launch()
    page = window.window.tune.play_page
    window.until(page.choose.isVisible)
    assert not page.play.isEnabled()
    assert "was not found" in page.fault.text()


def test_no_browser_is_asked_for_when_a_package_is_what_is_missing(launch, project, monkeypatch):
    (project / "index.html").write_text("<canvas></canvas><script>let x = 1;</script>")
    monkeypatch.setitem(sys.modules, "playwright", None)
    window = launch()
    page = window.window.tune.play_page
    window.until(lambda: "pip install" in page.fault.text())
    assert (page.choose.isVisible(), page.play.isEnabled()) == (False, False)


def test_the_removal_of_the_earlier_add_on_is_shown_first(launch, project):
    write(project, settings='[autoload]\nRunbox="*res://addons/runbox/runbox.gd"\n')
    shipped(project / "addons/runbox/runbox.gd", "extends Node\n").make()
    window = launch()
    window.until(lambda: "add-on" in window.notices)
    take_offer(window, "Remove…")
    change = dialog(window, "Remove the Add-On")
    assert '-Runbox="*res://addons/runbox/runbox.gd"' in change.view.toPlainText()
    assert (project / "addons/runbox/runbox.gd").exists()
    window.click(change.ok)
    window.until(lambda: not (project / "addons/runbox").exists())
    assert "Runbox" not in (project / "project.godot").read_text()


def test_the_sliders_follow_the_games_files_which_only_other_threads_read(launch, project, monkeypatch):
    write(project, {"main.tscn": scene(("Main", "Node2D", "main.gd")), "main.gd": "extends Node2D\nconst SPEED = 5\n"})
    (project / "runbox.toml").write_text(
        '[games.small]\nengine = "godot"\n[games.small.tuning]\nspeed = {property = "res://main.gd:SPEED", default = 1}'
    )
    readers, present = set(), GodotHarness.present
    monkeypatch.setattr(GodotHarness, "present", lambda self: readers.add(threading.current_thread()) or present(self))
    window = launch()
    controls = window.window.tune.form.controls
    window.until(lambda: controls.read() == {"speed": 5})
    (project / "main.gd").write_text("extends Node2D\nconst SPEED = 70\n")
    window.window.tune.form.refresh()
    window.until(lambda: controls.read() == {"speed": 70})
    assert threading.main_thread() not in readers
