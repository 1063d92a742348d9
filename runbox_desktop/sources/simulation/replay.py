"""Playing a trace's actions against today's adapter."""

import threading
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from runbox_desktop.adapters.adapter import Adapter, Stopped, launching
from runbox_desktop.adapters.bridge import Bridge
from runbox_desktop.adapters.protocol import Fault
from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.simulation.traces import TraceFile, read_recording

_COMPARED = ("state_hash", "done", "outcome", "metrics")


class Divergence(NamedTuple):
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
    divergence: Divergence | None = None


def replay(trace_file: Path, bridge: Bridge, cancel: threading.Event) -> Replay:
    recording = read_recording(trace_file)
    trace, failure = recording.trace, recording.failure
    if not trace.steps:
        return Replay()
    try:
        with launching(bridge, cancel.is_set) as launch, closing(launch()) as adapter:
            if divergence := _follow(adapter, recording):
                return Replay(divergence=divergence)
            if failure and failure.action and not trace.capped:
                return Replay(False, True, _fault_kind(adapter, failure.action) == failure.kind)
    except Stopped:
        raise Refusal("The replay was cancelled. Run it again to get an answer.") from None
    return Replay(trace.status == "completed" and not trace.capped and trace.steps[-1].done, True)


def _follow(adapter: Adapter, recording: TraceFile) -> Divergence | None:
    legal: list[str] = []
    for at, recorded in enumerate(recording.trace.steps):
        try:
            if recorded.action is None:
                seen = adapter.start(recording.seed, recording.strategy, recording.max_steps)
            elif recorded.action in legal:
                seen = adapter.step(recorded.action)
            else:
                return Divergence(at, "action", recorded.action, legal)
        except Fault as fault:
            return Divergence(at, "reply", "an observation", adapter.last_words(str(fault)))
        for field in _COMPARED:
            if getattr(recorded, field) != getattr(seen.step, field):
                return Divergence(at, field, getattr(recorded, field), getattr(seen.step, field))
        legal = list(seen.actions)
    return None


def _fault_kind(adapter: Adapter, action: str) -> str | None:
    try:
        adapter.step(action)
    except Fault as fault:
        return fault.kind
    return None
