"""What a batch has left on disk, as the rest of the app sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, StrictInt

from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.protocol import StepReply

_Metric = Annotated[int | float, Field(ge=-limits.METRIC_SIZE, le=limits.METRIC_SIZE)]


class Episode(NamedTuple):
    """One row of results.jsonl."""

    number: Annotated[StrictInt, Field(ge=0, alias="index")]
    strategy: str
    seed: str
    status: Literal["completed", "truncated", "failed"]
    steps: StrictInt
    outcome: str | None
    metrics: Mapping[str, _Metric]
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


class Trace(NamedTuple):
    steps: tuple[StepReply, ...]
    """The start, and then one for each action."""
    status: str
    reason: str | None
    capped: bool
    """The game went on after the last step here."""
    differs: str | None
    """How a game that was recorded later, from its seed, ended otherwise than its row says."""
