"""A batch as the tree, the bay and the verdicts take it."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from runbox_desktop.core.detail import ChangeRow, Changes, Detail, Fact
from runbox_desktop.core.display import SLOT_NAMES, full_time, scalar
from runbox_desktop.core.run import Run
from runbox_desktop.simulation.figures import Difference, differences, figures_of, shown
from runbox_desktop.simulation.places import SIMULATIONS
from runbox_desktop.simulation.records import Batch
from runbox_desktop.simulation.results import is_unfinished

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
