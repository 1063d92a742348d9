"""What a released version stored must open whole. Its own commands and window wrote the files in released/."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from runbox_desktop.core.placing import GameSetting
from runbox_desktop.services import relinking, settings
from runbox_desktop.services.project import Project
from runbox_desktop.sources.simulation.source import Listing
from runbox_desktop.sources.simulation.traces import read_trace

RELEASED = Path(__file__).with_name("released") / "1"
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
    (listing := Listing(project)).refresh()
    (batch,) = listing.catalog.runs.values()
    assert (batch.label, batch.tally) == ("first", "4 of 4 completed, 0 failed, 0 truncated")
    assert read_trace(folder, 0).steps[-1].metrics == {"gold": 59, "trees": 0, "hives": 0}
    game = Path(__file__).parents[1] / "examples/simulation/orchard.py"
    (project / "bridge.json").write_text(json.dumps({"command": sys.executable, "args": [str(game)]}))
    replayed = runbox("simulation-replay", folder / "trace-00000.json", "--driver-config", project / "bridge.json")
    assert replayed["fully_replayed"]
