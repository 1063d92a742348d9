"""Playing a trace's actions against today's adapter."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.games.adapter.adapter import Adapter, launching
from runbox_desktop.games.adapter.bridge import Bridge
from runbox_desktop.games.adapter.protocol import Fault
from runbox_desktop.sources.simulation.traces import TraceFile, read_trace_file

_COMPARED = ("state_hash", "done", "outcome", "metrics")


class ReplayDivergence(NamedTuple):
    step: int
    """0 is the start, and n follows the nth action."""
    field: str
    recorded: Any
    observed: Any


class Replay(NamedTuple):
    fully_replayed: bool = False
    matched_prefix: bool = False
    failure_reproduced: bool | None = None
    """None when no failure was tried again."""
    divergence: ReplayDivergence | None = None


def replay(trace_file: Path, bridge: Bridge, check_cancelled: Callable[[], None]) -> Replay:
    recording = read_trace_file(trace_file)
    trace, failure = recording.trace, recording.failure
    if not trace.steps:
        return Replay()
    with launching(bridge, check_cancelled) as launch, closing(launch()) as adapter:
        if divergence := _first_divergence(adapter, recording):
            return Replay(divergence=divergence)
        if failure and failure.action and not trace.capped:
            recurred = _fault_kind(adapter, failure.action) == failure.kind
            return Replay(matched_prefix=True, failure_reproduced=recurred)
    is_whole_game = trace.status == "completed" and not trace.capped and trace.steps[-1].done
    return Replay(fully_replayed=is_whole_game, matched_prefix=True)


def _first_divergence(adapter: Adapter, recording: TraceFile) -> ReplayDivergence | None:
    legal: list[str] = []
    for at, recorded in enumerate(recording.trace.steps):
        try:
            if recorded.action is None:
                seen = adapter.start(recording.seed, recording.strategy, recording.max_steps)
            elif recorded.action in legal:
                seen = adapter.step(recorded.action)
            else:
                return ReplayDivergence(at, "action", recorded.action, legal)
        except Fault as fault:
            return ReplayDivergence(at, "reply", "an observation", adapter.last_words(str(fault)))
        for field in _COMPARED:
            if getattr(recorded, field) != getattr(seen.step, field):
                return ReplayDivergence(at, field, getattr(recorded, field), getattr(seen.step, field))
        legal = list(seen.actions)
    return None


def _fault_kind(adapter: Adapter, action: str) -> str | None:
    try:
        adapter.step(action)
    except Fault as fault:
        return fault.kind
    return None
