"""The window on systems and keyboards that differ."""

import os
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from runbox_desktop.ui import window
from runbox_desktop.ui.common import keyboard
from runbox_desktop.ui.jobs import Jobs
from tests.kit import held, write_run


@pytest.mark.skipif(os.name != "nt", reason="only Windows holds files")
def test_files_that_another_program_holds_appear_when_it_lets_go(launch, project, clips):
    folders = [write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=at) for at, name in enumerate("abc")]
    with held(folders[0] / "result.json"), held(folders[2] / "clip.mp4"):
        app = launch(tick=7)
        app.until(lambda: "another program" in (app.player.showing.shots[1].fault or ""))
        app.until(lambda: app.session.catalog.problems)
        app.until(lambda: app.tree.covers.of(app.slots.b) is None and app.tree.covers.is_broken(app.slots.b))
    app.until(lambda: "g/s/a" in app.session.catalog.runs and not app.player.showing.shots[1].fault)
    app.settle()
    app.until(lambda: app.tree.covers.of(app.slots.b))
    app.until(lambda: not app.session.catalog.problems)
    app.until(lambda: all(jobs.idle for jobs in app.window.findChildren(Jobs)))
    app.settle()
    assert (app.numbers(), app.notices, app.session.catalog.problems) == ([7, 7], "", {})


@pytest.mark.parametrize("alt_gr", [Qt.ControlModifier | Qt.AltModifier, Qt.GroupSwitchModifier])
def test_a_character_typed_with_altgr_is_no_shortcut(launch, project, alt_gr):
    write_run(project, "g/s/a")
    app = launch()
    app.press("N")
    event = QKeyEvent(QEvent.Type.ShortcutOverride, Qt.Key_BracketLeft, alt_gr, "[")
    event.ignore()
    QApplication.sendEvent(app.window.focusWidget(), event)
    assert event.isAccepted()
    for character in "[@]":
        QTest.keyClick(app.window.focusWidget(), character, alt_gr)
    assert (app.verdict.notes[1].toPlainText(), app.player.transport.speed) == ("[@]", 1)


def test_on_macos_a_question_does_not_raise_the_window_and_ctrl_is_cmd(launch, monkeypatch):
    app, raised = launch(), []
    monkeypatch.setattr(app.window, "raise_", lambda: raised.append(True))
    for module in (window, keyboard):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="darwin"))
    app.questions.arrived.emit()
    assert (raised, keyboard.with_native_keys("Ctrl+wheel")) == ([], "Cmd+wheel")
