"""A batch as the tree, the bay and the verdicts take it."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import full_time, scalar
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, Fact, Facts, tuning_rows
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.sources.simulation.figures import Difference, Figure, differences, figures_of, shown
from runbox_desktop.sources.simulation.places import SIMULATIONS, batch_key
from runbox_desktop.sources.simulation.records import Batch
from runbox_desktop.sources.simulation.results import is_unfinished
from runbox_desktop.sources.simulation.traces import read_trace

_MOST_REASONS = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class BatchItem(Item):
    kind = "batch"
    unit = "step"

    batch: Batch
    counts: Counter[str]
    """Of the games that were played, by status."""

    @classmethod
    def of(cls, batch: Batch) -> "BatchItem":
        return cls(
            key=batch_key(batch.folder.name),
            label=batch.label,
            run_at=batch.started_at,
            digest=batch.digest,
            folder=str(batch.folder),
            tuning={"seed": batch.seed, "games": batch.runs, "max steps": batch.max_steps},
            batch=batch,
            counts=Counter(each.status for each in batch.episodes if not is_unfinished(each)),
        )

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.batch)

    def children(self) -> Iterator[EpisodeItem]:
        return (EpisodeItem.of(self.batch, each, None) for each in self.batch.episodes)

    def child(self, key: str) -> EpisodeItem | None:
        place, _, number = key.rpartition("/")
        if place != f"{SIMULATIONS}/{self.name}":
            return None
        for episode in self.batch.episodes:
            if str(episode.number) == number:
                return EpisodeItem.of(self.batch, episode, read_trace(self.batch.folder, episode.number))
        return None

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
        left = self.batch.runs - self.counts.total()
        unplayed = f", {left:,} not played" if left else ""
        return f"{completed:,} of {self.batch.runs:,} completed, {failed:,} failed, {truncated:,} truncated{unplayed}"

    @property
    def why_unjudgeable(self) -> str | None:
        return None if self.batch.state == "finished" else f"“{self.label}” is not finished, so it can't be judged yet."

    def facts(self) -> Facts:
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

    def changes(self, b: "BatchItem", comparison: Comparison) -> Changes:
        found = differences_between(self, b)
        sections: dict[str, list[ChangeRow]] = {}
        for each in found:
            noise = each.estimate.within_noise
            delta = "noise" if noise else shown(each.estimate.value, each.is_share, signed=True)
            sections.setdefault(each.strategy, []).append(
                ChangeRow(each.name, shown(each.a, each.is_share), shown(each.b, each.is_share), delta, not noise)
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
        clear = len([each for each in found if not each.estimate.within_noise])
        return Changes(
            (f"{clear} of {len(found)}", "beyond the noise"), sections | {"Set-up": tuning_rows(comparison)}, remarks
        )


@lru_cache(2)
def differences_between(a: BatchItem, b: BatchItem) -> list[Difference]:
    return differences(a.batch, b.batch)
