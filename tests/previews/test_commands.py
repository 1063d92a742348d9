import json
import shutil
from pathlib import Path

import pytest

from runbox_desktop.record import Recorder
from runbox_desktop.services.previews import patience
from runbox_desktop.system.folders import resource
from tests import kit
from tests.previews import arc


@pytest.fixture(autouse=True)
def game(project):
    arc.write_game(project)


def measures_of(runbox, run):
    return runbox("preview", run["game"], run["scenario"], "--from", run["key"])["previews"][0]["measures"]


def test_previews_come_in_order_and_leave_no_run(runbox, project):
    report = runbox("preview", "arc", "jump", "--set", "pace=2", "--over", "gravity=2800,1400")
    assert [(each["tuning"], each["passed"], each["measures"]["air"]) for each in report["previews"]] == [
        ({"gravity": 2800, "speed": 350, "pace": 2}, False, 14),
        ({"gravity": 1400, "speed": 350, "pace": 2}, False, 29),
    ]
    assert not list(project.rglob("result.json"))
    runbox("record", "arc")
    assert arc.plays(project) == ["0", "0", "unset"]


def test_a_crash_and_a_hang_each_cost_one_preview(runbox, project, monkeypatch):
    monkeypatch.setattr(patience, "LEAST_SECONDS", 1)
    monkeypatch.setattr(patience, "TIMES_THE_SLOWEST", 5)
    report = runbox("preview", "arc", "jump", "--over", "gravity=1400,2990,3000,2800", code=1)
    first, crashed, hung, last = report["previews"]
    assert (first["failure"], last["failure"], last["measures"]["air"]) == (None, None, 14)
    assert "fell through the floor" in crashed["failure"]
    assert ("seems to hang" in hung["failure"], hung["passed"], hung["measures"]) == (True, False, {})
    assert kit.all_end(project / "pid")


@pytest.mark.parametrize("first", ["record", "preview"])
def test_a_harness_that_chooses_its_folder_is_told_so_and_not_run_again(runbox, project, first):
    arc.write_game(project, "own")
    runbox.bare(first, "arc", "jump", "--root", project)
    assert "RUNBOX_RUN_DIR" in runbox.refusal("preview", "arc", "jump", "--over", "gravity=1000,2000")
    assert len(arc.plays(project)) == 1


def test_fit_gives_two_measures_or_the_nearest(runbox, project):
    report = runbox("fit", "arc", "jump", "--want", "height=40", "air=22", "--over", "gravity", "speed")
    assert (report["reached"], report["tuning"]["pace"], type(report["tuning"]["gravity"])) == (True, 1, int)
    assert report["measures"] == {"height": pytest.approx(40, rel=0.01), "air": pytest.approx(22, abs=1)}
    assert len(arc.plays(project)) <= 30
    report = runbox("fit", "arc", "jump", "--want", "height=500", "--over", "speed", code=1)
    assert (report["reached"], report["tuning"]["speed"]) == (False, 520)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("preview arc jump --over gravity=1000..2000:5000", "limit is 4,096"),
        ("preview arc jump --set gravity=1000 --over gravity=1,2", "Give it once"),
        ("preview arc fly", "no scenario"),
        ("fit arc jump --want height=nan --over speed", "as in height=96"),
        ("fit arc jump --want heigth=3 --over speed", "It has height"),
        ("fit arc jump --want height=3 --over sped", "no parameter"),
        ("sweep arc --over gravity=1000,2000 --by speed", "Add --keep"),
        ("sweep arc --over gravity=1000,2000 --keep height --by gravity", "can't both"),
        ("tune next arc jump --over gravity,speed --keep height", "No other number"),
    ],
)
def test_bad_input_is_refused_with_its_fix(runbox, arguments, message):
    assert message in runbox.refusal(*arguments.split())


def test_a_sweep_keeps_a_measure_and_leaves_out_where_it_cannot(runbox):
    report = runbox("sweep", "arc", "--over", "gravity=2000,9000", "--keep", "height", code=1)
    (run,), (failure,) = report["runs"], report["failures"]
    assert (run["tuning"]["gravity"], run["tuning"]["pace"]) == (2000, 1)
    assert measures_of(runbox, run)["height"] == pytest.approx(43.75, rel=0.01)
    assert "No values of speed" in failure["message"]


@pytest.mark.slow
def test_the_tuner_keeps_a_measure_and_learns_only_from_runs_that_do(runbox):
    subject = ("arc", "jump", "--over", "gravity")
    loose = runbox("tune", "next", *subject)
    runbox("tune", "answer", loose["b"]["key"], loose["a"]["key"])
    for count in range(3):
        pair = runbox("tune", "next", *subject, "--keep", "height")
        assert pair["choices"] == count
        for side in "ab":
            assert measures_of(runbox, pair[side])["height"] == pytest.approx(43.75, rel=0.01)
        heavier, lighter = sorted((pair["a"], pair["b"]), key=lambda run: -run["tuning"]["gravity"])
        runbox("tune", "answer", heavier["key"], lighter["key"])
    best = runbox("tune", "best", *subject, "--keep", "height")["suggested"]
    assert best["gravity"] > 1400
    assert best["speed"] ** 2 / best["gravity"] / 2 == pytest.approx(43.75, rel=0.02)
    assert runbox("tune", "next", *subject)["choices"] == 1


def test_a_recorder_wants_no_pictures_in_a_preview(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNBOX_RUN_DIR", str(tmp_path / "arc/jump/run"))
    monkeypatch.setenv("RUNBOX_PICTURES", "0")
    with Recorder(tick_rate=60) as run:
        for tick in range(3):
            assert not run.wants_picture
            run.picture(bytes(16 * 16 * 3), size=(16, 16))
            run.track(height=tick)
            run.advance()
    assert {each.stem for each in run.folder.iterdir()} == {"result", "tracks"}
    assert json.loads((run.folder / "result.json").read_bytes())["frames"] == 3


@pytest.mark.slow
def test_the_samples_preview_has_its_recordings_measures(runbox, project):
    shutil.copy(resource("sample.toml"), project / "runbox.toml")
    asked = ("dusk-hop", "pit-jump", "--set", "gravity=1250")
    (preview,), (run,) = runbox("preview", *asked)["previews"], runbox("record", *asked)["runs"]
    recorded = runbox("show", run["key"])["measures"]
    assert preview["measures"] == {name: each["value"] for name, each in recorded.items()}


def test_a_stored_tuning_with_a_lock_opens_whole(runbox, tmp_path):
    sample, again = Path(__file__).parents[1] / "released/3/locked-tuning.json", tmp_path / "again.json"
    runbox("verdict", "import", sample)
    runbox("verdict", "export", "-o", again)
    stored, exported = (json.loads(each.read_bytes()) for each in (sample, again))
    assert (exported["version"], exported["verdicts"][0]["tuned"]) == (3, stored["verdicts"][0]["tuned"])
