"""Goals and measures, through the commands."""

import json
from pathlib import Path

from tests import kit

OLD_HEIGHT = """version = 1
[games.hop]
record = ["hop"]
[games.hop.measures]
air = { from = "on_floor:off", to = "on_floor:on", take = "ticks" }
height = { from = "on_floor:off", to = "on_floor:on", track = "hero.y", take = "range" }  # mine
"""


def write_goal(project, lines):
    path = project / "tapes/hop/gap.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"ticks = 112\n[goal]\n{lines}\n")


def results(project):
    return [json.loads(each.read_text("utf-8")) for each in project.glob(".harness-out/hop/gap/*/result.json")]


def test_a_run_that_misses_its_goal_fails_and_the_gate_says_that_first(runbox, project):
    kit.write_game(project)
    write_goal(project, 'happens = ["land"]')
    (run,) = runbox("record", "hop", "gap")["runs"]
    assert results(project)[0]["checks"] == [{"name": "goal", "ok": True, "detail": None}]
    runbox("approve", run["key"])
    write_goal(project, 'never = ["land"]')
    (result,) = runbox("gate", code=1)["results"]
    assert result["state"] == "failed"
    assert result["reason"].splitlines() == [
        "It missed its goal: “land” happened at tick 9.",
        "No timing reaches the goal with each press moved by up to 30 ticks.",
    ]
    assert [each["what"] for each in result["changes"]] == ["goal"]
    assert sorted(each["passed"] for each in results(project)) == [False, True]
    assert len({each["tape"] for each in results(project)}) == 1


def test_a_goal_that_names_no_event_leaves_no_run_that_passed(runbox, project):
    kit.write_game(project)
    write_goal(project, 'never = ["lnad"]')
    report = runbox("record", "hop", "gap", "--set", "fate=own", code=1)
    assert "the nearest is land" in json.dumps(report)
    assert [each["passed"] for each in results(project)] == [False]


def test_the_gate_holds_an_older_run_to_the_present_goal(runbox, project):
    (project / "runbox.toml").write_text(OLD_HEIGHT)
    kit.write_tracked(project, "hop/gap/then")
    runbox("approve", "then")
    kit.write_tracked(project, "hop/gap/now", minute=1)
    write_goal(project, 'end = ["hero.x > 700"]')
    (result,) = runbox("gate", "--no-record", code=1)["results"]
    assert result["reason"] == "It missed its goal: “hero.x > 700” is not true at the end, where hero.x is 322."


def test_the_old_height_is_corrected_only_when_asked_and_the_gate_gives_the_same(runbox, project):
    file = Path(project, "runbox.toml")
    file.write_text(OLD_HEIGHT)
    kit.write_tracked(project, "hop/gap/then")
    runbox("approve", "then")
    kit.write_tracked(project, "hop/gap/now", minute=1)
    before = runbox("gate", "--no-record")
    assert "--correct-height" in runbox("init")["todo"][-1]
    assert file.read_text() == OLD_HEIGHT
    assert not runbox("init", "--correct-height")["todo"]
    assert file.read_text() == OLD_HEIGHT.replace('"range"', '"height"')
    assert runbox("gate", "--no-record")["results"][0]["state"] == before["results"][0]["state"] == "same"
