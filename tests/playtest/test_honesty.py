"""A playtest says what it could not do, and calls nothing gone or hung that is not."""

import json
import shutil
from pathlib import Path

import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services import playtesting
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.files import Playtest
from runbox_desktop.sources.playtest.runner import PlaytestOrder
from tests.playtest import games
from tests.playtest.test_findings import COUNTER, ONE, found

RELEASED = Path(__file__).parents[1] / "released"
WELL = """
ROOMS = {"yard": {"down": "well", "east": "hall"}, "hall": {"west": "yard", "east": "attic"}, "attic": {"west": "hall"}}
room = "yard"
print("The yard.")
while True:
    line = input("> ")
    room = ROOMS.get(room, {}).get(line, room)
    print(f"The {room}." + (" You splash." if (room, line) == ("well", "west") else ""))
"""
DICE = """
import os
while True:
    line = input("> ")
    print("You roll", os.urandom(4).hex())
    assert line != "a" or not os.path.exists("unlucky"), "snake eyes"
"""


def codes(report):
    return [each["code"] for each in report["warnings"]]


def states(report):
    return [each["state"] for each in report["findings"]]


@pytest.mark.parametrize("reply", ["'Huh?'", "f'I do not know {line!r}.'", "f'[Moves: {moves}] {line.title()}?'"])
def test_a_game_that_takes_no_input_is_said_not_to_have_been_played(runbox, project, reply):
    game = f"for moves in range(999):\n    line = input('> ')\n    print({reply})"
    games.script(project, game, actions=["xyzzy", "o"])
    report = runbox("playtest", "g", *ONE, "--max-actions", 7, "--strict", code=1)
    assert (report["findings"], codes(report)) == ([], ["input-changed-nothing"])
    assert "not really played" in Path(report["playtest_dir"], "report.md").read_text("utf-8")


def test_a_game_whose_numbers_follow_the_input_was_played(runbox, project):
    games.script(project, COUNTER.format("pass"))
    assert runbox("playtest", "g", *ONE, "--max-actions", 7, "--strict")["warnings"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ('"hall": {', '"well": {"east": "yard"}, "hall": {', "gone"),
        ('    print(f"The {room}', '    assert room != "well"\n    print(f"The {room}', "still-there"),
        ("    room = ROOMS", '    assert (room, line) != ("well", "east")\n    room = ROOMS', "diverged"),
    ],
)
def test_a_crash_is_no_way_out_of_a_dead_end(runbox, project, old, new, state):
    actions = ["down", "east", "west", "look"]
    games.script(project, WELL, actions=actions)
    report = runbox("playtest", "g", "--personas", "explorer,masher", "--playthroughs", 1)
    games.script(project, WELL.replace(old, new), actions=actions)
    assert states(runbox("playtest-verify", report["playtest_dir"], code=int(state == "still-there"))) == [state]


@pytest.mark.slow
def test_a_crash_is_not_gone_if_a_new_question_swallows_an_action(runbox, project):
    game = COUNTER.format("raise KeyError")
    games.script(project, game)
    report = runbox("playtest", "g", *ONE)
    games.script(project, f"input('What is your name?\\n> ')\n{game}")
    assert states(runbox("playtest-verify", report["playtest_dir"])) == ["diverged"]


@pytest.mark.slow
def test_a_crash_in_a_game_that_does_not_replay_is_never_gone(runbox, project):
    games.script(project, DICE)
    (project / "unlucky").touch()
    report = runbox("playtest", "g", *ONE)
    assert codes(report) == ["does-not-replay"]
    (project / "unlucky").unlink()
    assert states(runbox("playtest-verify", report["playtest_dir"])) == ["diverged"]
    # An earlier release stored no warnings, so it is found out on verifying.
    stored = Path(report["playtest_dir"], "playtest.json")
    stored.write_text(json.dumps(json.loads(stored.read_bytes()) | {"warnings": {}}))
    verified = runbox("playtest-verify", report["playtest_dir"])
    assert (states(verified), codes(verified)) == (["diverged"], ["build-does-not-replay"])


@pytest.mark.slow
def test_a_finding_is_in_the_report_when_it_is_met_and_is_shrunk_on_resuming(runbox, project):
    games.script(project, COUNTER.format("raise KeyError('lamp')"))
    opened, config = Project.at(project), PlaytestConfig.of(ProjectFile(project), "g")
    folder = playtesting.begin(opened, "g", config, PlaytestOrder(["masher"], 1), lambda: None)

    def stop(finding):
        assert "KeyError" in (folder / "report.md").read_text("utf-8")
        assert [each.status for each in Playtest.at(folder).findings] == ["unconfirmed"]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        playtesting.play(opened, folder, config, lambda: None, lambda _: None, stop)
    assert not Playtest.at(folder).finished
    report = runbox("playtest", "--resume", folder)
    assert (found(report), report["findings"][0]["shortest"]) == ([("crash", "reproduced", "a a")], True)
    assert Playtest.at(folder).finished


@pytest.mark.slow
def test_with_no_time_to_shrink_a_finding_is_reproduced_by_its_whole_way(runbox, project):
    games.script(project, COUNTER.format("raise KeyError"), shrink_seconds=0, actions=list("abcdef"))
    report = runbox("playtest", "g", *ONE)
    (finding,) = report["findings"]
    assert (finding["status"], finding["shortest"]) == ("reproduced", False)
    assert len(finding["repro"]) == finding["step"] > 2
    text = Path(report["playtest_dir"], "report.md").read_text("utf-8")
    assert ("Fewer actions may do" in text, "### completionist" in text) == (True, True)


@pytest.mark.slow
def test_a_game_that_answers_on_a_second_try_does_not_hang_and_is_played_on(runbox, project):
    stall = "os.path.exists('once') or (open('once', 'w'), time.sleep(99))"
    games.script(project, COUNTER.format(stall), timeout=1)
    report = runbox("playtest", "g", *ONE, "--max-actions", 10)
    assert (report["findings"], codes(report), report["playthroughs"][0]["actions"]) == ([], ["answered-late"], 10)


@pytest.mark.slow
@pytest.mark.parametrize("actions", [["down", "east", "west", "look"], ["look", "west", "east", "down"]])
def test_a_well_is_found_though_trying_the_actions_from_the_start_falls_into_it(runbox, project, actions):
    games.script(project, WELL, actions=actions)
    report = runbox("playtest", "g", "--personas", "explorer,masher", "--playthroughs", 1)
    assert (found(report), report["warnings"]) == ([("dead-end", "reproduced", "down")], [])


@pytest.mark.slow
@pytest.mark.parametrize("release", ["2", "3"])
def test_a_stored_playtest_opens_whole_and_verifies(runbox, project, release):
    folder = project / ".runbox/playtests/old"
    shutil.copytree(RELEASED / release / "playtest", folder)
    before = json.loads((folder / "playtest.json").read_bytes())

    def describe(*flags):
        games.cellar(project, *flags)
        file = project / "runbox.toml"
        file.write_text(file.read_text("utf-8").replace("games.g.", "games.cellar."), "utf-8")

    describe()
    runbox("finding", "cf90dc418f", "confirm")
    assert set(states(runbox("playtest-verify", folder, code=1))) == {"still-there"}
    after = json.loads((folder / "playtest.json").read_bytes())
    for old, new in zip(before["findings"], after["findings"], strict=True):
        assert (old | {"verified": "still-there"}).items() <= new.items()
    later = runbox("playtest", "cellar", "--personas", "masher", "--playthroughs", 1, "--max-actions", 40)
    assert [each["ruling"] for each in later["findings"] if each["id"] == "cf90dc418f"] == ["confirmed"]
    describe("--mended")
    assert set(states(runbox("playtest-verify", folder))) == {"gone"}
