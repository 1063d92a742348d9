"""A wrong clock, a move, a new clip or another program's file loses no verdict and invents none."""

import json
import os
import shutil
from datetime import UTC, datetime

import pytest

from runbox_desktop.core.verdicts.verdict import Judged, new_verdict
from runbox_desktop.services.projects.project import Project
from runbox_desktop.verdicts.store import Store
from tests.kit import link, write_run


@pytest.fixture(autouse=True)
def runs(project):
    for minute, name in enumerate("abcde"):
        write_run(project, f"g/s/{name}", minute=minute)


def liked(runbox):
    return sorted(run["label"] for run in runbox("preferred")["runs"])


def test_restore_takes_all_that_any_sound_backup_holds(runbox):
    store = Store()
    runbox("verdict", "set", "a", "liked")
    (first,) = store.backups()
    for day in range(1, 16):
        shutil.copy(first, first.with_name(f"verdicts-2090-01-{day:02}.sqlite3"))
    first.unlink()
    for name in "bcde":
        runbox("verdict", "set", name, "liked")
    store.backups()[0].write_bytes(b"junk")
    store.path.write_bytes(b"junk" * 999)
    assert "5 verdicts" in runbox.bare("verdict", "restore")[1]
    assert liked(runbox) == list("abcde")


def test_a_verdict_from_the_future_spoils_nothing_after_it(runbox, project, tmp_path, monkeypatch):
    early = new_verdict(
        source="window", kind="pin", runs=(Judged(key="x/y/z", label="z"),), at=datetime(2090, 1, 1, tzinfo=UTC)
    )
    Store().append(Project.at(project).id, [early])
    runbox("verdict", "set", "a", "liked")
    runbox("kept", "free", "a")
    runbox("verdict", "set", "b", "rejected")
    assert runbox("kept", "list")["kept"] == []
    runbox("verdict", "export", "-o", file := tmp_path / "out.json")
    assert runbox("verdict", "import", file) == {"added": 0}
    monkeypatch.setenv("RUNBOX_HOME", str(tmp_path / "other-home"))
    assert (runbox("verdict", "import", file), liked(runbox)) == ({"added": 3}, ["a"])


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_project_that_left_a_link_behind_keeps_its_verdicts(runbox, project, tmp_path, by_hand):
    runbox("verdict", "set", "a", "liked")
    runbox("game", "g", "--tick-rate", "50")
    link(project, project.rename(tmp_path / "moved"))
    if by_hand:
        assert runbox("verdict", "relink", project) == {"added": 1}
    assert (liked(runbox), runbox("game", "g")["tick_rate"], len(runbox("kept", "list")["kept"])) == (["a"], 50, 1)


def test_a_relink_is_offered_until_the_project_has_verdicts_of_its_own(runbox, project, tmp_path):
    runbox("verdict", "set", "a", "liked")
    runbox.project = moved = project.rename(tmp_path / "moved")
    assert f"1 of these runs was judged in {project}" in runbox.bare("preferred", "--root", moved)[2]
    runbox("verdict", "set", "b", "liked")
    assert runbox.bare("preferred", "--root", moved)[2] == ""


@pytest.mark.parametrize("name", ["clip.mp4", "movie.avi", "same size"])
def test_the_kept_clip_is_the_one_that_was_last_liked(runbox, project, clips, home, name):
    def kept():
        (path,) = (each for each in (home / "data/kept").rglob("*") if each.suffix in (".mp4", ".avi"))
        return path.read_bytes()

    folder, old = write_run(project, "g/s/a", clips("plain.mp4")), clips("plain.mp4").read_bytes()
    runbox("verdict", "set", "a", "liked")
    new = old.replace(b"Lavf", b"lavf") if name == "same size" else clips("mjpeg.avi").read_bytes()
    (folder / "clip.mp4").unlink()
    (folder / name.replace("same size", "clip.mp4")).write_bytes(new)
    runbox("verdict", "set", "b", "rejected")
    assert kept() == old
    runbox("verdict", "set", "a", "liked")
    assert kept() == new


def test_a_like_that_leaves_runboxs_file_is_withdrawn(runbox, project):
    path = project / ".harness-verdicts.json"
    path.write_text('{"g/s/a": "liked", "g/s/b": "liked", "g/s/c": "liked"}')
    runbox("verdict", "set", "c", "liked")
    for spoiled in (b"", b"{oops", b"7", b'{"g/s/a": 5, "g/s/b": "liked"}', b'{"caf\xe9": "liked"}'):
        path.write_bytes(spoiled)
        assert liked(runbox) == list("abc")
    path.unlink()
    assert liked(runbox) == list("abc")
    for text, expected in (('{"g/s/b": "liked"}', "bc"), ("{}", "c"), ('{"g/s/a": "liked"}', "ac")):
        path.write_text(text)
        assert liked(runbox) == list(expected)


def test_a_verdict_file_is_read_only_as_unicode_and_its_version_may_be_text(runbox, tmp_path, monkeypatch):
    runbox("verdict", "set", "a", "liked", "--note", "höher")
    runbox("verdict", "export", "-o", file := tmp_path / "out.json")
    content = json.loads(file.read_bytes())
    monkeypatch.setenv("RUNBOX_HOME", os.fspath(tmp_path / "other-home"))
    file.write_text(json.dumps(content, ensure_ascii=False), "cp1252")
    assert "not Unicode" in runbox.refusal("verdict", "import", file)
    file.write_text(json.dumps(content | {"version": "one"}))
    assert "Upgrade" not in runbox.refusal("verdict", "import", file)
    file.write_text(json.dumps(content | {"version": "1"}, ensure_ascii=False), "utf-16")
    runbox("verdict", "import", file)
    assert runbox("show", "a")["note"] == "höher"


def test_runboxs_file_does_not_withdraw_a_like_from_another_computer(runbox, project, tmp_path, monkeypatch):
    path = project / ".harness-verdicts.json"
    path.write_text('{"g/s/a": "liked"}')
    runbox("verdict", "export", "-o", file := tmp_path / "out.json")
    monkeypatch.setenv("RUNBOX_HOME", str(tmp_path / "other-home"))
    path.unlink()
    runbox("verdict", "import", file)
    for text, expected in (('{"g/s/b": "liked"}', "ab"), ("{}", "a")):
        path.write_text(text)
        assert liked(runbox) == list(expected)


def test_a_backup_that_was_spoiled_is_made_anew_by_the_next_verdict(runbox):
    store = Store()
    for name in "ab":
        runbox("verdict", "set", name, "liked")
    (backup,) = store.backups()
    backup.write_bytes(backup.read_bytes().replace(b'"g/s/a"', b'"g/s/a\x01', 1))
    runbox("verdict", "set", "c", "liked")
    store.path.write_bytes(b"junk" * 999)
    runbox.bare("verdict", "restore")
    assert liked(runbox) == list("abc")


@pytest.mark.parametrize("ahead", ["a verdict", "the clip"])
def test_a_date_in_the_future_does_not_decide_which_clip_is_kept(runbox, project, clips, home, ahead):
    folder, old = write_run(project, "g/s/a", clips("plain.mp4")), clips("plain.mp4").read_bytes()
    if ahead == "a verdict":
        pin = new_verdict(
            source="window", kind="pin", runs=(Judged(key="x/y/z", label="z"),), at=datetime(2090, 1, 1, tzinfo=UTC)
        )
        Store().append(Project.at(project).id, [pin])
    runbox("verdict", "set", "a", "liked")
    (folder / "clip.mp4").write_bytes(new := old.replace(b"Lavf", b"lavf"))
    if ahead == "the clip":
        os.utime(folder / "clip.mp4", (4e9, 4e9))
    runbox("verdict", "set", "a" if ahead == "the clip" else "b", "liked")
    assert next((home / "data/kept").rglob("*.mp4")).read_bytes() == (new if ahead == "the clip" else old)
