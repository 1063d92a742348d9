"""Whole playtests and `reach`, on the sample platformer and on a small Godot game."""

import functools
import json
import operator
import shutil
from pathlib import Path

import pytest

from runbox_desktop.demo import project as demo
from runbox_desktop.demo.stepping import PlatformerHarness
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.sources.playtest.exploring.checkpoint import read_checkpoint
from runbox_desktop.sources.playtest.exploring.findings import TapedFindings
from runbox_desktop.sources.playtest.exploring.places import PlaceGrid
from runbox_desktop.sources.playtest.exploring.runner import SearchRunner
from runbox_desktop.sources.playtest.exploring.sightings import Sighting
from runbox_desktop.sources.playtest.files import Playtest
from tests import kit
from tests.games.godot import small_game
from tests.games.godot.conftest import headless, real_saves  # noqa: F401

RELEASED = Path(__file__).parents[1] / "released" / "3" / "search"
FAULTY = """extends Node2D
func _ready():
	FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("written over")
func _physics_process(delta):
	position.x += Input.get_axis("ui_left", "ui_right") * 60 * delta
	if position.x < -20:
		get_node_or_null("Coin").queue_free()
"""


@pytest.fixture
def sample(project):
    demo.write_game(project)


def test_flags_of_the_other_kind_of_playtest_are_refused_before_anything_runs(sample, runbox):
    assert "--playthroughs is for a game with a driver" in runbox.refusal("playtest", "dusk-hop", "--playthroughs", 2)
    assert "--max-ticks is for a game that is searched" in runbox.refusal("playtest", "cellar", "--max-ticks", 9)
    assert "above 0" in runbox.refusal("playtest", "dusk-hop", "--max-ticks", 0)
    assert "asks a model" in runbox.refusal("playtest", "dusk-hop", "--personas", "newcomer")
    assert "has no goal" in runbox.refusal("reach", "dusk-hop", "small-hops")


def test_a_game_with_a_record_command_needs_a_driver(project, runbox):
    kit.write_game(project, more="playtest = {}")
    assert "can only play a whole tape" in runbox.refusal("playtest", "hop")


def test_the_released_search_opens_with_its_finding_its_map_and_its_checkpoint(sample, project, runbox):
    folder = shutil.copytree(RELEASED, project / ".runbox/playtests/first")
    listed = runbox("list", "--all")
    assert listed["problems"] == []
    assert "1 finding in" in json.dumps(runbox("show", listed["items"][0]["key"]))
    stored = json.loads((folder / "playtest.json").read_bytes())
    assert runbox("finding", stored["findings"][0]["id"], "confirm")["ruling"] == "confirmed"
    places = sum(each["places"] for each in stored["search"]["tallies"].values())
    assert read_checkpoint(folder, stored["search"]["areas"]).archive.place_count == places
    assert runbox("playtest-verify", folder, code=1)["findings"][0]["state"] == "still-there"


@pytest.mark.parametrize(
    ("game", "x", "is_same"), [("dusk-hop", 600, True), ("dusk-hop", 900, False), ("g", 600, False)]
)
def test_a_fault_that_is_met_a_little_elsewhere_keeps_its_id(tmp_path, game, x, is_same):
    earlier = Playtest.at(shutil.copytree(RELEASED, tmp_path / "first"))
    later = earlier.model_copy(update={"game": game, "findings": []})
    (tmp_path / "second").mkdir()
    findings = TapedFindings(tmp_path / "second", later, PlaceGrid(("hero.x", "hero.y"), 32), lambda _: None)
    findings.meet(Sighting("out-of-world", "512,256", "It falls", "pit-jump", Tape(9, {}), 5, (x, 264)), "masher")
    assert (later.findings[0].id == earlier.findings[0].id) == is_same


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("search.json", ("spots", 0, "ways"), []),
        ("search.json", ("spots", 0, "counts"), [0, 0, False, 0, 0]),
        ("search.json", ("tapes", 0, 0), "elsewhere"),
        ("playtest.json", ("personas",), {}),
        ("playtest.json", ("search", "budget", "seconds"), 0),
    ],
)
def test_a_damaged_search_is_refused_by_its_file_s_name(sample, project, runbox, name, path, value):
    folder = shutil.copytree(RELEASED, project / ".runbox/playtests/first")
    stored = json.loads((folder / name).read_bytes())
    functools.reduce(operator.getitem, path[:-1], stored)[path[-1]] = value
    (folder / name).write_text(json.dumps(stored))
    assert name in runbox.refusal("playtest", "--resume", folder)


def test_a_goal_that_only_forbids_is_nothing_to_reach(sample, project, runbox):
    (project / "tapes/dusk-hop/pit-jump.toml").write_text('ticks = 9\n[goal]\nnever = ["hero.y > 400"]\n')
    assert "only says what must never happen" in runbox.refusal("reach", "dusk-hop", "pit-jump")


@pytest.mark.slow
def test_a_budget_that_the_scenarios_use_up_does_not_pass(sample, runbox):
    report = runbox("playtest", "dusk-hop", "--max-ticks", 200, "--strict", code=1)
    assert [each["code"] for each in report["warnings"]] == ["not-searched"]


@pytest.mark.slow
def test_the_stepped_sample_plays_as_its_recording_does(sample, project):
    tape = Tape(200, {"right": [Hold(4, 120)], "left": [Hold(110, 190)], "jump": [Hold(0, 9), Hold(54, 112)]})
    harness = PlatformerHarness("dusk-hop", ProjectFile(project).game("dusk-hop"), project)
    take = Take("small-hops", {"gravity": 1100}, "", 7, pictures=False, preview=True, tape=tape)
    folder = project / "dusk-hop" / "small-hops" / "run"
    folder.mkdir(parents=True)
    with harness.run(take, folder, Watch()) as game:
        game.play_take()
    with harness.run(take, folder, Watch()) as game:
        played = game.play(200, changes_of(tape))
    run = small_game.SmallRun(folder)
    assert played.rows == [{name: run.at(name, tick) for name in row} for tick, row in enumerate(played.rows)]
    assert [(each.tick, each.name) for each in played.events] == [(each.tick, each.name) for each in run.run.events]


@pytest.mark.slow
def test_the_sample_s_fault_is_found_recorded_and_kept_also_across_a_stop(sample, project, runbox, monkeypatch):
    asked = ("playtest", "dusk-hop", "--max-ticks", 80_000)
    whole = runbox(*asked, "--strict", code=1)
    (finding,) = whole["findings"]
    assert (finding["kind"], finding["status"], 520 < finding["place"]["x"] < 590) == (
        "out-of-world",
        "reproduced",
        True,
    )
    assert "![The map](pictures/map.png)" in Path(whole["playtest_dir"], "report.md").read_text("utf-8")

    def stop_after_a_finding(runner, search):
        if runner._playtest.findings:
            raise KeyboardInterrupt
        return ""

    with monkeypatch.context() as patch:
        patch.setattr(SearchRunner, "_why_ended", stop_after_a_finding)
        folder = runbox.bare(*asked, "--root", project)[2].partition("--resume ")[2].splitlines()[0]
    assert json.loads(Path(folder, "playtest.json").read_bytes())["findings"][0]["status"] == "unconfirmed"
    resumed = runbox("playtest", "--resume", folder)
    assert resumed["search"] == whole["search"]
    assert Tape.read(Path(resumed["findings"][0]["tape"])) == Tape.read(Path(finding["tape"]))

    shown = runbox("finding", finding["id"], "record")
    run = read_run(project / ".harness-out" / shown["run"])
    assert (run.checks[0].name, run.checks[0].ok, shown["tick"], bool(run.clip)) == (
        "error",
        False,
        finding["step"],
        True,
    )
    runbox("finding", finding["id"], "keep", "--as", "seam")
    assert "already" in runbox.refusal("finding", finding["id"], "keep", "--as", "seam")
    (preview,) = json.loads(runbox.bare("preview", "dusk-hop", "seam", "--json", "--root", project)[1])["previews"]
    assert not preview["passed"]


@pytest.mark.slow
def test_a_search_ends_when_what_it_started_from_changes(sample, project, runbox):
    folder = shutil.copytree(RELEASED, project / ".runbox/playtests/first")
    (project / "tapes/dusk-hop/pit-jump.toml").write_text("ticks = 5\n")
    report = runbox("playtest", "--resume", folder, "--strict", code=1)
    assert [each["code"] for each in report["warnings"]] == ["game-changed"]
    assert (report["search"]["ended"], report["findings"][0]["status"]) == ("changed", "unconfirmed")


@pytest.mark.slow
def test_reach_finds_a_way_without_the_tape_or_says_that_it_found_none(sample, project, runbox):
    path = project / "tapes/dusk-hop/pit-jump.toml"
    tape = Tape.read(path)
    path.write_text(tape._replace(ticks=2, holds={}, goal=tape.goal._replace(happens=("apex",))).as_toml, "utf-8")
    found = runbox("reach", "dusk-hop", "pit-jump", "--max-ticks", 100_000)
    assert (found["reached"], Tape.read(Path(found["tape"])).ticks) == (True, found["ticks"])
    shutil.copy(found["tape"], path)
    assert runbox("reach", "dusk-hop", "pit-jump")["searched_ticks"] == 0
    missed = runbox("reach", "dusk-hop", "pit-jump", "--set", "jump_speed=100", "--max-ticks", 3000, code=1)
    assert (missed["reached"], missed["tape"], "no way was found" in missed["remarks"][0]) == (False, None, True)


@pytest.mark.engine
@pytest.mark.usefixtures("headless")
def test_a_godot_game_s_script_error_is_one_finding_and_its_saves_are_left_alone(project, runbox, real_saves):  # noqa: F811
    small_game.write(project, {"player.gd": FAULTY}, tuning={})
    with (project / "runbox.toml").open("a") as file:
        file.write("[games.small.playtest]\ntimeout = 120\n")
    (real_saves / "save.txt").write_text("real")
    files = small_game.own_files(project)
    report = runbox("playtest", "small", "--max-ticks", 1000)
    (finding,) = report["findings"]
    assert (finding["status"], finding["title"].partition(": ")[0]) == ("reproduced", "res://player.gd:7")
    shown = runbox("finding", finding["id"], "record")
    run = small_game.SmallRun(project / ".harness-out" / shown["run"])
    assert (run.run.checks[0].name, run.run.passed, round(run.last("hero.x"))) == ("error", False, -20)
    assert ((real_saves / "save.txt").read_text(), small_game.own_files(project)) == ("real", files)
    (project / "player.gd").write_text(FAULTY.replace('get_node_or_null("Coin").queue_free()', "pass"))
    assert runbox("playtest-verify", report["playtest_dir"])["findings"][0]["state"] == "gone"
