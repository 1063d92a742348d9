"""What only Windows does: files that are held, and how programs are found and started."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import threading

import pytest

from runbox_desktop.media.container import opened
from runbox_desktop.sources.runs import folder, hints
from runbox_desktop.system import sharing
from runbox_desktop.system.environment import outside_the_bundle
from runbox_desktop.system.files import write_text
from runbox_desktop.system.programs import find_program
from tests.kit import held, is_running, write_run
from tests.sources.simulation.conftest import ADAPTER, Bench

pytestmark = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")


def test_a_clip_that_is_being_read_can_be_replaced_and_deleted(project, clips, tmp_path):
    clip = write_run(project, "g/s/a", clips("plain.mp4")) / "clip.mp4"
    (tmp_path / "new").write_bytes(b"new")
    with opened(clip) as file:
        assert file.read(8) == clips("plain.mp4").read_bytes()[:8]
        os.replace(tmp_path / "new", clip)
        shutil.rmtree(clip.parent)
    assert not clip.parent.exists()


def test_a_file_that_is_held_is_named_as_such(runbox, project, clips):
    first, second = (write_run(project, f"g/s/{name}", clips("plain.mp4")) for name in "ab")
    with held(first / "result.json"), held(second / "clip.mp4"):
        findings = runbox("check", code=1)["findings"]
    assert [(each["code"], "another program" in each["message"]) for each in findings] == [
        ("file-busy", True),
        ("clip-unreadable", True),
    ]


def test_our_own_writes_wait_for_a_scanner_to_let_go(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_text("old")
    with path.open() as scanner:
        threading.Timer(0.3, scanner.close).start()
        write_text(path, "new")
    assert path.read_text() == "new"
    monkeypatch.setattr(sharing, "PATIENCE_SECONDS", 0.1)
    with path.open(), pytest.raises(OSError, match="another program"):
        write_text(path, "newer")


def test_our_own_reads_are_no_events():
    assert not hints._observer()._emitter_kwargs["notify_filter"] & 0x20


def test_a_path_that_is_too_long_is_a_problem_and_not_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "long_paths_work", lambda: False)
    assert "long paths" in folder.look(str(tmp_path / ("x" * 240)), "g/s/a")[1].fix


def test_a_program_is_found_without_its_ending_and_not_in_our_working_folder(tmp_path, monkeypatch):
    for name in ("bin/game", "bin/game.exe", "here/game.exe", "project/tools/game.exe"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    found = [find_program(each, tmp_path / "project") for each in ("game", "tools/game", "other")]
    assert found == [str(tmp_path / "bin/game.exe"), str(tmp_path / "project/tools/game.exe"), None]


def test_an_apostrophe_in_a_path_is_no_quote(runbox, project):
    (project / "O'Brien.py").write_text("open('played', 'w')")
    runbox("launch", "hop", "--launch", f'"{sys.executable}" O\'Brien.py')
    assert (project / "played").exists()


def test_ctrl_c_in_our_console_ends_us_and_not_the_game(project):
    script = (
        "import ctypes, os, sys, time; from runbox_desktop.__main__ import main; "
        "ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False); main(sys.argv[1:]); "
        "ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0); time.sleep(5); print('not ended')"
    )
    game = f'"{sys.executable}" -c "import time; time.sleep(30)"'
    command = [sys.executable, "-c", script, "launch", "hop", "--json", "--root", project, "--launch", game]
    ours = subprocess.run(command, capture_output=True, text=True, creationflags=subprocess.CREATE_NO_WINDOW)
    pid = json.loads(ours.stdout)["pid"]
    survived = is_running(pid)
    os.kill(pid, 9)
    assert ("KeyboardInterrupt" in ours.stderr, survived) == (True, True)


def test_an_adapter_may_be_a_cmd_file_but_gets_no_shell_characters(project, runbox):
    bench = Bench(project)
    bench.write()
    (project / "play.cmd").write_text(f'@"{sys._base_executable}" -S "{ADAPTER}" %*')
    bench.bridge.write_text(json.dumps({"command": "./play.cmd", "args": ["sound"]}))
    assert runbox("simulate", "--config", bench.config)["completed"] == 3
    bench.bridge.write_text(json.dumps({"command": "./play.cmd", "args": ["a&b"]}))
    assert "in a shell" in runbox.refusal("simulate", "--config", bench.config)


def test_a_child_does_not_get_the_builds_folder_of_dlls(tmp_path, monkeypatch):
    def dll_folder():
        ctypes.windll.kernel32.GetDllDirectoryW(999, text := ctypes.create_unicode_buffer(999))
        return text.value

    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    ctypes.windll.kernel32.SetDllDirectoryW(str(tmp_path))
    with outside_the_bundle():
        inside = dll_folder()
    after = dll_folder()
    ctypes.windll.kernel32.SetDllDirectoryW(None)
    assert (inside, after) == ("", str(tmp_path))
