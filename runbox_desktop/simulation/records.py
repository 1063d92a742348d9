"""What a batch has left on disk, as the rest of the app sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple


class Episode(NamedTuple):
    """One row of results.jsonl."""

    number: int
    """The row's `index`."""
    strategy: str
    seed: str
    status: Literal["completed", "truncated", "failed"]
    steps: int
    outcome: str | None
    metrics: Mapping[str, float]
    reason: str | None


@dataclass(frozen=True, slots=True)
class Batch:
    folder: Path
    label: str
    started_at: datetime
    state: Literal["running", "interrupted", "finished"]
    """Interrupted is cancelled, killed or stopped by a limit, and can be resumed."""
    seed: Any
    runs: int
    max_steps: int
    strategies: tuple[str, ...]
    command: tuple[str, ...]
    cwd: str
    episodes: tuple[Episode, ...]
    """By number. A game that has no row yet is left out."""
    digest: str
    """A hash of the rows, whatever their order in the file."""


class Step(NamedTuple):
    action: str | None
    """None for the observation that the game starts with."""
    state_hash: str
    done: bool
    outcome: str | None
    metrics: Mapping[str, float]


class Trace(NamedTuple):
    steps: tuple[Step, ...]
    """The start, and then one for each action."""
    status: str
    reason: str | None
    capped: bool
    """The game went on after the last step here."""
    differs: str | None
    """How a game that was recorded later, from its seed, ended otherwise than its row says."""
