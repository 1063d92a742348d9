"""One game of a batch as the bay takes it."""

import hashlib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from runbox_desktop.core.comparison import Change
from runbox_desktop.core.detail import Changes, Detail, Fact
from runbox_desktop.core.display import NONE, SLOT_NAMES, amount, count_of, scalar
from runbox_desktop.core.divergence import Divergence
from runbox_desktop.core.events import Event
from runbox_desktop.core.run import Run
from runbox_desktop.simulation.places import SIMULATIONS
from runbox_desktop.simulation.records import Batch, Episode, Trace

_STEPS_A_SECOND = Fraction(5)


class EpisodeDetail(Detail):
    unit = "step"
    listed = False

    def __init__(self, batch: Batch, episode: Episode, trace: Trace) -> None:
        self.batch, self.episode, self.trace = batch, episode, trace

    def as_run(self) -> Run:
        batch, episode, steps = self.batch, self.episode, self.trace.steps
        return Run.standing_for(
            self,
            (SIMULATIONS, batch.folder.name, str(episode.number)),
            label=f"{episode.strategy} {episode.number} · {batch.label}",
            digest=hashlib.sha256(repr(steps).encode()).hexdigest(),
            folder=str(batch.folder),
            run_at=batch.started_at,
            frames=max(len(steps) - 1, 0),
            events=tuple(Event(at, step.action or "", None, None, step.metrics) for at, step in enumerate(steps) if at),
            tuning={"strategy": episode.strategy, "seed": episode.seed},
            tick_rate=_STEPS_A_SECOND,
        )

    @property
    def arena(self) -> tuple[str, str]:
        return SIMULATIONS, "games"

    @property
    def status(self) -> str:
        return (
            "ends differently" if self.trace.differs else "" if self.trace.status == "completed" else self.trace.status
        )

    @property
    def alarming(self) -> bool:
        return bool(self.status)

    @property
    def figure(self) -> str:
        return count_of(self.episode.steps, "step")

    @property
    def why_unjudgeable(self) -> str | None:
        return "is one game. A verdict is for whole batches."

    @property
    def _remarks(self) -> list[str]:
        trace = self.trace
        return list(filter(None, (trace.differs, trace.reason, "Its trace is cut at the size limit." * trace.capped)))

    def facts(self) -> Mapping[str, Sequence[Fact]]:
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

    def changes(self, b: "EpisodeDetail") -> Changes:
        traces = (self.trace.steps, b.trace.steps)
        ends = [steps[-1].metrics if steps else {} for steps in traces]
        changes = [Change("steps", max(len(traces[0]) - 1, 0), max(len(traces[1]) - 1, 0))]
        changes += [Change(name, ends[0].get(name), ends[1].get(name)) for name in {**ends[0], **ends[1]}]
        outcomes = [(steps[-1].outcome if steps else None) or NONE for steps in traces]
        rows = [
            ("outcome", outcomes[0], outcomes[1], NONE),
            *((each.name, amount(each.a), amount(each.b), amount(each.delta, signed=True)) for each in changes),
        ]
        remarks = [
            f"{side}: {remark[:300]}"
            for side, each in zip(SLOT_NAMES, (self, b), strict=True)
            for remark in each._remarks
        ]
        step = next((at for at, (one, other) in enumerate(zip_longest(*traces)) if one != other), None)
        return Changes(None, {"": rows}, remarks, None if step is None else Divergence(step, "step"))
