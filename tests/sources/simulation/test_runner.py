import json
import signal
import sys
import threading
from pathlib import Path

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.adapter import limits
from runbox_desktop.sources.simulation import batches, results
from runbox_desktop.system.runner_lock import is_running, running
from tests.faults.children import posix

EXAMPLE = Path(__file__).parents[3] / "examples" / "simulation"


def test_each_policy_and_each_way_to_end(bench, runbox):
    scripts = {"exact": "111", "short": "1", "illegal": "19"}
    bench.write(
        runs=5,
        strategies=[{"name": name, "policy": "scored"} for name in ("best", "unscored")]
        + [{"name": name, "policy": "scripted", "actions": list(actions)} for name, actions in scripts.items()],
    )
    summary = runbox("simulate", "--config", bench.config, "--label", "first", code=1)
    batch = batches.read_batch(Path(summary["batch_dir"]))
    best, unscored, exact, short, illegal = batch.episodes
    assert (batch.label, batch.state) == ("first", "finished")
    assert (best.metrics["total"], exact.metrics["total"]) == (6, 3)
    assert "has a score" in unscored.reason
    assert "ran out" in short.reason
    assert "illegal" in illegal.reason
    assert (summary["completed"], summary["failed"], summary["total_actions"]) == (2, 3, 8)
    assert summary["strategies"]["exact"]["outcomes"] == {"unspecified": 1}
    assert summary["strategies"]["short"]["metrics"] == {}


@pytest.mark.parametrize(("max_steps", "status"), [(2, "truncated"), (3, "completed")])
def test_max_steps(bench, max_steps, status):
    assert bench.play(runs=1, max_steps=max_steps).episodes[0].status == status


def test_workers_change_nothing(bench):
    one, eight = (bench.play(runs=10, workers=workers) for workers in (1, 8))
    assert (one.folder / "results.jsonl").read_bytes() == (eight.folder / "results.jsonl").read_bytes()
    assert len({each.seed for each in one.episodes}) == 10


@pytest.mark.parametrize("workers", [1, 8])
def test_the_action_limit_cuts_at_one_game_and_a_resume_goes_on(bench, monkeypatch, workers):
    monkeypatch.setattr(limits, "BATCH_ACTIONS", 10)
    batch = bench.play(runs=6, workers=workers)
    assert [each.reason for each in batch.episodes] == [None] * 3 + [results.OUT_OF_ACTIONS] * 3
    assert (batch.state, bench.finish(batch.folder).state) == ("interrupted", "finished")


def test_the_time_limit_fails_what_is_left(bench, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_SECONDS", -1)
    assert [each.reason for each in bench.play().episodes] == [results.OUT_OF_TIME] * 3


@pytest.mark.parametrize("name", [pytest.param("SIGINT", marks=posix), "SIGKILL"])
def test_a_stopped_runner_keeps_what_finished_and_a_resume_plays_the_rest(bench, runbox, name):
    bench.write("hang", ["any", "bad"], workers=1)
    with bench.command() as process:
        try:
            bench.wait((bench.folder / "hanging").exists)
            (folder,) = batches.batch_folders(bench.folder)
            running = batches.stamp(folder)
            assert batches.read_batch(folder).state == "running"
            assert "already running" in runbox.refusal("simulate", "--resume", folder)
        finally:
            process.send_signal(signal.SIGINT) if name == "SIGINT" else process.kill()
        out, err = process.communicate(timeout=10)
    bench.wait(lambda: not bench.alive(), 3)
    if name == "SIGINT":
        assert (process.returncode, json.loads(out)["failed"], "--resume" in err) == (1, 2, True)
    with (folder / "results.jsonl").open("a") as rows:
        assert batches.stamp(folder) != running
        rows.write('{"index": 2, "stra')
    batch = batches.read_batch(folder)
    assert (batch.state, batch.episodes[0].status) == ("interrupted", "completed")

    bench.use("sound")
    assert "has changed" in runbox.refusal("simulate", "--resume", folder / "state.json")
    assert "no new config" in runbox.refusal("simulate", "--resume", folder, "--config", bench.config)
    bench.use("hang")
    (bench.folder / "calm").touch()
    before = len(bench.pids())
    for _ in range(2):
        assert runbox("simulate", "--resume", folder / "state.json")["completed"] == 3
        assert len(bench.pids()) - before == len(["bad", "its child", "any"])


def test_readers_never_make_a_runner_fail(tmp_path):
    done = threading.Event()

    def look():
        while not done.wait(0.0001):
            is_running(tmp_path)

    reader = threading.Thread(target=look)
    reader.start()
    try:
        for _ in range(200):
            with running(tmp_path):
                assert is_running(tmp_path)
    finally:
        done.set()
        reader.join()


@pytest.mark.parametrize("name", ["state.json", "summary.json", "trace-00000.json"])
def test_a_newer_format_is_refused(bench, runbox, name):
    path = bench.play(runs=1).folder / name
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    replay = ("simulation-replay", path, "--driver-config", bench.bridge)
    assert "Update Runbox" in runbox.refusal(*(replay if "trace" in name else ("simulate", "--resume", path.parent)))


def test_a_damaged_journal_is_refused(bench):
    (bench.folder / "state.json").write_text('{"version": 1}')
    with pytest.raises(Refusal, match="damaged"):
        batches.read_batch(bench.folder)


def use_example(bench, *arguments, **settings):
    bench.config.write_text(json.dumps(json.loads((EXAMPLE / "simulation.json").read_text()) | settings))
    bench.bridge.write_text(json.dumps({"command": sys.executable, "args": [str(EXAMPLE / "orchard.py"), *arguments]}))


@pytest.mark.slow
def test_the_example_has_a_flaw_that_its_argument_mends(bench, runbox):
    use_example(bench, runs=400)
    leads = []
    for bridge in ("bridge.json", "bridge-mended.json"):
        strategies = runbox("simulate", "--config", bench.config, "--driver-config", EXAMPLE / bridge)["strategies"]
        leads.append(
            strategies["beekeeper"]["metrics"]["gold"]["mean"] / strategies["grower"]["metrics"]["gold"]["mean"]
        )
    assert leads == pytest.approx([1.9, 1.0], abs=0.15)


@pytest.mark.slow
@pytest.mark.timeout(800)
def test_ten_thousand_games_are_the_same_with_any_workers_and_across_a_kill(bench):
    use_example(bench, runs=10_000, workers=8)
    with bench.command() as process:
        try:
            bench.wait(lambda: any(each.stat().st_size > 500_000 for each in bench.folder.rglob("results.jsonl")), 120)
        finally:
            process.kill()
    (folder,) = batches.batch_folders(bench.folder)
    assert 0 < len(batches.read_batch(folder).episodes) < 10_000
    found = []
    for workers in (None, 1, 8):
        if workers:
            use_example(bench, runs=10_000, workers=workers)
            folder = bench.start()
        bench.finish(folder)
        found.append(((folder / "results.jsonl").read_bytes(), bench.summary | {"duration_ms": 0}))
    assert found[0] == found[1] == found[2]
    assert bench.summary["completed"] == 10_000
