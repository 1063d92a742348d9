"""One game of a batch as the bay takes it."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest

from runbox_desktop.core.comparing.comparison import Change, Comparison
from runbox_desktop.core.comparing.divergence import Divergence
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import NONE, count_of, scalar
from runbox_desktop.games.adapter.protocol import StepReply
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, Fact, Facts, tuning_rows
from runbox_desktop.presentation.numbers import SLOT_NAMES, amount
from runbox_desktop.sources.simulation.places import SIMULATIONS, batch_key
from runbox_desktop.sources.simulation.records import Batch, Episode, Trace

_STEPS_A_SECOND = Fraction(5)


@dataclass(frozen=True, kw_only=True, eq=False)
class EpisodeItem(Item):
    kind = "episode"
    unit = "step"

    batch: Batch
    episode: Episode
    trace: Trace | None
    """None until the game has been recorded step by step."""

    @classmethod
    def of(cls, batch: Batch, episode: Episode, trace: Trace | None) -> "EpisodeItem":
        steps = trace.steps if trace else ()
        return cls(
            key=f"{SIMULATIONS}/{batch.folder.name}/{episode.number}",
            label=f"{episode.strategy} {episode.number} · {batch.label}",
            run_at=batch.started_at,
            digest=hashlib.sha256(repr(steps).encode()).hexdigest(),
            folder=str(batch.folder),
            parent=batch_key(batch.folder.name),
            tuning={"strategy": episode.strategy, "seed": episode.seed},
            frames=max(len(steps) - 1, 0),
            events=tuple(Event(at, step.action or "", None, None, step.metrics) for at, step in enumerate(steps) if at),
            tick_rate=_STEPS_A_SECOND,
            batch=batch,
            episode=episode,
            trace=trace,
        )

    @property
    def is_recorded(self) -> bool:
        return self.trace is not None

    @property
    def steps(self) -> tuple[StepReply, ...]:
        return self.trace.steps if self.trace else ()

    @property
    def comparison_group(self) -> tuple[str, str]:
        return SIMULATIONS, "games"

    @property
    def status(self) -> str:
        if self.trace and self.trace.differs:
            return "ends differently"
        status = (self.trace or self.episode).status
        return "" if status == "completed" else status

    @property
    def alarming(self) -> bool:
        return bool(self.status)

    @property
    def figure(self) -> str:
        return count_of(self.episode.steps, "step")

    @property
    def why_unjudgeable(self) -> str | None:
        return f"“{self.label}” is one game. A verdict is for whole batches."

    @property
    def _remarks(self) -> list[str]:
        if self.trace is None:
            remarks = [self.episode.reason, "It has not been recorded step by step."]
        else:
            remarks = [self.trace.differs, self.trace.reason]
            if self.trace.capped:
                remarks.append("Its trace is cut at the size limit.")
        return [remark for remark in remarks if remark]

    def facts(self) -> Facts:
        episode = self.episode
        own = [
            Fact("Status", episode.status),
            Fact("Outcome", episode.outcome or NONE),
            Fact("Steps", amount(episode.steps)),
            Fact("Seed", episode.seed),
        ]
        return {
            "Game, as the batch played it": own + [Fact("", remark, "warn") for remark in self._remarks],
            "Its metrics at the end": [Fact(name, scalar(value)) for name, value in episode.metrics.items()],
        }

    @property
    def _end(self) -> tuple[str, int, Mapping[str, float]]:
        """The outcome, the steps and the metrics: by the trace where there is one, as that is what the bay shows."""
        if self.trace is None:
            return self.episode.outcome or NONE, self.episode.steps, self.episode.metrics
        if not self.steps:
            return NONE, self.frames, {}
        last = self.steps[-1]
        return last.outcome or NONE, self.frames, last.metrics

    def changes(self, b: "EpisodeItem", comparison: Comparison) -> Changes:
        (outcome_a, steps_a, ours), (outcome_b, steps_b, theirs) = self._end, b._end
        rows = [
            ChangeRow("outcome", outcome_a, outcome_b, NONE, False),
            ChangeRow.of(Change("steps", steps_a, steps_b)),
            *(ChangeRow.of(Change(name, ours.get(name), theirs.get(name))) for name in {**ours, **theirs}),
        ]
        sides = zip(SLOT_NAMES, (self, b), strict=True)
        remarks = [f"{side}: {remark[:300]}" for side, each in sides for remark in each._remarks]
        return Changes(None, {"": rows, "Set-up": tuning_rows(comparison)}, remarks)

    def divergence_from(self, b: "EpisodeItem", ignored_fields: Collection[str]) -> Divergence | None:
        if self.trace is None or b.trace is None:
            return None
        for at, (one, other) in enumerate(zip_longest(self.steps, b.steps)):
            if one != other:
                return Divergence(at, "step")
        return None
