"""What a released version stored must open whole. Its own commands and window wrote the files in released/."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.projects import relinking, settings
from runbox_desktop.services.projects.agreement import has_agreed
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.inbox import Inbox
from runbox_desktop.sources.runs.approved import read_approved
from runbox_desktop.sources.simulation.source import BatchListing
from runbox_desktop.sources.simulation.traces import read_trace

RELEASED = Path(__file__).with_name("released") / "1"
SECOND = RELEASED.with_name("2")
OLD_PROJECT = "/tmp/games/hop"


@pytest.fixture
def relinked(runbox, home, monkeypatch):
    shutil.copytree(RELEASED / "home", home, dirs_exist_ok=True)
    monkeypatch.setattr(relinking, "project_id", lambda _: OLD_PROJECT)
    assert runbox("verdict", "relink", "old") == {"added": 13}


def exported(runbox, path):
    runbox("verdict", "export", "-o", path)
    return json.loads(path.read_bytes())


def test_the_store_gives_back_every_verdict_as_it_was(relinked, runbox, tmp_path):
    assert exported(runbox, tmp_path / "again.json") == json.loads((RELEASED / "verdicts.json").read_bytes())
    listed = runbox("verdict", "list")
    assert [(each["label"], each["verdict"], each["note"], each["run"]) for each in listed["verdicts"]] == [
        ("floaty", "liked", "more air", "kept"),
        ("poppy", None, "two\nlines", "gone"),
        ("heavy", "rejected", "Zu träge 重い", "kept"),
        ("hop/gap/long-gone", "rejected", None, "gone"),
    ]
    assert [each["winner"] for each in listed["choices"]] == ["hop/gap/floaty", None, "hop/gap/floaty"]


def test_an_exported_file_is_imported_whole(runbox, tmp_path):
    assert runbox("verdict", "import", RELEASED / "verdicts.json") == {"added": 13}
    assert exported(runbox, tmp_path / "again.json") == json.loads((RELEASED / "verdicts.json").read_bytes())


def test_kept_runs_are_listed(relinked, runbox):
    assert [(each["label"], each["measured"], each["kept"], each["baseline"]) for each in runbox("list")["runs"]] == [
        ("heavy", 130, True, False),
        ("floaty", 110, True, False),
        ("stock", 100, True, True),
    ]


def test_settings_are_read_and_written_back(relinked, project):
    stored, opened = settings.load(), Project.at(project)
    assert stored.game(opened, "hop") == GameSetting(50, "stride")
    assert (stored.of(opened).launch, stored.theme, stored.memory_cache_mib) == ("godot --path {game}", "light", 512)
    written = json.loads(settings.path().read_bytes())
    del written["projects"][opened.id]
    assert written == json.loads((RELEASED / "home/config/settings.json").read_bytes())


def test_a_batch_is_listed_and_its_trace_replayed(runbox, project):
    folder = Path(shutil.copytree(RELEASED / "batch", project / ".runbox/simulations/first"))
    (listing := BatchListing(project)).refresh()
    (batch,) = listing.catalog.runs.values()
    assert (batch.label, batch.tally) == ("first", "4 of 4 completed, 0 failed, 0 truncated")
    assert read_trace(folder, 0).steps[-1].metrics == {"gold": 59, "trees": 0, "hives": 0}
    game = Path(__file__).parents[1] / "examples/simulation/orchard.py"
    (project / "bridge.json").write_text(json.dumps({"command": sys.executable, "args": [str(game)]}))
    replayed = runbox("simulation-replay", folder / "trace-00000.json", "--driver-config", project / "bridge.json")
    assert replayed["fully_replayed"]


@pytest.fixture
def second(runbox, project, home, monkeypatch):
    """Version 2 of the verdicts, and version 1 of the formats that came with it."""
    shutil.copytree(SECOND / "home", home, dirs_exist_ok=True)
    shutil.copytree(SECOND / "project", project, dirs_exist_ok=True)
    shutil.copytree(SECOND / "playtest", project / ".runbox/playtests/first")
    monkeypatch.setattr(relinking, "project_id", lambda _: OLD_PROJECT)
    runbox("verdict", "relink", "old")


def test_the_second_store_its_export_and_a_ballot_hold_the_same_verdicts(second, runbox, tmp_path):
    again = exported(runbox, tmp_path / "again.json")
    assert again == json.loads((SECOND / "verdicts.json").read_bytes())
    assert {each["kind"] for each in again["verdicts"]} >= {"choice", "finding", "reply", "ballot"}
    assert [runbox("verdict", "import", SECOND / name)["added"] for name in ("verdicts.json", "ballot.json")] == [0, 0]


def test_questions_are_read_with_their_answers(second, runbox, project):
    inbox = Inbox(Project.at(project).id)
    asked = {inbox.get(each).text: each for each in inbox.ids()}
    assert [runbox("answer", asked["Higher?"])[key] for key in ("reason", "note")] == ["between", "A little less"]
    assert runbox("answer", asked["Still waiting"], code=1)["state"] == "waiting"


def test_a_project_file_a_tape_an_approved_run_and_a_playtest_are_read(second, runbox, project):
    file, approved = ProjectFile(project), read_approved(project / "approved-runs/hop/jump")
    assert (file.faults, file.game("hop").tolerance) == ([], {"position": 0.5})
    assert has_agreed(settings.load(), Project.at(project), "hop", "record", file.game("hop").record)
    assert Tape.read(project / "tapes/hop/jump.toml").ticks == approved.run.frames == 120
    assert approved.approval.note == "As it ships"
    listed = runbox("list", "--all")
    played = next(each["key"] for each in listed["items"] if each["kind"] == "playthrough")
    assert (listed["problems"], runbox("show", played)["frames"] > 0) == ([], True)


def test_a_store_and_an_export_with_a_choice_by_hand_open_whole(runbox, home, tmp_path, monkeypatch):
    folder = RELEASED.with_name("3") / "by-hand"
    (home / "data").mkdir()
    shutil.copy(folder / "verdicts.sqlite3", home / "data")
    monkeypatch.setattr(relinking, "project_id", lambda _: "/tmp/dusk-hop")
    assert runbox("verdict", "relink", "old") == {"added": 2}
    again = exported(runbox, tmp_path / "again.json")
    assert again == json.loads((folder / "verdicts.json").read_bytes())
    assert (again["version"], [each.get("by_hand") for each in again["verdicts"]]) == (3, [None, True])
    assert runbox("verdict", "import", folder / "verdicts.json") == {"added": 0}
