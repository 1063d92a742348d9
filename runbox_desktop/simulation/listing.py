"""Batches and their episodes as the tree, the bay and the verdicts take them."""

import hashlib
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.comparison import Change
from runbox_desktop.core.detail import ChangeRow, Changes, Detail, Fact
from runbox_desktop.core.display import NONE, SLOT_NAMES, amount, count_of, full_time, scalar
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.events import Event
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.run import Run
from runbox_desktop.simulation import batches
from runbox_desktop.simulation.figures import Difference, differences, figures_of, shown
from runbox_desktop.simulation.places import SIMULATIONS, batch_key
from runbox_desktop.simulation.records import Batch, Episode, Trace
from runbox_desktop.simulation.results import is_unfinished

_STEPS_A_SECOND = Fraction(5)
_MOST_REASONS = 8


class BatchDetail(Detail):
    unit = "step"

    def __init__(self, batch: Batch) -> None:
        self.batch, self.figures = batch, figures_of(batch)
        self.counts = Counter(each.status for each in batch.episodes if not is_unfinished(each))

    def as_run(self) -> Run:
        batch = self.batch
        return Run.standing_for(
            self,
            (SIMULATIONS, "batches", batch.folder.name),
            label=batch.label,
            digest=batch.digest,
            folder=str(batch.folder),
            run_at=batch.started_at,
            tuning={"seed": batch.seed, "games": batch.runs, "max steps": batch.max_steps},
        )

    @property
    def arena(self) -> tuple[str, str]:
        return SIMULATIONS, "batches"

    @property
    def status(self) -> str:
        return "" if self.batch.state == "finished" else self.batch.state

    @property
    def alarming(self) -> bool:
        return self.batch.state == "interrupted"

    @property
    def figure(self) -> str:
        return f"{self.counts['completed']:,} / {self.batch.runs:,}"

    @property
    def tally(self) -> str:
        completed, failed, truncated = (self.counts[status] for status in ("completed", "failed", "truncated"))
        unplayed = f", {left:,} not played" if (left := self.batch.runs - self.counts.total()) else ""
        return f"{completed:,} of {self.batch.runs:,} completed, {failed:,} failed, {truncated:,} truncated{unplayed}"

    @property
    def why_unjudgeable(self) -> str | None:
        return None if self.batch.state == "finished" else "is not finished, so it can't be judged yet."

    def facts(self) -> Mapping[str, Sequence[Fact]]:
        batch = self.batch
        reasons = Counter(
            (each.status, (each.reason or "").partition("\n")[0])
            for each in batch.episodes
            if each.status != "completed"
        )
        return {
            "Batch": [
                Fact("Games", self.tally, "warn" if reasons else "text"),
                Fact("Started", full_time(batch.started_at)),
                Fact("Seed", scalar(batch.seed)),
                Fact("Steps", f"at most {batch.max_steps:,}"),
                Fact("Strategies", ", ".join(batch.strategies)),
            ],
            "Adapter": [Fact("Command", shlex.join(batch.command)), Fact("In", batch.cwd)],
            "Not completed": [
                Fact(f"{count:,} {status}", reason, "warn")
                for (status, reason), count in reasons.most_common(_MOST_REASONS)
            ],
        }

    def changes(self, b: "BatchDetail") -> Changes:
        found = differences_between(self, b)
        sections: dict[str, list[ChangeRow]] = {}
        for each in found:
            delta = "noise" if each.estimate.within_noise else shown(each.estimate.value, each.is_share, signed=True)
            sections.setdefault(each.strategy, []).append(
                (each.name, shown(each.a, each.is_share), shown(each.b, each.is_share), delta)
            )
        remarks = [
            f"{side}: {each.tally}."
            for side, each in zip(SLOT_NAMES, (self, b), strict=True)
            if each.counts["completed"] < each.batch.runs
        ]
        ours, theirs = (
            {*each.batch.strategies, *(figure.name for figure in each.figures if figure.values)} for each in (self, b)
        )
        if lone := sorted(ours ^ theirs):
            remarks.append(f"Not in both, and not compared: {', '.join(lone)}.")
        if any(each.pairs is None for each in found):
            remarks.append("The seeds differ, so not all games are paired, and the noise is larger.")
        clear = sum(not each.estimate.within_noise for each in found)
        return Changes((f"{clear} of {len(found)}", "beyond the noise"), sections, remarks)


@lru_cache(2)
def differences_between(a: BatchDetail, b: BatchDetail) -> list[Difference]:
    return differences(a.batch, b.batch)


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
        changes = [Change("steps", *(max(len(steps) - 1, 0) for steps in traces))]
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
        divergence = next((at for at, (one, other) in enumerate(zip_longest(*traces)) if one != other), None)
        return Changes(None, {"": rows}, remarks, divergence)


class Listing:
    """A project's batches. It reads only those that have changed, and never runs anything."""

    def __init__(self, project_folder: Path, breathe: Callable[[], None] = lambda: None) -> None:
        self.catalog = Catalog()
        self._folder, self._breathe = project_folder, breathe
        self._stamps: dict[str, object] = {}

    def refresh(self) -> bool:
        folders = {batch_key(each.name): each for each in batches.batch_folders(self._folder)}
        changes: dict[str, Run | Problem | None] = dict.fromkeys(self._stamps.keys() - folders.keys())
        before, self._stamps = self._stamps, {key: batches.stamp(folder) for key, folder in folders.items()}
        for key, folder in folders.items():
            self._breathe()
            if key not in before or before[key] != self._stamps[key]:
                try:
                    changes[key] = BatchDetail(batches.read_batch(folder)).as_run()
                except Refusal as refusal:
                    changes[key] = Problem(key, str(folder), "batch-unreadable", str(refusal), "")
        if changes:
            self.catalog = self.catalog.changed(changes)
        return bool(changes)
