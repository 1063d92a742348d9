"""trace-00000.json and so on: one game, step by step."""

import json
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.adapter import launching
from runbox_desktop.games.adapter.protocol import Fault, StepReply, observation_of
from runbox_desktop.sources.simulation import results
from runbox_desktop.sources.simulation.config import AdapterCommand, Plan
from runbox_desktop.sources.simulation.games import GameFailure, SimulatedGame, play_fresh
from runbox_desktop.sources.simulation.journal import read_journal
from runbox_desktop.sources.simulation.records import Episode, Trace
from runbox_desktop.system.documents import Stored, write_object, writing_in


class TraceFile(Stored):
    """A trace, with what it takes to play it again."""

    index: int
    strategy: str
    seed: str
    max_steps: int
    config_hash: str
    status: str
    reason: str | None
    failure: GameFailure | None
    differs: str | None
    capped: bool = False
    steps: list[StepReply] = Field([])

    @field_validator("steps", mode="plain")
    @classmethod
    def _check_steps(cls, steps: Any) -> list[StepReply]:
        """Holds stored steps to the protocol's rules. Only the first has no action."""
        try:
            if any((each["action"] is None) != (at == 0) for at, each in enumerate(steps)):
                raise ValueError("action")
            return [observation_of(each | {"actions": [{"id": "any"}]}, each["action"]).step for each in steps]
        except (Fault, LookupError, TypeError) as error:
            raise ValueError(str(error)) from error

    @property
    def trace(self) -> Trace:
        return Trace(tuple(self.steps), self.status, self.reason, self.capped, self.differs)


def trace_path(batch_dir: Path, number: int) -> Path:
    return batch_dir / f"trace-{number:05d}.json"


def read_trace(batch_dir: Path, number: int) -> Trace | None:
    path = trace_path(batch_dir, number)
    return read_trace_file(path).trace if path.exists() else None


def read_trace_file(path: Path) -> TraceFile:
    return TraceFile.read(path, "Name one of a batch's trace files, or record it again.")


def write_trace(batch_dir: Path, plan: Plan, game: SimulatedGame, differs: str | None = None) -> Trace:
    episode = game.episode
    file = TraceFile(
        version=1,
        index=episode.number,
        strategy=episode.strategy,
        seed=episode.seed,
        max_steps=plan.settings.max_steps,
        config_hash=plan.hash,
        status=episode.status,
        reason=episode.reason,
        failure=game.failure,
        differs=differs,
    )
    head = dict(file) | {"failure": game.failure and game.failure._asdict()}
    sizes = accumulate(len(json.dumps(step._asdict())) + len(", ") for step in game.steps)
    room = limits.TRACE_BYTES - len(json.dumps(head)) - 1
    file.steps = game.steps[: bisect_right(list(sizes), room)]
    file.capped = len(file.steps) < len(game.steps)
    steps = [step._asdict() for step in file.steps]
    write_object(trace_path(batch_dir, episode.number), head | {"capped": file.capped, "steps": steps}, indent=None)
    return file.trace


def record_trace(
    batch_dir: Path, number: int, check_cancelled: Callable[[], None], agreed: AdapterCommand | None = None
) -> Trace:
    """Play a game again from its seed, with the batch's own command."""
    plan = read_journal(batch_dir).plan
    plan.check_agreed(agreed)
    if not 0 <= number < plan.runs:
        raise Refusal(f"The batch has no game {number}. Name one from 0 to {plan.runs - 1}.")
    with launching(plan.bridge, check_cancelled) as launch:
        game = play_fresh(launch, plan.settings, number)
    with writing_in(batch_dir):
        row = next((each for each in results.read_episodes(batch_dir, plan.runs) if each.number == number), None)
        differs = _difference(row, game.episode) if row and not results.is_unfinished(row) else None
        return write_trace(batch_dir, plan, game, differs)


def _difference(row: Episode, again: Episode) -> str | None:
    pairs = [(field, getattr(row, field), getattr(again, field)) for field in ("status", "outcome", "steps")]
    pairs += [(name, row.metrics.get(name), again.metrics.get(name)) for name in {**row.metrics, **again.metrics}]
    changes = [f"{name} is {excerpt(now)}, and was {excerpt(then)}" for name, then, now in pairs if then != now]
    return f"Played again, it ends differently: {'; '.join(changes)}." if changes else None
