"""What a batch shows, and how two differ. Outcomes and metrics are those of completed games."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from statistics import fmean
from typing import NamedTuple

from runbox_desktop.core import intervals
from runbox_desktop.core.intervals import Estimate
from runbox_desktop.core.text import NONE
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.sources.simulation.records import Batch, Episode
from runbox_desktop.sources.simulation.results import is_unfinished

UNFINISHED = "not completed"
_BINS = 30
_MOST_OUTCOMES, _MOST_METRICS = 128, 32


def outcome_of(episode: Episode) -> str:
    return episode.outcome or "unspecified"


def shown(value: float, is_share: bool, *, signed: bool = False) -> str:
    if not math.isfinite(value):
        return NONE
    if is_share:
        # All but one in 10,000 is not 100 %.
        return f"{amount(value * 100, signed=signed, decimals=2 if 0.999 < abs(value) < 1 else 1)} %"
    decimals = 2 if not 1e-9 < abs(value) < 1 else 2 - math.floor(math.log10(abs(value)))
    return amount(float(value), signed=signed, decimals=decimals)


def interval_text(estimate: Estimate, is_share: bool, *, signed: bool = False) -> str:
    if not math.isfinite(estimate.low):
        return "too few games"
    low, high = (shown(end, is_share, signed=signed) for end in (estimate.low, estimate.high))
    return f"{low.removesuffix(' %')} to {high}"


def bin_edges(values: Sequence[float]) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    if all(float(value).is_integer() for value in values):
        # Bins that held one whole number and two in turn would make a comb of a flat stretch.
        width = math.ceil((high - low + 1) / _BINS)
        return [low - 0.5 + at * width for at in range(math.ceil((high - low + 1) / width) + 1)]
    # Values that are all alike, or differ only by a float's rounding, have no range to cut into bins.
    are_alike = high - low <= abs(high) * 1e-9
    margin = max(abs(high) * 1e-3, 0.5) if are_alike else 0.0
    return [*(low - margin + at * (high - low + 2 * margin) / _BINS for at in range(_BINS)), high + margin]


class Figure(NamedTuple):
    strategy: str
    name: str
    games: int
    estimate: Estimate
    values: Sequence[float] | None
    """A metric's, in order. None for the share of an outcome."""


class Difference(NamedTuple):
    strategy: str
    name: str
    is_share: bool
    a: float
    b: float
    estimate: Estimate
    pairs: int | None
    """How many games were paired by their seed, if they were."""

    @property
    def reading(self) -> str:
        if self.estimate.within_noise:
            return "within the noise"
        return "higher in B" if self.estimate.value > 0 else "lower in B"


def _by_strategy(batch: Batch) -> dict[str, list[Episode]]:
    groups: dict[str, list[Episode]] = defaultdict(list, {name: [] for name in batch.strategies})
    for episode in filterfalse(is_unfinished, batch.episodes):
        groups[episode.strategy].append(episode)
    return groups


def _completed(episodes: Sequence[Episode]) -> list[Episode]:
    return [each for each in episodes if each.status == "completed"]


def _outcomes(episodes: Sequence[Episode]) -> list[str]:
    return sorted(name for name, _ in Counter(map(outcome_of, episodes)).most_common(_MOST_OUTCOMES))


def _metrics(episodes: Sequence[Episode]) -> list[str]:
    return sorted({name for each in episodes for name in each.metrics})[:_MOST_METRICS]


def figures_of(batch: Batch) -> list[Figure]:
    figures = []
    outcomes = _outcomes(_completed(batch.episodes))
    for strategy, episodes in _by_strategy(batch).items():
        if done := _completed(episodes):
            counts = Counter(map(outcome_of, done))
            figures += [
                Figure(strategy, name, len(done), intervals.share(counts[name], len(done)), None) for name in outcomes
            ]
        for name in _metrics(done):
            values = sorted(each.metrics[name] for each in done if name in each.metrics)
            figures.append(Figure(strategy, name, len(values), intervals.mean(values), values))
    return figures


def _matched(a: Sequence[Episode], b: Sequence[Episode]) -> tuple[Sequence[Episode], Sequence[Episode], int | None]:
    """Only the games with a partner of the same seed, when most have one. Otherwise all, unpaired."""
    theirs = {each.seed: each for each in b}
    partnered = [each for each in a if each.seed in theirs]
    if len(partnered) < max(min(len(a), len(b)) / 2, 2):
        return a, b, None
    return partnered, [theirs[each.seed] for each in partnered], len(partnered)


def differences(a: Batch, b: Batch) -> list[Difference]:
    theirs = _by_strategy(b)
    return [
        each
        for name, ours in _by_strategy(a).items()
        if ours and theirs.get(name)
        for each in _of_strategy(name, ours, theirs[name])
    ]


def _of_strategy(strategy: str, all_a: Sequence[Episode], all_b: Sequence[Episode]) -> Iterator[Difference]:
    def of_shares(name: str, a: list[bool], b: list[bool], pairs: int | None) -> Difference:
        return Difference(
            strategy, name, True, fmean(a), fmean(b), intervals.share_difference(a, b, paired=bool(pairs)), pairs
        )

    done_a, done_b = _completed(all_a), _completed(all_b)
    if len(done_a) + len(done_b) < len(all_a) + len(all_b):
        a, b, pairs = _matched(all_a, all_b)
        yield of_shares(
            UNFINISHED, [each.status != "completed" for each in a], [each.status != "completed" for each in b], pairs
        )
    if not (done_a and done_b):
        return
    a, b, pairs = _matched(done_a, done_b)
    for name in _outcomes([*a, *b]):
        yield of_shares(name, [outcome_of(each) == name for each in a], [outcome_of(each) == name for each in b], pairs)
    for name in _metrics(done_a):
        a, b, pairs = _matched(*([each for each in side if name in each.metrics] for side in (done_a, done_b)))
        if a and b:
            one, other = ([each.metrics[name] for each in side] for side in (a, b))
            yield Difference(
                strategy,
                name,
                False,
                fmean(one),
                fmean(other),
                intervals.mean_difference(one, other, paired=bool(pairs)),
                pairs,
            )
