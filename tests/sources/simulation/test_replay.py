import pytest

from runbox_desktop.games.adapter import limits
from runbox_desktop.sources.simulation import traces


@pytest.fixture
def replay(bench, runbox):
    def replay(batch, number=0, code=0):
        path = traces.trace_path(batch.folder, number)
        return runbox("simulation-replay", path, "--driver-config", bench.bridge, code=code)

    return replay


def test_a_changed_adapter_is_named_at_its_first_differing_step(bench, replay):
    batch = bench.play(runs=1)
    assert replay(batch)["fully_replayed"]
    bench.use("changed")
    report = replay(batch, code=1)
    assert (report["fully_replayed"], report["matched_prefix"]) == (False, False)
    assert (report["divergence"]["step"], report["divergence"]["field"]) == (2, "state_hash")


def test_a_truncated_game_is_at_best_a_prefix(bench, replay):
    report = replay(bench.play(runs=1, max_steps=2))
    assert report == {"fully_replayed": False, "matched_prefix": True, "failure_reproduced": None, "divergence": None}


def test_a_capped_trace_is_at_best_a_prefix(bench, replay, monkeypatch):
    monkeypatch.setattr(limits, "TRACE_BYTES", 600)
    batch = bench.play(runs=1)
    assert traces.trace_path(batch.folder, 0).stat().st_size <= 600
    assert traces.read_trace(batch.folder, 0).capped
    assert [replay(batch)[key] for key in ("fully_replayed", "matched_prefix")] == [False, True]


@pytest.mark.parametrize(("mode", "recurs"), [("crash", True), ("sound", False), ("noise", False)])
def test_a_protocol_failure_is_tried_again(bench, replay, mode, recurs):
    batch = bench.play("crash", ["bad"], runs=1)
    bench.use(mode)
    assert replay(batch)["failure_reproduced"] is recurs


def test_a_later_game_is_recorded_on_demand_and_says_when_it_ends_otherwise(bench, monkeypatch):
    monkeypatch.setenv("HUSH_LEVEL", "1")
    folder = bench.play(runs=11).folder
    assert traces.read_trace(folder, 9)
    assert traces.read_trace(folder, 10) is None
    trace = traces.record_trace(folder, 10, lambda: None)
    assert (len(trace.steps), trace.differs) == (4, None)
    monkeypatch.delenv("HUSH_LEVEL")
    trace = traces.record_trace(folder, 10, lambda: None)
    assert "secrets is 0, and was 1" in trace.differs
    assert traces.read_trace(folder, 10) == trace
