"""trace-00000.json and so on: one game, step by step."""

import json
import threading
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.fields import excerpt
from runbox_desktop.simulation import limits, results
from runbox_desktop.simulation.adapter import Stopped, launching
from runbox_desktop.simulation.documents import Json, stored, write_object, writing_in
from runbox_desktop.simulation.games import Failure, Game, play_fresh
from runbox_desktop.simulation.journal import read_journal
from runbox_desktop.simulation.plan import Plan
from runbox_desktop.simulation.protocol import Fault, observation_of
from runbox_desktop.simulation.records import Episode, Step, Trace

VERSION = 1


class Recording(NamedTuple):
    """A trace, with what it takes to play it again."""

    trace: Trace
    seed: str
    strategy: str
    max_steps: int
    failure: Failure | None


def trace_path(batch_dir: Path, number: int) -> Path:
    return batch_dir / f"trace-{number:05d}.json"


def read_trace(batch_dir: Path, number: int) -> Trace | None:
    path = trace_path(batch_dir, number)
    return read_recording(path).trace if path.exists() else None


def read_recording(path: Path) -> Recording:
    with stored(path, VERSION, "Name one of a batch's trace files, or record it again.") as value:
        steps = tuple(_step(each, first=at == 0) for at, each in enumerate(value["steps"]))
        trace = Trace(steps, str(value["status"]), value["reason"], bool(value["capped"]), value["differs"])
        failure = Failure(**value["failure"]) if value["failure"] else None
        return Recording(trace, str(value["seed"]), str(value["strategy"]), int(value["max_steps"]), failure)


def write_trace(batch_dir: Path, plan: Plan, game: Game, differs: str | None = None) -> Trace:
    episode = game.episode
    steps: list[Json] = []
    value = {
        "version": VERSION,
        "index": episode.number,
        "strategy": episode.strategy,
        "seed": episode.seed,
        "max_steps": plan.settings.max_steps,
        "config_hash": plan.hash,
        "status": episode.status,
        "reason": episode.reason,
        "failure": game.failure and game.failure._asdict(),
        "differs": differs,
        "capped": False,
        "steps": steps,
    }
    size = len(json.dumps(value)) + 1
    for step in game.steps:
        size += len(json.dumps(step._asdict())) + len(", ")
        if size > limits.TRACE_BYTES:
            break
        steps.append(step._asdict())
    value["capped"] = capped = len(steps) < len(game.steps)
    write_object(trace_path(batch_dir, episode.number), value, indent=None)
    return Trace(tuple(game.steps[: len(steps)]), episode.status, episode.reason, capped, differs)


def record_trace(batch_dir: Path, number: int, cancel: threading.Event) -> Trace:
    """Play a game again from its seed, with the batch's own command."""
    plan = read_journal(batch_dir).plan
    if not 0 <= number < plan.runs:
        raise Refusal(f"The batch has no game {number}. Name one from 0 to {plan.runs - 1}.")
    try:
        with launching(plan.bridge, cancel.is_set) as launch:
            game = play_fresh(launch, plan.settings, number)
    except Stopped:
        raise Refusal(f"Game {number} was cancelled before it ended. Record it again.") from None
    with writing_in(batch_dir):
        row = next((each for each in results.read_episodes(batch_dir, plan.runs) if each.number == number), None)
        differs = _difference(row, game.episode) if row and not results.is_unfinished(row) else None
        return write_trace(batch_dir, plan, game, differs)


def _difference(row: Episode, again: Episode) -> str | None:
    pairs = [(field, getattr(row, field), getattr(again, field)) for field in ("status", "outcome", "steps")]
    pairs += [(name, row.metrics.get(name), again.metrics.get(name)) for name in {**row.metrics, **again.metrics}]
    changes = [f"{name} is {excerpt(now)}, and was {excerpt(then)}" for name, then, now in pairs if then != now]
    return f"Played again, it ends differently: {'; '.join(changes)}." if changes else None


def _step(value: Json, *, first: bool) -> Step:
    if not (value["action"] is None if first else isinstance(value["action"], str)):
        raise ValueError("action")
    try:
        return observation_of(value | {"actions": [{"id": "any"}]}, value["action"]).step
    except Fault as fault:
        raise ValueError(str(fault)) from fault
