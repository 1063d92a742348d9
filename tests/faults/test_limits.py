"""Each stated limit is refused by name, in a process that has too little memory to take the input in."""

import importlib
import json
import os

import pytest

from tests.faults.children import command, in_child, linux, status_of
from tests.kit import result, write_run
from tests.sources.ledger.rows import lines, row

SPARE_BYTES = 128 << 20


def under_a_cap(commands):
    import resource

    # Libraries that are loaded late take address space of their own.
    for name in (
        "runbox_desktop.services.comparing.checking",
        "runbox_desktop.sources.ledger.reader",
        "runbox_desktop.sources.simulation.runner",
    ):
        importlib.import_module(name)
    cap = int(status_of("VmSize")) * 1024 + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    return [command(*each) for each in commands]


def hollow(path, size):
    path.touch()
    os.truncate(path, size)
    return path


@linux
@pytest.mark.slow
def test_each_limit_is_refused_under_a_memory_cap(project, tmp_path):
    def result_with(name, **fields):
        return write_run(project, f"g/s/{name}", **fields) / "result.json"

    def simulation_with(name, **fields):
        strategies = [{"name": "a", "policy": "random"}]
        config = {"version": 1, "seed": 1, "runs": 1, "max_steps": 1, "strategies": strategies} | fields
        (tmp_path / name).write_text(json.dumps(config))
        return "simulate", "--config", tmp_path / name, "--root", project

    hollow(result_with("bytes"), 300 << 20)
    events = ",".join(['{"frame":1,"name":"a"}'] * 1_000_001)
    result_with("events").write_text(json.dumps(result(events="@")).replace('"@"', f"[{events}]"))
    result_with("depth").write_text("[" * 1_000_000)
    result_with("ticks", frames=10**9 + 1)
    result_with("rate", tick_rate=10**6 + 1)
    with hollow(ledger := tmp_path / "runs.jsonl", 300 << 20).open("ab") as file:
        file.write(b"\n" + lines(row("after")))
    large = hollow(tmp_path / "large.json", 300 << 20)
    expected = {
        ("check", "--root", project): ["64 MiB", "limit of 1,000,000", "limit of 64.", '"frames"', '"tick_rate"'],
        ("check", "--root", ledger): ["Line 1: The line is over the limit of 8 MiB"],
        ("verdict", "import", large, "--root", ledger): ["256 MiB"],
        ("simulate", "--config", large, "--root", project): ["32 MiB"],
        simulation_with("games.json", runs=10**12): ["runs is", "1 to 10000"],
        simulation_with("steps.json", max_steps=10**12): ["max_steps is", "1 to 10000"],
        simulation_with("workers.json", workers=10**6): ["workers is", "1 to 16"],
        simulation_with("strategies.json", strategies=[{}] * 17): ["List 1 to 16"],
    }
    for (code, out, err), words in zip(in_child(under_a_cap, list(expected)), expected.values(), strict=True):
        assert code in (1, 2)
        assert [word for word in words if word not in out + err] == [], out + err
