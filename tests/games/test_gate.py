import json
import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from tests import kit

HARNESS = """
import json, os, random
FALL, NOISE, CRASH = 1.0, 0, False
assert not CRASH, "<boom> \\x01"
gravity, folder = json.loads(os.environ["RUNBOX_TUNING"])["gravity"], os.environ["RUNBOX_RUN_DIR"]
reach = 120_000 / gravity / FALL + NOISE * random.random() + int(os.environ["RUNBOX_SEED"])
events = [{"frame": 2, "name": "jump", "x": 0}, {"frame": 9, "name": "land", "x": reach}]
open(folder + "/tracks.csv", "w").write(f"tick,hero.x\\n0,0\\n5,{reach / 2}\\n")
json.dump({"frames": 20, "passed": True, "events": events}, open(folder + "/result.json", "w"))
"""
TOML = f"""
[games.hop]
record = [{json.dumps(sys.executable)}, "harness.py"]
scenarios = ["gap"]
seed = 3
tuning = {{ gravity = 1200 }}
"""


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def clone(runbox, project, tmp_path, monkeypatch):
    """Only what is committed, on a computer that has no verdicts."""
    (project / "harness.py").write_text(HARNESS)
    (project / "runbox.toml").write_text(TOML)
    assert "Nothing is approved" in runbox.refusal("gate")
    (run,) = runbox("record", "hop", "--label", "[x](y) <b>")["runs"]
    assert runbox("approve", run["key"], "--note", "just right")["remarks"] == []
    runbox.project = Path(
        shutil.copytree(project, tmp_path / "clone", ignore=shutil.ignore_patterns(".harness-out", ".runbox"))
    )
    monkeypatch.setenv("RUNBOX_HOME", str(tmp_path / "other-home"))
    return runbox.project


def test_an_unchanged_game_is_the_same_with_the_approved_seed(clone, runbox):
    assert runbox("list") == {"runs": [], "problems": []}
    assert runbox("gate", "--no-record", code=1)["results"][0]["state"] == "failed"
    edit(clone / "runbox.toml", "seed = 3", "seed = 4")
    (result,) = runbox("gate")["results"]
    assert (result["state"], result["changes"], result["first_divergence"]) == ("same", [], None)
    assert Path(runbox("show", result["run"]["key"])["folder"]).is_relative_to(clone / ".harness-out")
    assert runbox("gate", "hop", "--no-record")["results"][0]["run"]["key"] == result["run"]["key"]
    assert "Nothing of “hip”" in runbox.refusal("gate", "hip")


def test_a_change_of_code_is_found_reported_and_can_be_tolerated_or_approved(clone, runbox, tmp_path):
    edit(clone / "harness.py", "1.0,", "1.25,")
    (result,) = runbox("gate", "--junit", tmp_path / "j.xml", "--report", tmp_path / "r", code=1)["results"]
    assert (result["state"], result["first_divergence"]) == ("changed", 5)
    assert [(each["what"], each["approved"], each["now"], each["tolerance"]) for each in result["changes"]] == [
        ("measured", 103, 83, 0.001),
        ("x of land 1", 103, 83, 0.001),
        ("track hero.x", 51.5, 41.5, 0.001),
    ]
    assert ElementTree.parse(tmp_path / "j.xml").find(".//failure").get("message") == "changed: measured: 103.0 → 83.0"
    summary = (tmp_path / "r/summary.md").read_text("utf-8")
    assert r"\[x\](y) &lt;b&gt;" in summary
    assert (tmp_path / "r" / re.search(r"Side by side\]\((.*?)\)", summary)[1]).is_file()
    (clone / "runbox.toml").write_text(TOML + "[games.hop.tolerance]\nposition = 20\nhero.x = 10\nheor = 1")
    assert "“heor” names no" in runbox("gate", "--no-record")["remarks"][0]
    (clone / "runbox.toml").write_text(TOML)
    runbox("approve", result["run"]["key"])
    runbox("record", "hop")
    assert runbox("gate", "--no-record")["results"][0]["state"] == "same"


@pytest.mark.parametrize(
    ("file", "old", "new", "state"),
    [
        ("runbox.toml", "1200", "900", "changed"),
        ("harness.py", " 0, F", " 50, F", "unstable"),
        ("harness.py", "False", "True", "failed"),
        ("harness.py", '"passed": True', '"passed": False', "failed"),
        ("approved-runs/hop/gap/approved.json", '"version": 1', '"version": 2', "failed"),
        ("runbox.toml", "seed = 3", "seed = 3\ntolerance.position = '0,5'", "failed"),
        ("runbox.toml", "seed = 3", "seed = 3\nmeasures.reach = { trak = 'hero.x' }", "failed"),
    ],
)
def test_each_state(clone, runbox, tmp_path, file, old, new, state):
    edit(clone / file, old, new)
    assert runbox("gate", "--junit", tmp_path / "j.xml", code=1)["results"][0]["state"] == state
    assert ElementTree.parse(tmp_path / "j.xml").find(".//testcase/*").get("type") == state


def test_a_failed_run_is_not_approved_and_one_with_another_tuning_is_remarked_on(runbox, project):
    kit.write_game(project)
    kit.write_run(project, "hop/gap/bad", passed=False)
    kit.write_run(project, "hop/gap/low", tuning={"gravity": 900})
    assert "can't be approved" in runbox.refusal("approve", "bad")
    assert "Apply its tuning" in runbox("approve", "low")["remarks"][0]


def test_approved_tracks_that_were_not_committed_fail(clone, runbox):
    (clone / "approved-runs/hop/gap/tracks.csv").unlink()
    assert "tracks are missing" in runbox("gate", code=1)["results"][0]["reason"]


def test_a_metric_behind_a_measure_of_its_name_is_compared(runbox, project):
    (project / "runbox.toml").write_text(TOML + "measures.score = { from = 'a', to = 'b', take = 'ticks' }")
    kit.write_run(project, "hop/gap/then", metrics={"score": 10})
    runbox("approve", "then")
    kit.write_run(project, "hop/gap/now", minute=1, metrics={"score": 99})
    (change,) = runbox("gate", "--no-record", code=1)["results"][0]["changes"]
    assert (change["what"], change["approved"], change["now"]) == ("metric score", 10, 99)


def test_a_value_that_is_changed_in_the_code_shows_though_runbox_gives_its_own(runbox, project):
    runbox("init", "--engine", "python")
    (game,) = ProjectFile(project).games
    (run,) = runbox("record", game, "--set", "gravity=900")["runs"]
    runbox("tuning", run["key"], "--apply")
    runbox("approve", run["key"])
    (harness,) = project.glob("*.py")
    edit(harness, "gravity=1200", "gravity=900")
    (result,) = runbox("gate")["results"]
    assert (result["state"], result["not_compared"]) == ("same", ["pictures and sound"])
    edit(harness, "gravity=900", "gravity=600")
    (change,) = runbox("gate", code=1)["results"][0]["changes"]
    assert (change["what"], change["now"]) == ("gravity in the game's code", 600)
