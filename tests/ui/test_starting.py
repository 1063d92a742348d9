"""The bay comes first, and the panes around it catch up with whatever has happened by then."""

import json
import subprocess
import sys

from PySide6.QtCore import Qt

from runbox_desktop.services.opening import Opening
from runbox_desktop.services.project import Project
from runbox_desktop.ui.furnishing import Furnishing
from runbox_desktop.ui.verdict import pane
from runbox_desktop.ui.window import Window
from tests.faults.children import ROOT
from tests.kit import write_run

LAUNCH = """
import json, os, sys
from runbox_desktop.__main__ import main
def watch(event, arguments):
    if event == "runbox_desktop.pair_painted":
        print(json.dumps(list(sys.modules)), flush=True)
    elif event == "runbox_desktop.furnished":
        from PySide6.QtWidgets import QApplication
        window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "furnishing"))
        window.commands["history"].trigger()
        print(json.dumps(list(window.panes.drawer.history.chart.plot.lines)), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import runbox_desktop.ui.furnishing
runbox_desktop.ui.furnishing._PATIENCE_MS = 60_000
main(sys.argv[1:])
"""


def pair(project, clips):
    for minute, name in enumerate(("stock", "poppy")):
        write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=minute)


def test_the_first_pair_does_not_wait_for_what_it_has_no_use_for(project, clips, runbox):
    pair(project, clips)
    runbox("verdict", "set", "stock", "liked")
    child = subprocess.run([sys.executable, "-c", LAUNCH, project], cwd=ROOT, capture_output=True, timeout=120)
    modules, plotted = map(json.loads, child.stdout.splitlines())
    slow = {"pydantic", "pyqtgraph", "PySide6.QtMultimedia", "runbox_desktop.ui.panes", "runbox_desktop.cli.runs"}
    assert slow & set(modules) == set()
    assert plotted == ["measured"]


def bare_window(qtbot, project, monkeypatch):
    monkeypatch.setattr(Furnishing, "_begin", lambda _: None)
    window = Window()
    window.open(Opening(Project.at(project)))
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    qtbot.waitUntil(lambda: all(window.slots.pair) and window.slots.bay.settled, timeout=20_000)
    return window


def test_the_bay_works_alone_and_late_panes_show_what_is_loaded(qtbot, project, clips, runbox, monkeypatch):
    pair(project, clips)
    runbox("verdict", "set", "poppy", "liked", "--note", "springy")
    window = bare_window(qtbot, project, monkeypatch)
    try:
        qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Right)
        qtbot.waitUntil(lambda: window.slots.bay.showing.tick == 1, timeout=20_000)
        assert window.furnishing.panes is None
        panes = window.panes
        qtbot.waitUntil(lambda: getattr(panes.tree.current, "label", None) == "poppy")
        assert panes.verdict.notes[1].toPlainText() == "springy"
        assert "The events are the same" in panes.deltas.toPlainText()
        assert "g/s/poppy" in panes.drawer.card.toPlainText()
        assert window.focusWidget() is window.bay.canvas
    finally:
        window.close()


def test_closing_before_the_panes_are_built_builds_none(qtbot, project, clips, monkeypatch):
    pair(project, clips)
    window = bare_window(qtbot, project, monkeypatch)
    assert window.close()
    assert window.furnishing.panes is None


def test_a_key_that_comes_before_its_pane_still_does_its_work(qtbot, project, clips, runbox, monkeypatch):
    pair(project, clips)
    window = bare_window(qtbot, project, monkeypatch)
    try:
        for key in "/jump 3":
            qtbot.keyClick(window.focusWidget(), key)
        assert window.panes.tree.filter.text() == "jump 3"
    finally:
        window.close()
    window = bare_window(qtbot, project, monkeypatch)
    try:
        monkeypatch.setattr(pane, "GUARD_MS", 0)
        qtbot.keyClick(window.focusWidget(), "1")
    finally:
        window.close()
    assert [each["winner"] for each in runbox("verdict", "list")["choices"]] == ["g/s/stock"]
