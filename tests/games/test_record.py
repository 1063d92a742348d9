import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system import child
from tests import kit


def files_in(project):
    return [
        each for each in project.rglob("*") if each.is_file() and each.name not in ("runbox.toml", "pids", "hop.lock")
    ]


def test_a_run_is_recorded_for_each_scenario_and_filled_in(runbox, project):
    kit.write_game(project, ["--g={gravity}", "{{x}} {label}", "{coyote}", "{fate}"])
    runs = runbox("record", "hop", "--set", "gravity=900", "--set", "fate={seed} $(x) & y")["runs"]
    assert [(run["scenario"], run["label"]) for run in runs] == [
        (each, "gravity 900, fate {seed} $(x) & y") for each in ("gap", "ledge")
    ]
    shown = runbox("show", runs[1]["key"])
    tuning = {"gravity": 900, "speed": 1.0, "coyote": True, "fate": "{seed} $(x) & y"}
    assert (shown["tuning"], shown["seed"], shown["warnings"]) == (tuning, 3, [])
    seen = shown["unknown"]["seen"]
    assert seen["argv"] == ["--g=900", "{x} gravity 900, fate {seed} $(x) & y", "true", "{seed} $(x) & y"]
    assert [seen["env"][f"RUNBOX_{name}"] for name in ("GAME", "SCENARIO", "SEED")] == ["hop", "ledge", "3"]
    assert Path(seen["env"]["RUNBOX_RUN_DIR"]).parts[-3:] == tuple(runs[1]["key"].split("/"))
    assert "record" in settings.load().game_fields(Project.at(project), "hop").agreed


def test_a_run_is_started_from_and_a_tuning_file_holds_the_present_values(runbox, project):
    kit.write_game(project, more='tuning_file = "t.json"')
    (project / "t.json").write_text('{"speed": 1.5}')
    first = runbox("record", "hop", "gap", "--set", "gravity=3000")["runs"][0]
    assert (first["passed"], first["tuning"]["speed"]) == (False, 1.5)
    second = runbox("record", "hop", "gap", "--from", first["key"], "--set", "coyote=no")["runs"][0]
    assert (second["label"], second["tuning"]["gravity"]) == ("coyote false", 3000)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["record", "hip"], "Did you mean hop?"),
        (["record", "hop", "gap", "pit"], "no scenario “pit”"),
        (["record", "hop", "--set", "gravty=1"], "Did you mean gravity?"),
        (["record", "hop", "--set", "gravity=9,5"], "Give a number"),
        (["record", "hop", "--set", "gravity=nan"], "Give a number"),
        (["record", "hop", "--set", "coyote=2"], "true or false"),
        (["record", "hop", "--set", "gravity"], "has no value"),
        (["sweep", "hop", "--over", "gravity=1..9"], "LOW..HIGH:COUNT"),
        (["sweep", "hop", "--over", "gravity=700..900:129"], "258 runs"),
        (["sweep", "hop", "--over", "gravity=1..9:99999999999"], "the limit is 256"),
        (["tune", "next", "hop", "gap", "--over", "coyote"], "a min and a max"),
    ],
)
def test_what_is_wrong_is_refused_before_anything_starts(runbox, project, arguments, words):
    kit.write_game(project)
    assert words in runbox.refusal(*arguments)
    assert not files_in(project)


@pytest.mark.parametrize(
    ("fate", "words", "log"),
    [
        ("crash", "exited with code 1", "fell through the floor"),
        ("nothing", "wrote no result.json", "playing"),
        ("half", "cut off", "playing"),
        ("hang", "timed out after 1.5 s", "playing"),
        ("flood", "printed more than 2 MiB", "xxx"),
    ],
)
def test_a_harness_that_fails_leaves_a_message_and_nothing_else(runbox, project, monkeypatch, fate, words, log):
    monkeypatch.setattr(child, "MOST_OUTPUT_MIB", 2)
    kit.write_game(project, more="timeout = 1.5" * (fate == "hang"))
    report = runbox("record", "hop", "gap", "--set", f"fate={fate}", code=1)
    (failure,) = report["failures"]
    assert (report["runs"], failure["scenario"], failure["tuning"]["fate"]) == ([], "gap", fate)
    assert words in failure["message"]
    assert log in failure["log"]
    assert len(failure["log"]) <= 4000
    assert not files_in(project)
    if (project / "pids").exists():
        assert kit.all_end(project / "pids")


def test_killing_the_app_leaves_no_process_and_no_run(runbox, project):
    kit.write_game(project)
    command = [sys.executable, "-m", "runbox_desktop", "record", "hop", "gap", "--set=fate=hang", f"--root={project}"]
    with subprocess.Popen(command) as app:
        while not (project / "pids").exists() and app.poll() is None:
            time.sleep(0.02)
        app.kill()
    assert kit.all_end(project / "pids")
    assert not list((project / ".harness-out").iterdir())
    runbox("record", "hop", "gap")
    assert len(list(project.rglob("result.json"))) == 1


def test_numbered_pictures_become_the_clip(runbox, project):
    kit.write_game(project)
    shown = runbox("show", runbox("record", "hop", "gap", "--set", "fate=pictures")["runs"][0]["key"])
    assert (shown["pictures"], sorted(os.listdir(shown["folder"]))) == (12, ["clip.mp4", "result.json"])


def test_what_the_harness_states_wins_and_a_value_that_it_ignored_is_remarked_on(runbox, project):
    kit.write_game(project)
    report = runbox("record", "hop", "gap", "--set", "fate=deaf")
    assert (report["runs"][0]["label"], report["runs"][0]["tuning"]["gravity"]) == ("mine", 5)
    assert "gravity was to be 1200" in report["remarks"][0]


@pytest.mark.parametrize("fate", ["", "own"])
def test_a_sweep_gives_each_run_its_own_values(runbox, project, fate):
    kit.write_game(project)
    report = runbox(
        "sweep", "hop", "gap", "--over", "gravity=600..1500:4", "--set", f"fate={fate}", "--jobs", "3", code=1
    )
    assert [each["tuning"]["gravity"] for each in report["failures"]] == [600], report["failures"]
    assert [(run["tuning"]["gravity"], round(run["measured"])) for run in report["runs"]] == [
        (900, 133),
        (1200, 100),
        (1500, 80),
    ]
    assert all(run["run_id"].startswith(fate) for run in report["runs"])


def test_what_a_failed_take_left_is_not_the_next_ones_run_whatever_its_files_time(runbox, project):
    kit.write_game(project)
    runbox("record", "hop", "gap", "--set", "fate=own, late", "--set", "gravity=600", code=1)
    silent = runbox("record", "hop", "gap", "--set", "fate=nothing", code=1)
    assert "wrote no result.json" in silent["failures"][0]["message"]
    (run,) = runbox("record", "hop", "gap", "--set", "fate=own, late", "--set", "gravity=900")["runs"]
    assert (run["run_id"], run["tuning"]["gravity"]) == ("own-900", 900)


def test_a_take_that_writes_nothing_is_not_given_the_run_of_one_beside_it(runbox, project):
    kit.write_game(project, ["{run_dir}"])
    report = runbox("sweep", "hop", "gap", "--over", "gravity=900..1200:2", "--set=fate=outrun", "--jobs=2", code=1)
    assert [run["tuning"]["gravity"] for run in report["runs"]] == [1200]
    assert "wrote no result.json" in report["failures"][0]["message"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_run_names_its_commit_and_the_tuner_notices_another(runbox, project):
    def commit():
        for command in (
            ["init", "-q", "-b", "main"],
            ["add", "runbox.toml"],
            ["commit", "-q", "--allow-empty", "-m", "x"],
        ):
            subprocess.run(["git", "-c", "user.name=x", "-c", "user.email=x@x", *command], cwd=project, check=True)
        return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=project, text=True).strip()

    kit.write_game(project)
    head, ask = commit(), ("tune", "next", "hop", "gap", "--over", "speed")
    pair = runbox(*ask)
    source = {"commit": head, "dirty": False, "branch": "main", "subject": "x"}
    assert runbox("show", pair["a"]["key"])["unknown"]["source"] == source
    runbox("tune", "answer", pair["a"]["key"], pair["b"]["key"])
    commit()
    kit.write_game(project, more="# changed")
    later = runbox(*ask)
    assert (later["choices"], later["a"]["tuning"]) == (1, pair["a"]["tuning"])
    assert "commit has changed" in later["remarks"][0]
    assert runbox("show", later["a"]["key"])["unknown"]["source"]["dirty"]
    assert [runbox(*ask, "--afresh")[key] for key in ("choices", "remarks")] == [0, []]


def test_apply_keeps_comments_and_says_that_the_game_is_not_reached(runbox, project):
    kit.write_game(project)
    before = (project / "runbox.toml").read_text("utf-8")
    key = runbox("record", "hop", "gap", "--set", "gravity=900", "--set", "coyote=false")["runs"][0]["key"]
    assert "does not reach the game" in runbox.text("tuning", key, "--apply")
    assert (project / "runbox.toml").read_text("utf-8") == before.replace("= 1200", "= 900").replace(
        "= true", "= false"
    )
    assert runbox.text("tuning", key, "--as", "toml") == 'gravity = 900\nspeed = 1.0\ncoyote = false\nfate = ""\n'
    assert runbox.text("tuning", key, "--as", "flags").startswith(
        "--set gravity=900 --set speed=1.0 --set coyote=false"
    )


def test_apply_keeps_the_other_keys_and_the_layout_of_a_tuning_file(runbox, project):
    kit.write_game(project, more='tuning_file = "t.json"')
    (project / "t.json").write_bytes('{\r\n\t"näme": [],\r\n\t"gravity": 1000\r\n}\r\n'.encode())
    key = runbox("record", "hop", "gap", "--set", "gravity=900")["runs"][0]["key"]
    assert runbox("tuning", key, "--apply")["remarks"] == []
    assert (project / "t.json").read_bytes().startswith('{\r\n\t"näme": [],\r\n\t"gravity": 900,\r\n'.encode())


def test_the_real_game_is_played_with_a_tuning(runbox, project):
    kit.write_game(project)
    runbox("play", "hop", "--set", "gravity=800")
    while not (project / "played/result.json").exists():
        time.sleep(0.02)
    time.sleep(0.1)
    seen = json.loads((project / "played/result.json").read_bytes())["seen"]["env"]
    assert (json.loads(seen["RUNBOX_TUNING"])["gravity"], seen["RUNBOX_RUN_DIR"]) == (800, "")


def test_the_tuner_homes_in_avoids_failures_and_likes_nothing(runbox, project):
    kit.write_game(project)
    over = ("hop", "gap", "--over", "gravity")
    assert runbox("tune", "best", *over)["suggested"] is None
    for count in range(6):
        pair = runbox("tune", "next", *over)
        assert (pair["choices"], pair["a"]["passed"], pair["b"]["passed"]) == (count, True, True)
        winner, loser = sorted((pair["a"], pair["b"]), key=lambda run: abs(run["tuning"]["gravity"] - 1900))
        runbox("tune", "answer", winner["key"], loser["key"])
    assert runbox("tune", "next", *over)["b"]["key"] == runbox("tune", "next", *over)["b"]["key"]
    best = runbox("tune", "best", *over)
    assert abs(best["suggested"]["gravity"] - 1900) <= 250
    assert abs(best["run"]["tuning"]["gravity"] - 1900) <= 250
    assert runbox("preferred")["runs"] == []
    assert runbox("tune", "best", *over, "--set", "speed=2")["choices"] == 0
    shutil.rmtree(project / ".harness-out")
    assert runbox("tune", "best", *over)["suggested"] is not None


def test_the_best_is_a_liked_run_that_has_lost_no_choice_since(runbox, project):
    for name in "abc":
        kit.write_run(project, f"hop/gap/{name}", tuning={"gravity": 1})

    def best_after(*command):
        runbox(*command)
        return sorted(run["label"] for run in runbox("preferred", "--best")["runs"])

    assert best_after("verdict", "prefer", "a", "b") == ["a"]
    assert best_after("tune", "answer", "c", "a") == ["a"]
    assert best_after("verdict", "prefer", "c", "a") == ["c"]
    assert [(run["label"], run["best"]) for run in runbox("preferred")["runs"]] == [("c", True), ("a", False)]
    assert best_after("verdict", "prefer", "c", "a", "--tie") == ["a"]
    assert best_after("verdict", "prefer", "b", "a") == ["b"]
    assert best_after("verdict", "set", "a", "liked") == ["a", "b"]


@pytest.mark.slow
def test_the_pygame_example_and_the_sample_record_by_their_own_files(runbox, project):
    root = Path(__file__).parents[2]
    shutil.copy(root / "examples/pygame/hop.py", project)
    example = (root / "examples/pygame/runbox.toml").read_text()
    (project / "runbox.toml").write_text(example + (root / "resources/sample.toml").read_text().partition("\n")[2])
    (hop,) = runbox("record", "hop", "late", "--set", "gravity=900")["runs"]
    assert (hop["label"], hop["has_clip"], runbox("show", hop["key"])["events"][0]["frame"]) == (
        "gravity 900",
        True,
        33,
    )
    (dusk,) = runbox("record", "dusk-hop", "small-hops", "--set", "gravity=900")["runs"]
    assert (dusk["passed"], dusk["has_clip"], dusk["tuning"]["gravity"], dusk["warnings"]) == (True, True, 900, [])


def test_an_agent_records_only_known_scenarios_with_no_path_that_leads_out(runbox, project, monkeypatch):
    (project / "runbox.toml").write_text(
        f"[games.hop]\nrecord = [{json.dumps(sys.executable)}, '{{scenario}}.py']\ntuning = {{ level = 'one' }}"
    )
    for name in ("gap", "other"):
        (project / f"{name}.py").write_text(
            f"import os; open(os.environ['RUNBOX_RUN_DIR'] + '/result.json', 'w').write({json.dumps(kit.result())!r})"
        )
    runbox("record", "hop", "gap")
    monkeypatch.setenv("RUNBOX_ON_BEHALF", "1")
    assert runbox("record", "hop", "gap", "--set", "level=caves/two")["runs"]
    assert "Nobody has recorded" in runbox.refusal("record", "hop", "other")
    for path in ("../two", "a\\..\\..\\b", "/two", "C:two"):
        assert "outside the project" in runbox.refusal("record", "hop", "gap", "--set", f"level={path}")


def test_runs_from_before_and_after_a_change_of_tape_get_a_caution(runbox, project):
    runbox("init", "--engine", "python")
    (tape,) = project.glob("tapes/*/*.toml")
    keys = []
    for old, new in (("", ""), ("[hold]", "[hold] "), ("ticks = 120", "ticks = 100")):
        tape.write_text(tape.read_text().replace(old, new))
        keys.append(runbox("record", tape.parent.name)["runs"][0]["key"])
    cautions = [json.dumps(runbox("compare", keys[0], key)).count("tapes-differ") for key in keys[1:]]
    assert cautions == [0, 1]
