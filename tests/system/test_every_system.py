"""What differs between systems, with stand-ins for those that the tests are not running on."""

import os
import queue
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from runbox_desktop.services.projects import project as projects
from runbox_desktop.sources.following import Listener
from runbox_desktop.sources.runs import watcher
from runbox_desktop.system import folders
from runbox_desktop.system.environment import child_environment
from tests.kit import write_run


def liked(runbox):
    return sorted(run["label"] for run in runbox("preferred")["runs"])


@pytest.mark.parametrize(
    ("system", "earlier", "now"),
    [
        ("win32", "Local/runbox-desktop", ".runbox-desktop"),
        (
            "win32",
            "Local/Packages/PythonSoftwareFoundation.Python.3.12_x/LocalCache/Local/runbox-desktop",
            ".runbox-desktop",
        ),
        ("darwin", "Local/runbox-desktop", "Library/Application Support/runbox-desktop"),
    ],
)
def test_what_an_earlier_release_stored_elsewhere_is_found(
    runbox, project, home, tmp_path, monkeypatch, system, earlier, now
):
    def run_old(*arguments):
        monkeypatch.setenv("RUNBOX_HOME", str(home))
        runbox(*arguments)
        for kind in ("data", "config"):
            shutil.copytree(home / kind, tmp_path / earlier, dirs_exist_ok=True)
        monkeypatch.delenv("RUNBOX_HOME")

    for name in "abc":
        write_run(project, f"g/s/{name}")
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(folders, "_usual_folder", lambda _: tmp_path / "Local/runbox-desktop")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    runbox("game", "g", "--tick-rate", "50")
    run_old("verdict", "set", "a", "liked")
    runbox("verdict", "set", "b", "liked")
    run_old("verdict", "set", "c", "liked")
    shutil.rmtree(project / ".harness-out/g")
    assert (liked(runbox), runbox("show", "a")["tick_rate"]) == (["a", "b", "c"], 50)
    assert (tmp_path / now / "verdicts.sqlite3").exists()


def test_a_path_in_another_case_is_spelled_as_on_disk(tmp_path, monkeypatch):
    (tmp_path / "Café/Game").mkdir(parents=True)
    monkeypatch.setattr(os.path, "samefile", lambda a, b: True)
    assert str(projects.as_spelled_on_disk(tmp_path / "cafe\u0301/GAME/new")) == str(tmp_path / "Café/Game/new")


def test_verdicts_that_were_filed_under_two_spellings_come_together(runbox, project, monkeypatch):
    real = projects.project_id
    for name, spell in (("a", str.upper), ("b", str)):
        write_run(project, f"g/s/{name}")
        with monkeypatch.context() as patch:
            patch.setattr(projects, "project_id", lambda folder, spell=spell: spell(real(folder)))
            runbox("verdict", "set", name, "liked")
    monkeypatch.setattr("runbox_desktop.services.projects.relinking.project_id", lambda _: real(project))
    assert liked(runbox) == ["a", "b"]


def test_a_message_spells_a_path_as_it_is(runbox, tmp_path):
    write_run(other := tmp_path / "Old Place", "g/s/a")
    runbox.bare("verdict", "set", "a", "liked", "--root", other)
    message = runbox.refusal("verdict", "relink", tmp_path / "Not There")
    assert ("Not There" in message, "Old Place" in message) == (True, True)


def test_an_export_to_the_null_device_leaves_it_a_device(runbox, project):
    write_run(project, "g/s/a")
    assert runbox("export", "csv", "-o", os.devnull)["runs"] == 1
    assert not os.path.isfile(os.devnull)


def test_a_closed_pipe_is_no_error(project):
    write_run(project, "g/s/a")
    command = [sys.executable, "-m", "runbox_desktop", "list", "--root", project]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_a_child_gets_nothing_of_the_standalone_builds_paths(tmp_path, monkeypatch):
    bundle, own = str(tmp_path / "_internal"), str(tmp_path / "bin")
    monkeypatch.setattr(sys, "_MEIPASS", bundle, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([bundle, os.path.join(bundle, "PySide6"), own]))
    for name, value in (("DYLD_LIBRARY_PATH", bundle), ("DYLD_FRAMEWORK_PATH", own), ("_PYI_ARCHIVE_FILE", own)):
        monkeypatch.setenv(name, value)
    found = {name: value for name, value in child_environment().items() if str(tmp_path) in value}
    assert found == {"PATH": own, "DYLD_FRAMEWORK_PATH": own}


def test_a_watch_that_never_starts_gives_way_to_polling(project, monkeypatch):
    def start():
        raise queue.Empty

    stuck = SimpleNamespace(start=start, stop=lambda: None, is_alive=lambda: False)
    monkeypatch.setattr("runbox_desktop.sources.runs.hints.observer_for", lambda *_: stuck)
    news, follower = queue.Queue(), watcher.Watcher(lambda: project / ".harness-out")
    follower.start(Listener(news.put, notice=news.put))
    try:
        news.get(timeout=10)
        assert "polled" in news.get(timeout=10)
        write_run(project, "g/s/a")
        assert list(news.get(timeout=10).runs) == ["g/s/a"]
    finally:
        follower.stop()
