import json
import shutil

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.adapter import limits
from runbox_desktop.sources.simulation import batches, journal, results, reuse

FAULTS = {
    "hang": "timed out",
    "crash": "exited with code 3",
    "orphan": "exited with code 3",
    "flood": "exited with code 3",
    "noise": '"Loading" on stdout',
    "id": "wrong id",
    "huge": "larger than 256 KiB",
    "error": "no such card",
}


@pytest.mark.parametrize("mode", FAULTS)
def test_a_bad_adapter_fails_its_own_game_and_leaves_no_process(bench, monkeypatch, mode):
    if mode == "hang":
        monkeypatch.setattr(limits, "REPLY_SECONDS", 1.0)
    first, bad, last = bench.play(mode, ["any", "bad"]).episodes
    assert (first.status, bad.status, last.status, bad.steps) == ("completed", "failed", "completed", 1)
    assert FAULTS[mode] in bad.reason
    assert bad.reason.endswith("last words")
    assert len(bad.reason) < 3000


def test_the_children_of_a_completed_game_are_ended(bench):
    assert bench.play("children", ["bad"], runs=1).episodes[0].status == "completed"
    assert len(bench.pids()) == 3


def test_credentials_are_withheld(bench, monkeypatch):
    for name in ("HUSH_TOKEN", "HUSH_API_KEY", "HUSH_SECRET_ACCESS_KEY", "HUSH_PASSWORD", "HUSH_LEVEL"):
        monkeypatch.setenv(name, "1")
    assert bench.play(runs=1).episodes[0].metrics["secrets"] == 1


def test_a_failed_probe_makes_no_batch(bench):
    bench.write()
    bridge = json.loads(bench.bridge.read_text())
    bench.bridge.write_text(json.dumps(bridge | {"args": ["-c", "import no_such_game"]}))
    with pytest.raises(Refusal, match=r"(?s)probe failed.*no_such_game"):
        bench.start()
    assert batches.batch_folders(bench.folder) == []


def test_reuse_gives_the_rows_of_fresh_processes_with_fewer(bench, monkeypatch):
    monkeypatch.setattr(reuse, "_AUDITED", 2)
    fresh = bench.play("crash", ["any", "b", "c", "d", "e", "bad"], runs=12)
    assert bench.play("crash", fresh.strategies, runs=12, reuse_process=True).digest == fresh.digest
    before = len(bench.pids())
    bench.play(runs=100, reuse_process=True)
    assert len(bench.pids()) - before <= 12


@pytest.mark.parametrize(("mode", "said"), [("leak", "leaks state"), ("chance", "two fresh processes")])
def test_reuse_is_refused_for_an_adapter_that_differs_from_a_fresh_one(bench, mode, said):
    bench.write(mode, reuse_process=True)
    with pytest.raises(Refusal, match=said):
        bench.start()


def test_a_leak_that_shows_late_discards_the_games(bench):
    bench.write("slow-leak", runs=40, reuse_process=True)
    folder = bench.start()
    with pytest.raises(Refusal, match="leaks state"):
        bench.finish(folder)
    assert {each.reason for each in batches.read_batch(folder).episodes} == {results.LEAKED}


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_a_node_adapter(bench):
    bench.write(runs=2)
    (bench.folder / "game.cjs").write_text(
        """
        let left;
        require("readline").createInterface({input: process.stdin}).on("line", line => {
          const {id, method} = JSON.parse(line);
          left = method === "simulation.start" ? 2 : left - 1;
          const result = {done: !left, state_hash: `${left}`, actions: left ? [{id: "go"}] : [], outcome: "café"};
          console.log(JSON.stringify({jsonrpc: "2.0", id, result}));
        });
    """,
        "utf-8",
    )
    bench.bridge.write_text(json.dumps({"command": "node", "args": ["game.cjs"], "cwd": "."}))
    assert [(each.steps, each.outcome) for each in bench.finish(bench.start()).episodes] == [(2, "café")] * 2


def test_a_leak_from_before_a_resume_is_caught_before_the_batch_finishes(bench):
    bench.write(runs=12, reuse_process=True)
    folder = bench.start()
    bench.finish(folder)
    rows = list(results.read_episodes(folder, 12))
    results.write_rows(folder / results.NAME, [*rows[:6], rows[6]._replace(outcome="leaked"), *rows[7:10]])
    journal.write_journal(folder, journal.read_journal(folder).model_copy(update={"finished": False}))
    with pytest.raises(Refusal, match="leaks state"):
        bench.finish(folder)
    assert {each.reason for each in batches.read_batch(folder).episodes} == {results.LEAKED}
