"""What `runbox init` does to a Godot project. No engine is started."""

import codecs
import sys

import pytest

from runbox_desktop.games.godot import program
from runbox_desktop.games.shipped import shipped
from runbox_desktop.services.projects import settings
from tests.games.godot.small_game import own_files, scene, write


@pytest.fixture(autouse=True)
def version(monkeypatch):
    """What the program that stands in for Godot says."""
    said = ["4.6.3.stable"]
    monkeypatch.setenv("GODOT", sys.executable)
    monkeypatch.setattr(program, "_version_of", program._version_of.__wrapped__)
    monkeypatch.setattr(program, "run_child", lambda *_: type("Ended", (), {"output": said[0]}))
    return said


def write_untouched(project, files=None, **more):
    write(project, files, **more)
    (project / "runbox.toml").unlink()
    return own_files(project)


def test_only_our_own_files_are_written(runbox, project):
    before = write_untouched(project)
    assert runbox("init")["written"] == [str(project / "runbox.toml"), str(project / ".gitignore")]
    after = own_files(project)
    assert b'"Player:speed"' in after.pop(project / "runbox.toml")
    assert after == before


def test_files_that_tell_nothing_lead_to_playing(runbox, project):
    write_untouched(project, {"main.tscn": scene(("Main", "Node")), "player.gd": ""})
    [todo] = runbox("init")["todo"]
    assert "no number to tune" in todo
    assert "runbox tape project first" in todo


def test_a_godot_that_is_too_old_is_refused_before_anything_is_written(runbox, project, version):
    before = write_untouched(project)
    version[0] = "4.2.2.stable"
    assert "needs 4.3 or newer" in runbox.refusal("init")
    assert "needs 4.3 or newer" in runbox.refusal("init", "--godot", sys.executable)
    assert (own_files(project), (project / ".gitignore").exists(), settings.load().godot) == (before, False, None)


def write_with_add_on(project, line_end="\n", mark=b""):
    lines = '[autoload]\nRunbox="*res://addons/runbox/runbox.gd"\n[display]\nwindow/size/no_focus.runbox=true\nx=1\n'
    write(project, settings=lines)
    file = project / "project.godot"
    file.write_bytes(mark + file.read_bytes().replace(b"\n", line_end.encode()))
    for name in ("runbox.gd", "tracks.gd"):
        shipped(project / "addons/runbox" / name, "extends Node\n").make()
    (project / "addons/runbox/runbox.gd.uid").write_text("uid://a\n")


@pytest.mark.parametrize(("line_end", "mark"), [("\n", b""), ("\r\n", codecs.BOM_UTF8)])
def test_the_earlier_add_on_is_removed_only_on_request(runbox, project, line_end, mark):
    write_with_add_on(project, line_end, mark)
    before = own_files(project)
    assert "--remove-add-on" in runbox("init")["todo"][0]
    assert own_files(project) == before
    assert len(runbox("init", "--remove-add-on")["removed"]) == 3
    assert not (project / "addons/runbox").exists()
    lines = before[project / "project.godot"].splitlines(keepends=True)
    assert (project / "project.godot").read_bytes() == b"".join(each for each in lines if b"runbox" not in each)
    assert runbox("init") == {"written": [], "todo": []}


@pytest.mark.parametrize(("file", "line"), [("addons/runbox/tracks.gd", "var mine"), ("player.gd", "\tRunbox.go()")])
def test_an_add_on_that_is_edited_or_used_stays(runbox, project, file, line):
    write_with_add_on(project)
    with (project / file).open("a") as script:
        script.write(line + "\n")
    before = own_files(project)
    assert "is left as it is" in runbox("init", "--remove-add-on")["todo"][0]
    assert own_files(project) == before
