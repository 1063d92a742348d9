"""Moving a game's numbers until its previews give wanted measures, and keeping measures while other numbers move."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.core.tracks.named_measures import Measures, MeasureValue
from runbox_desktop.core.tuning.fit import Axis, Goal, Measured, Slopes, Values, fit, slopes_along, strongest
from runbox_desktop.games.config.parameter import Parameter, Tuning
from runbox_desktop.games.takes import Take, parameter_of
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.services.previews.previewer import CheckCancelled, Preview, Previewer

_DIGITS = 4
"""A fitted number moves in steps of about a ten-thousandth of its range."""
_MOST_AT_ONCE = 4
"""Of numbers that the person has not named. Each costs previews at every turn of the search."""


class Fitted(NamedTuple):
    preview: Preview
    moved: Tuning
    """The values of the numbers that were free to move."""
    missed: dict[str, float]
    """The wanted measures that it does not give."""

    @property
    def reached(self) -> bool:
        return not self.missed

    @property
    def shortfall(self) -> str:
        """Says what was not reached."""
        wanted = " and ".join(f"{name} {amount(value)}" for name, value in self.missed.items())
        text = f"No values of {some_of(list(self.moved))} in their ranges were found to give {wanted}."
        if self.preview.failure:
            return f"{text} {self.preview.failure}"
        nearest = " and ".join(amount(self.preview.values.get(name)) for name in self.missed)
        return f"{text} The nearest is {nearest}."


class Lock(NamedTuple):
    """Measures that are kept at these values, by moving these numbers."""

    measures: Mapping[str, float]
    by: tuple[str, ...]

    def is_held_by(self, measures: Measures) -> bool:
        goals = _goals(self.measures, measures)
        return all(name in measures and goal.is_met_by(measures[name].value) for name, goal in goals.items())


def _goals(wanted: Mapping[str, float], measures: Measures) -> dict[str, Goal]:
    in_ticks = [name for name, each in measures.items() if each.rule and each.rule.taken == "ticks"]
    return {name: Goal.near(value, in_ticks=name in in_ticks) for name, value in wanted.items()}


def _axis_of(name: str, parameter: Parameter, value: float) -> Axis:
    """The range is widened to a value outside it. A slider's step is not used, as it is too coarse."""
    if parameter.range is None:
        raise Refusal(f"Only a number with a range can be fitted. Give {name} a min and a max in runbox.toml.")
    low, high = parameter.range
    decimals = 0 if parameter.is_whole else max(_DIGITS - math.ceil(math.log10(high - low)), 0)
    return Axis(min(low, value), max(high, value), decimals)


class _Trials:
    """The previews of one take with some of its numbers changed. None is played twice."""

    def __init__(self, previewer: Previewer, take: Take, check_cancelled: CheckCancelled) -> None:
        self._previewer, self._take, self._check_cancelled = previewer, take, check_cancelled
        self._parameters = previewer.harness.game.tuning
        self.first = previewer.play(take, check_cancelled)
        self._played = {frozenset[tuple[str, object]](): self.first}

    def axis(self, name: str) -> Axis:
        parameter = parameter_of(self._previewer.harness.game, name)
        return _axis_of(name, parameter, float(self.first.tuning[name]) if parameter.is_number else 0)

    def start(self, names: Collection[str]) -> Values:
        return {name: float(self.first.tuning[name]) for name in names}

    def tuning(self, values: Values) -> Tuning:
        return {name: self._parameters[name].value_of(name, value) for name, value in values.items()}

    def preview(self, values: Values) -> Preview:
        changes = {name: value for name, value in self.tuning(values).items() if value != self.first.tuning[name]}
        key = frozenset(changes.items())
        if key not in self._played:
            take = self._take._replace(tuning=self._take.tuning | changes)
            self._played[key] = self._previewer.play(take, self._check_cancelled)
        return self._played[key]

    def measure(self, values: Values) -> Measured:
        return self.preview(values).values


class Fitter:
    """For one scenario. It remembers how the measures change with each number, so that later fits take few previews."""

    def __init__(self, previewer: Previewer) -> None:
        self.previewer = previewer
        self._slopes: Slopes = {}
        self._tried_both_ways: set[str] = set()

    def fit(
        self,
        take: Take,
        wanted: Mapping[str, float],
        over: Sequence[str],
        check_cancelled: CheckCancelled,
        *,
        fewest: bool = False,
        thorough: bool = True,
    ) -> Fitted:
        """With `fewest`, only those of `over` move that do most to the measures, if that is enough.

        A `thorough` fit looks over the whole of the ranges before it gives up.
        """
        if not over:
            raise Refusal(f"No other number is free to move for {some_of(list(wanted))}.")
        trials = _Trials(self.previewer, take, check_cancelled)
        measures = self._measures_like(trials.first, wanted)
        goals = _goals(wanted, measures)
        if not fewest:
            return self._fit(trials, goals, over, thorough=thorough)
        if few := self._strongest(trials, over, goals, both_ways=False):
            fitted = self._fit(trials, goals, few, thorough=False)
            if fitted.reached:
                return fitted
        few = self._strongest(trials, over, goals, both_ways=True)
        fitted = self._fit(trials, goals, few or over[:_MOST_AT_ONCE], thorough=False)
        if fitted.reached or not thorough:
            return fitted
        matter = [name for name in over if strongest({name: self._slopes[name]}, goals)]
        more = list(dict.fromkeys([*few, *matter, *over]))[: max(_MOST_AT_ONCE, len(few))]
        return self._fit(trials, goals, more, thorough=True)

    def _fit(self, trials: _Trials, goals: Mapping[str, Goal], over: Sequence[str], *, thorough: bool) -> Fitted:
        axes = {name: trials.axis(name) for name in over}
        slopes = self._slopes if all(name in self._slopes for name in over) else None
        values = fit(axes, trials.start(over), goals, trials.measure, slopes, thorough=thorough)
        preview = trials.preview(values)
        missed = {name: goal.value for name, goal in goals.items() if not goal.is_met_by(preview.values.get(name))}
        return Fitted(preview, trials.tuning(values), missed)

    def lock(
        self,
        take: Take,
        names: Sequence[str],
        varied: Collection[str],
        by: Sequence[str],
        check_cancelled: CheckCancelled,
    ) -> Lock:
        """Locks measures at this take's values while others are `varied`. Without `by`, it chooses the numbers."""
        if both := [name for name in by if name in varied]:
            raise Refusal(f"{both[0]} can't both be varied and keep a measure. Name another number.")
        trials = _Trials(self.previewer, take, check_cancelled)
        if trials.first.failure:
            raise Refusal(f"No measure can be kept, as the start fails. {trials.first.failure}")
        measures = self._measures_like(trials.first, names)
        kept: dict[str, float] = {}
        for name in names:
            value = measures[name].value
            if value is None:
                raise Refusal(f"{name} can't be kept, as it has no value at the start: {measures[name].reason}.")
            kept[name] = value
        for name in by:
            trials.axis(name)
        free = [name for name, each in self.previewer.harness.game.tuning.items() if each.range and name not in varied]
        by = by or self._strongest(trials, free, _goals(kept, measures), both_ways=True)
        if not by:
            raise Refusal(f"No other number with a range changes {some_of(list(names))}. Vary fewer numbers.")
        return Lock(kept, tuple(dict.fromkeys(by)))

    def keep(self, take: Take, lock: Lock, check_cancelled: CheckCancelled) -> Fitted:
        return self.fit(take, lock.measures, lock.by, check_cancelled, thorough=False)

    def _strongest(
        self, trials: _Trials, names: Sequence[str], goals: Mapping[str, Goal], *, both_ways: bool
    ) -> list[str]:
        for name in names:
            is_known = self._slopes.get(name, {}).keys() >= goals.keys()
            if is_known and (name in self._tried_both_ways or not both_ways):
                continue
            axis, start = trials.axis(name), trials.start([name])
            self._slopes[name] = slopes_along(name, axis, start, trials.measure, both_ways=both_ways)
            if both_ways:
                self._tried_both_ways.add(name)
        return strongest({name: self._slopes[name] for name in names}, goals)

    def _measures_like(self, preview: Preview, names: Collection[str]) -> Measures:
        """The preview's measures, among which these names must be. One that failed has only runbox.toml's rules."""
        if preview.data is None:
            rules = self.previewer.file.measures.get(self.previewer.harness.name, {})
            if not rules.keys() >= set(names):
                raise Refusal(f"The values to start from fail. {preview.failure}")
            return {name: MeasureValue(None, None, rule=rule) for name, rule in rules.items()}
        for name in names:
            if name not in preview.measures:
                known = f"It has {some_of(list(preview.measures))}." if preview.measures else "Name one in runbox.toml."
                raise Refusal(f"The game has no measure {excerpt(name)}. {known}")
        return preview.measures
