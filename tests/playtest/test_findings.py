import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.sources.playtest.brief import noise_test
from runbox_desktop.sources.playtest.files import read_steps
from runbox_desktop.sources.playtest.patterns import SearchLimit
from runbox_desktop.sources.playtest.proof.shrinking import shrink
from runbox_desktop.system.programs import own_command
from tests import kit
from tests.playtest import games

ONE = ("--personas", "completionist", "--playthroughs", 1)
COUNTER = """
import os, subprocess, sys, time
count = 0
while True:
    line = input("> ")
    count += line == "a"
    if count == 2:
        {}
    print("Counted", count)
"""


def found(report):
    return sorted((each["kind"], each["status"], " ".join(each["repro"])) for each in report["findings"])


def steps_of(report, at=0):
    return read_steps(Path(report["playtest_dir"]), report["playthroughs"][at]["key"].rpartition("/")[2])


@pytest.mark.slow
def test_the_samples_four_faults_are_found_by_their_shortest_ways_and_are_gone_once_mended(runbox, project):
    games.cellar(project)
    report = runbox("playtest", "g")
    assert found(report) == [
        ("crash", "reproduced", "down drink drink drink drink drink"),
        ("crash", "reproduced", "east search west down east open east open"),
        ("dead-end", "reproduced", "east down"),
        ("hang", "reproduced", "down east search"),
    ]
    games.cellar(project, "--mended")
    assert {each["state"] for each in runbox("playtest-verify", report["playtest_dir"])["findings"]} == {"gone"}
    assert runbox("playtest", "g", "--strict")["findings"] == []


@pytest.mark.slow
def test_an_adapters_five_faults_are_found_and_verified(runbox, project, monkeypatch):
    games.shop(project)
    report = runbox("playtest", "g", "--strict", code=1)
    assert [each[::2] for each in found(report)] == [
        ("crash", "shop buy town forest cave fight"),
        ("dead-end", "forest bog"),
        ("error", "forest hunt"),
        ("error", "shop buy buy buy buy"),
        ("hang", "forest cave shout"),
    ]
    monkeypatch.setenv("SHOP_LACKS", "cave")
    states = [each["state"] for each in runbox("playtest-verify", report["playtest_dir"], code=1)["findings"]]
    assert sorted(states) == ["diverged"] * 2 + ["still-there"] * 3
    monkeypatch.delenv("SHOP_LACKS")
    games.shop(project, "--mended")
    assert {each["state"] for each in runbox("playtest-verify", report["playtest_dir"])["findings"]} == {"gone"}
    assert runbox("playtest", "g")["findings"] == []


def test_one_fault_is_one_finding_and_a_ruling_holds_in_later_playtests(runbox, project):
    games.script(project, COUNTER.format("raise KeyError('<b>[x](y)</b>')"))
    first = runbox("playtest", "g", "--playthroughs", 1, "--strict", code=1)
    (finding,) = first["findings"]
    assert (found(first), finding["count"]) == ([("crash", "reproduced", "a a")], 3)
    report = Path(first["playtest_dir"], "report.md").read_text("utf-8")
    assert not [line for line in report.splitlines() if ("<b>" in line or "[x]" in line) and line[:4] != "    "]
    runbox("finding", finding["id"], "dismiss")
    runbox("finding", finding["id"], "comment", "--note", "meant")
    (later,) = runbox("playtest", "g", *ONE, "--seed", "x", "--strict")["findings"]
    assert (later["id"], later["ruling"], later["comment"]) == (finding["id"], "dismissed", "meant")
    assert runbox("show", later["playthrough"])["events"][0]["name"] == "crash"


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        pytest.param("time.sleep(99)", "hang", marks=pytest.mark.slow),
        pytest.param("while True: print('x' * 9999)", "hang", marks=pytest.mark.slow),
        ("os._exit(7)", "crash"),
    ],
)
def test_a_game_that_goes_wrong_leaves_no_process_and_loses_no_step(runbox, project, fault, kind):
    child = "print(subprocess.Popen([sys.executable, '-Sc', 'import time; time.sleep(99)']).pid, os.getpid(), "
    games.script(project, COUNTER.format(f"{child}file=open('pids', 'a'), flush=True)\n        {fault}"), timeout=0.5)
    report = runbox("playtest", "g", *ONE)
    assert found(report) == [(kind, "reproduced", "a a")]
    assert (steps_of(report)[-1].ended, len(steps_of(report))) == (kind, report["playthroughs"][0]["actions"] + 1)
    assert kit.all_end(project / "pids")


def test_a_fault_that_does_not_come_back_is_flaky(runbox, project):
    games.script(project, COUNTER.format("os.path.exists('once') or sys.exit(open('once', 'w').write('abc'))"))
    report = runbox("playtest", "g", *ONE, "--strict")
    assert report["findings"][0]["status"] == "flaky"
    assert runbox("playtest-verify", report["playtest_dir"])["findings"][0]["state"] == "diverged"


@pytest.mark.parametrize(
    ("reply", "kinds"),
    [
        ("'Stuck: ' + line if count > 1 else count", ["dead-end"]),
        ("'You said ' + line", []),
        ("count // 9 % 2", []),
        ("'Are you sure?' if count > 1 and 'no' not in said else len(said)", []),
    ],
)
def test_only_what_nothing_changes_is_a_dead_end(runbox, project, reply, kinds):
    loop = "count, said = 0, []\nwhile True:\n    said.append(line := input('> '))\n    count += line == 'a'\n"
    games.script(project, f"{loop}    print({reply})")
    assert [each["kind"] for each in runbox("playtest", "g", *ONE, "--max-actions", 40)["findings"]] == kinds


def test_a_prompt_is_learned_and_an_end_is_no_finding(runbox, project):
    games.script(project, COUNTER.format("print('THE END')"), prompt=None, ends="^THE END")
    report = runbox("playtest", "g", *ONE)
    assert (report["findings"], report["playthroughs"][0]["ended"]) == ([], "game-over")
    assert steps_of(report)[-1].text == "THE END\nCounted 2"


def test_a_killed_playtest_is_resumed_to_what_it_would_have_been(runbox, project):
    game = (
        "import time\nat = 0\nwhile True:\n    at = (at * 3 + ord(input('> '))) % "
        "23\n    time.sleep(0.004)\n    print(at)"
    )
    games.script(project, game)
    order = ["playtest", "g", "--personas", "masher,explorer", "--playthroughs", "2", "--max-actions", "40"]
    with subprocess.Popen([*own_command(), *order], cwd=project) as process:
        while not any(each.stat().st_size > 400 for each in project.glob(".runbox/*/*/masher-2.jsonl")):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
    resumed, whole = runbox("playtest", "--resume", next(project.glob(".runbox/playtests/*"))), runbox(*order)
    assert [steps_of(resumed, at) for at in range(4)] == [steps_of(whole, at) for at in range(4)]
    keys = [each["playthroughs"][0]["key"] for each in (resumed, whole)]
    assert runbox("compare", *keys)["first_divergence"] is None


def test_the_password_is_typed_and_is_written_nowhere(runbox, project, monkeypatch):
    monkeypatch.setenv("PW", "sw0rd fish")
    (project / "brief.json").write_text(json.dumps({"test_account": {"password_env": "PW"}}))
    game = "import os\nline = input('> ')\nassert 'PW' not in os.environ\nraise ValueError(f'{line} has {len(line)}')"
    games.script(project, game, actions=["{password}"], brief="brief.json")
    assert runbox("playtest", "g", *ONE)["findings"][0]["title"].endswith("ValueError: {password} has 10")
    assert not [each for each in project.rglob("*") if each.is_file() and b"sw0rd" in each.read_bytes()]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"prompt": "(>"}, "no regular expression"),
        ({"actions": []}, "nothing to type"),
        ({"url": "http://localhost"}, "does not use it"),
        ({"command": ["no-such-game"]}, "was not found"),
        ({"brief": "gone.json"}, "gone.json can't be read"),
    ],
)
def test_a_wrong_set_up_is_refused_and_leaves_nothing(runbox, project, keys, said):
    games.script(project, "", **keys)
    assert said in runbox.refusal("playtest", "g")
    assert not (project / ".runbox").exists()


def test_a_project_adds_personas(runbox, project):
    games.script(project, "while True: print(input('> '))")
    with (project / "runbox.toml").open("a") as file:
        file.write('[games.g.playtest.personas.brief]\nchooses = "random"\npatience = 2\n')
    assert runbox("personas")["personas"][-1] == {
        "name": "brief",
        "description": "",
        "patience": 2,
        "needs_model": False,
    }
    assert runbox("playtest", "g", "--personas", "brief")["playthroughs"][0]["actions"] == 2


@pytest.mark.parametrize(
    ("entry", "silenced", "heard"),
    [
        (r"/timeout \d+/", "a timeout 30", "timeout x"),
        ("404 /favicon.ico on every page", "GET http://a/favicon.ico 404", "500 /favicon.ico"),
        ("503 from /api/score.", "The server answered 503 /api/score", "The server answered 503 /api/scores"),
        ("AudioContext", "The AudioContext is off", "Audio"),
        ("and/or", "this and/or that", "/or"),
    ],
)
def test_expected_noise(entry, silenced, heard):
    is_noise = noise_test(entry, SearchLimit(5, lambda: None))
    assert (is_noise(silenced), is_noise(heard)) == (True, False)


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.integers(-2, 3), min_size=1, max_size=40))
def test_no_single_step_of_what_is_shrunk_can_be_left_out(steps):
    def attempt(chosen):
        return chosen if sum(chosen) == sum(steps) else None

    short = shrink(steps, attempt)
    assert attempt(short) is not None
    assert all(attempt(short[:at] + short[at + 1 :]) is None for at in range(len(short)))
