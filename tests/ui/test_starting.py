"""The bay comes first, and the panes around it catch up with whatever has happened by then."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt

from runbox_desktop.playback import reel
from runbox_desktop.services.opening import Opening
from runbox_desktop.services.project import Project
from runbox_desktop.ui import panes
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
        built = window.panes
        qtbot.waitUntil(lambda: getattr(built.tree.current, "label", None) == "poppy")
        assert built.verdict.notes[1].toPlainText() == "springy"
        assert "The events are the same" in built.deltas.toPlainText()
        assert "g/s/poppy" in built.drawer.card.toPlainText()
        assert window.focusWidget() is window.bay.canvas
    finally:
        window.close()


def test_closing_before_the_panes_are_built_builds_none(qtbot, project, clips, monkeypatch):
    pair(project, clips)
    window = bare_window(qtbot, project, monkeypatch)
    assert window.close()
    assert window.furnishing.panes is None


@pytest.mark.parametrize("steps", range(0, 24, 3))
def test_a_key_that_comes_before_its_pane_does_its_work_but_gives_no_verdict(
    qtbot, project, clips, runbox, monkeypatch, steps
):
    pair(project, clips)
    monkeypatch.setattr(pane, "GUARD_MS", 60_000)
    window = bare_window(qtbot, project, monkeypatch)
    window.slots.filled_at -= 100
    try:
        for _ in range(steps):
            window.furnishing._step()
        for key in "1nx3":
            qtbot.keyClick(window.focusWidget(), key)
    finally:
        window.close()
    listed = runbox("verdict", "list")
    assert (listed["choices"], [each["note"] for each in listed["verdicts"]]) == ([], ["x3"])


def test_a_window_that_could_not_be_built_still_closes(qtbot, project, clips, monkeypatch):
    pair(project, clips)
    window = bare_window(qtbot, project, monkeypatch)
    monkeypatch.setattr(panes, "TreePane", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        window.furnishing.finish()
    assert window.close()
    assert window.slots.bay.reels == [None, None]


def test_a_missing_system_library_is_named_in_the_slot(launch, project, clips, monkeypatch):
    def missing(name):
        raise ImportError("libpulse.so.0: cannot open shared object file")

    pair(project, clips)
    monkeypatch.delitem(sys.modules, "PySide6.QtMultimedia", raising=False)
    monkeypatch.setattr(reel, "import_module", missing)
    app = launch()
    app.until(lambda: "libpulse.so.0" in (app.bay.showing.shots[0].fault or ""))


@pytest.mark.parametrize("key", ["D", "Ctrl+="])
def test_a_run_that_is_loaded_at_its_first_picture_gets_its_original_pixels(launch, project, clips, key):
    write_run(project, "g/s/early", clips("long.mp4"), frames=200, run_at="2020-01-01T00:00:00Z")
    pair(project, clips)
    app = launch()
    app.press(key)
    app.until(lambda: app.bay.full)
    app.click_row("g/s/early")
    app.until(lambda: app.bay.full)
    assert app.labels == ["stock", "early"]
