import ctypes
import gc
import os
import platform
import random
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

import psutil
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.sources.runs import scanner
from runbox_desktop.ui.app import report_crashes_in, start_qt
from runbox_desktop.verdicts.store import Store
from tests.faults.children import FAULTS, ROOT, UNWRITABLE, in_child, linux, obey_permissions, status_of
from tests.kit import write_run
from tests.ui.driver import Driver


@pytest.fixture
def pair(project, clips):
    write_run(project, "g/s/stock", clips("plain.mp4"), minute=1)
    write_run(project, "g/s/poppy", clips("plain.mp4"), minute=2)
    return project


def own_window(project):
    """For a child process, which has no fixtures."""
    qt_api.set_qt_api("pyside6")
    start_qt()
    return Driver(QtBot(None), Path(project))


def close_and_answer(app, answer):
    """Returns whether the window closed, and what it asked first."""
    asked = []

    def reply():
        if box := QApplication.activeModalWidget():
            asked.append(box.text())
            next(each for each in box.buttons() if each.text() == answer).click()

    timer = QTimer(interval=10)
    timer.timeout.connect(reply)
    timer.start()
    closed = app.window.close()
    timer.stop()
    return closed, "".join(asked)


def judge_unwritable(project, fault):
    obey_permissions()
    app = own_window(project)
    panel = app.verdict
    with UNWRITABLE[fault]():
        app.press("N")
        app.qtbot.keyClicks(app.window.focusWidget(), "keep me")
        for keys in (["Return"], ["1"], ["S", "S"]):
            app.press(*keys)
            assert panel.status.text().startswith(f"Not saved: {Store().path}"), panel.status.text()
            assert (panel.notes[1].toPlainText(), panel.choices["a"].isChecked()) == ("keep me", False)
        closed, asked = close_and_answer(app, "Stay")
        assert (closed, "Not saved" in asked, "keep me" in asked) == (False, True, True), asked
        assert panel.notes[1].toPlainText() == "keep me"
    app.window.activateWindow()
    return close_and_answer(app, "Stay")


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_a_note_that_cannot_be_written_stays_in_its_box_and_closing_asks_first(pair, runbox, fault):
    runbox("verdict", "set", "stock", "liked", "--note", "earlier")
    assert in_child(judge_unwritable, pair, fault) == [True, ""]
    stored = runbox("verdict", "list")
    assert {each["label"]: each["note"] for each in stored["verdicts"]} == {"stock": "earlier", "poppy": "keep me"}
    assert stored["choices"] == []


def test_a_damaged_store_is_set_aside_and_its_backup_offered(pair, runbox, launch):
    runbox("verdict", "set", "stock", "liked")
    Store().path.write_bytes(junk := b"junk" * 2000)
    app = launch()
    panel = app.verdict
    app.until(lambda: "is damaged" in app.notices)
    app.press("N")
    app.qtbot.keyClicks(app.window.focusWidget(), "meanwhile")
    app.press("Return")
    assert (panel.failed, Store().path.read_bytes()) == (True, junk)
    app.click(next(e for e in app.window.findChildren(QPushButton) if e.text() == "Restore" and e.isVisible()))
    app.until(panel.buttons["like-a"].isChecked)
    (aside,) = Store().path.parent.glob("verdicts-damaged-*")
    assert (aside.read_bytes(), str(aside) in app.notices) == (junk, True)
    assert close_and_answer(app, "Quit and Lose It") == (True, "")
    assert {each["label"]: each["note"] for each in runbox("verdict", "list")["verdicts"]}["poppy"] == "meanwhile"


def wear(project, loads, seeks):
    app, chance = own_window(project), random.Random(1)
    runs = list(app.session.catalog.runs.values())

    def rest():
        while not (app.player.settled and app.tree.up_to_date):
            QApplication.processEvents()
            time.sleep(0.001)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def use(loads, seeks):
        for count in range(loads):
            if count % 2:
                app.slots.swap()
            else:
                app.slots.put(chance.randrange(2), chance.choice([run for run in runs if run not in app.slots.pair]))
            # Most seeks are overtaken by the next, as they are in a drag.
            for _ in range(seeks // loads):
                app.player.seek(tick := chance.randrange(112))
                QApplication.processEvents()
            rest()
            assert app.numbers() == [tick, tick]

    def measure():
        app.qtbot.wait(1000 if loads > 100 else 0)
        samples, process = [], psutil.Process()
        # The least of several, as a decoder that was let go takes a moment to wind down.
        for _ in range(8):
            app.qtbot.wait(40)
            rest()
            samples.append((process.num_threads(), process.num_handles() if os.name == "nt" else process.num_fds()))
        gc.collect()
        if platform.libc_ver()[0] == "glibc":
            # Each thread's heap keeps what was freed in it, which is no leak, and comes and goes by many MiB.
            ctypes.CDLL(None).malloc_trim(0)
        threads, files = map(min, zip(*samples, strict=True))
        objects = len(app.window.findChildren(QObject))
        return {"MiB": process.memory_info().rss >> 20, "threads": threads, "files": files, "Qt objects": objects}

    # The pools and caches take this long to reach their size.
    use(max(loads // 3, 16), max(seeks // 3, 160))
    samples = [measure()]
    for _ in range(5):
        use(loads // 5, seeks // 5)
        samples.append(measure())
    app.close()
    return {name: [each[name] for each in samples] for name in samples[0]}


@pytest.mark.parametrize(("loads", "seeks"), [(10, 100), pytest.param(500, 5000, marks=pytest.mark.slow)])
@pytest.mark.timeout(800)
def test_memory_threads_and_open_files_stay_flat(pair, clips, loads, seeks):
    for name in ("third", "fourth", "fifth"):
        write_run(pair, f"g/s/{name}", clips("plain.mp4"))
    series = in_child(wear, pair, loads, seeks)
    print(f"{loads} swaps and loads, {seeks} seeks: {series}")
    # Pools start their threads as they need them, and up to one a core.
    allowed = {"threads": 6 + os.cpu_count(), "files": 10, "Qt objects": 12}
    assert {name for name, most in allowed.items() if max(series[name]) - series[name][0] > most} == set(), series
    # One sample of memory can be several MiB off, so the middles of the halves are compared, which are 3 steps apart.
    growth_in_a_step = (median(series["MiB"][3:]) - median(series["MiB"][:3])) / 3
    assert growth_in_a_step <= (3 if loads > 100 else 8), series


def slowed(monkeypatch, owner, name):
    """Returns a list that grows with each call."""
    calls, real = [], getattr(owner, name)

    def slow(*arguments, **options):
        calls.append(None)
        time.sleep(0.1)
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, slow)
    return calls


def test_quitting_during_a_scan_does_not_wait_for_its_end(launch, project, monkeypatch):
    for count in range(300):
        write_run(project, f"g/s/{count}")
    looked = slowed(monkeypatch, scanner, "look")
    app = launch(None)
    app.window.open(OpenRequest(Project.at(project)))
    app.until(lambda: looked)
    app.close()
    assert len(looked) < 300


def test_quitting_during_a_decode_is_clean(launch, pair, clips):
    write_run(pair, "g/s/long", clips("one-keyframe.mp4"), frames=600)
    app = launch()
    app.slots.put(1, app.session.catalog.runs["g/s/long"])
    app.settle()
    app.slots.put(0, app.session.catalog.runs["g/s/poppy"])
    app.player.seek(590)
    app.player.play(-1)
    assert not app.player.settled
    app.close()
    shown = app.watch()
    app.qtbot.wait(100)
    assert (shown, app.notices) == ([], "")


@pytest.mark.parametrize("kind", ["video", "html"])
def test_quitting_during_an_export_leaves_the_old_file_and_no_other(launch, pair, tmp_path, monkeypatch, kind):
    (path := tmp_path / "exports" / f"pair.{'mp4' if kind == 'video' else kind}").parent.mkdir()
    path.write_text("the old one")
    app = launch()
    written = slowed(monkeypatch, ClipWriter, "add")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    app.window.commands[f"export-{kind}"].trigger()
    app.until(lambda: written)
    app.close()
    assert len(written) < 112
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "the old one")


def has_clip_open(pid):
    with suppress(OSError):
        return any(os.readlink(each).endswith(".mp4") for each in Path(f"/proc/{pid}/fd").iterdir())
    return False


@linux
@pytest.mark.parametrize("during", ["decode", pytest.param("scan", marks=pytest.mark.slow)])
@pytest.mark.slow
def test_the_program_ends_cleanly_on_sigterm(pair, during):
    for count in range(1000 if during == "scan" else 0):
        write_run(pair, f"g/older/{count}")
    command = [sys.executable, "-m", "runbox_desktop", str(pair)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:

        def ready():
            listens = int(status_of("SigCgt", program.pid), 16) >> (signal.SIGTERM - 1) & 1
            return listens and (during == "scan" or has_clip_open(program.pid))

        try:
            deadline = time.monotonic() + 60
            while not ready():
                assert program.poll() is None, program.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.002)
            program.terminate()
            out, err = program.communicate(timeout=60)
        finally:
            program.kill()
    chatter = r"(?i)ffmpeg|^\[.* @ 0x|^Input #|^  |This plugin does not support|pipewire|pulseaudio|pa_context|vaapi"
    assert (program.returncode, out, [line for line in err.splitlines() if not re.search(chatter, line)]) == (0, "", [])
    assert "window" in settings.load().layout


@pytest.mark.parametrize("place", ["the GUI thread", "a job", "another thread"])
def test_an_unexpected_exception_is_logged_and_shown_with_the_path(launch, pair, home, monkeypatch, place):
    def trip(*_):
        raise ZeroDivisionError("out of the blue")

    app = launch()
    with monkeypatch.context() as patch:
        for module in (sys, threading):
            patch.setattr(module, "excepthook", module.excepthook)
        report_crashes_in(app.window)
        if place == "a job":
            patch.setattr(Judge, "choose", trip)
            app.press("1")
            assert app.status.startswith("Not saved")
        elif place == "another thread":
            threading.Thread(target=trip).start()
        else:
            QTimer.singleShot(0, trip)
        log = home / "log" / "errors.log"
        app.until(lambda: any(str(log) in e.text() and e.isVisible() for e in app.window.findChildren(QLabel)))
    assert re.search(r"(?s)Traceback.*in trip.*ZeroDivisionError: out of the blue", log.read_text("utf-8"))
    app.press("3")
    assert app.status.startswith("Saved")


def test_verdicts_appear_when_another_program_lets_go_of_the_store(pair, runbox, launch, monkeypatch):
    runbox("verdict", "set", "stock", "liked")
    monkeypatch.setattr("runbox_desktop.verdicts.store._BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(Store().path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        app = launch()
        assert ("holds it" in app.notices, app.session.verdicts.mark_of("g/s/stock")) == (True, None)
    app.until(lambda: app.session.verdicts.mark_of("g/s/stock") == "liked")
