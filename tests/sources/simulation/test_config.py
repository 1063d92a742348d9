import json
import os

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.simulation.config import load_plan


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"version": 2}, "version is 2.*Update Runbox"),
        ({"runs": 10_001}, "runs is 10001.*1 to 10000"),
        ({"runs": "3"}, "runs is .*without quotes"),
        ({"workers": True}, "workers is true"),
        ({"max_steps": 1.5}, "max_steps is 1.5"),
        ({"seed": None}, "seed is null"),
        ({"maxSteps": 3}, 'Did you mean "max_steps"'),
        ({"driver_config": None}, "--driver-config"),
        ({"strategies": []}, "List 1 to 16"),
        ({"names": ["a", "a"]}, r"strategies\[1\].name.*earlier"),
        ({"names": ["Big"]}, r"strategies\[0\].name"),
        ({"names": ["constructor"]}, "refuses that name"),
        ({"strategies": [{"name": "a", "policy": "greedy"}]}, 'policy is "greedy"'),
        ({"strategies": [{"name": "a", "policy": "scripted"}]}, "actions is missing"),
    ],
)
def test_a_bad_config_is_refused_by_field(bench, settings, said):
    bench.write(**settings)
    with pytest.raises(Refusal, match=said):
        load_plan(bench.config, None)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"command": "node game.js"}, "No shell"), ({"args": "a b"}, "list of strings"), ({"cwd": "gone"}, "cwd is")],
)
def test_a_bad_bridge_is_refused_before_anything_starts(bench, runbox, change, said):
    bench.write()
    bench.bridge.write_text(json.dumps(json.loads(bench.bridge.read_text()) | change))
    assert said in runbox.refusal("simulate", "--config", bench.config)
    assert not bench.pids()
    assert not (bench.folder / ".runbox").exists()


def test_a_config_saved_by_powershell_is_the_same_plan(bench):
    bench.write()
    plan = load_plan(bench.config, None)
    bench.config.write_text(bench.config.read_text(), "utf-16")
    assert load_plan(bench.config, None) == plan


@pytest.mark.parametrize(("asked", "installed"), [("python3", "python"), ("python", "python3")])
def test_either_name_of_python_stands_in_for_the_other(bench, monkeypatch, asked, installed):
    bench.write()
    bench.bridge.write_text(json.dumps({"command": asked}))
    (bench.folder / (installed + ".exe" * (os.name == "nt"))).touch(0o755)
    monkeypatch.setenv("PATH", str(bench.folder))
    assert load_plan(bench.config, None).command == (installed,)
