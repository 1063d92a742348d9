"""Guided tuning: which pair to judge next, and where the person's taste seems to lie. Verdicts are its state."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.catalog import Catalog, age
from runbox_desktop.core.runs.extras import Commit, moves_in, tape_in, was_retiming_tried
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import is_about, number
from runbox_desktop.core.tracks.goal import missed_goal
from runbox_desktop.core.tuning.taste import Floats, Preference, Taste, UnitPoint, next_pair
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Tuned
from runbox_desktop.games.config.parameter import Parameter, Tuning, Value
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Start, Take, parameter_of
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.previews.fitting import Fitter, Lock

MOST_PARAMETERS = 4
MOST_FAILURES = 8
"""In a row, before the tuner gives up."""
NOT_KEPT = "The locked measures can't be kept with these values."
_MOST_CHOICES = 200
_MOST_PLACES = 30
_MOST_STEPS = 1e15


class Subject(NamedTuple):
    """What is being tuned."""

    harness: Harness
    scenario: str
    over: tuple[str, ...]
    start: Start
    source: Commit | None
    lock: Lock | None = None
    """The measures that every run of the tuning keeps."""
    measurer: Measurer | None = None
    """It tells which runs keep them."""
    retimes: bool = False
    """Whether a take that misses its goal is retimed before it is recorded."""

    def could_be_retimed(self, run: Run) -> bool:
        """Such a run missed its goal as taped, which says nothing against its values."""
        return self.retimes and missed_goal(run.checks) is not None and not was_retiming_tried(run.unknown)

    def is_kept_by(self, run: Run) -> bool:
        if self.lock is None:
            return True
        assert self.measurer
        return self.lock.is_held_by(self.measurer.of(run))

    def check(self) -> None:
        self.harness.check_scenario(self.scenario)
        if not 0 < len(set(self.over)) == len(self.over) <= MOST_PARAMETERS:
            raise Refusal(f"The tuner takes 1 to {MOST_PARAMETERS} parameters, each once.")
        for name in self.over:
            _check_range(name, parameter_of(self.harness.game, name))


def _check_range(name: str, parameter: Parameter) -> None:
    if parameter.min is None or parameter.max is None or parameter.choices:
        raise Refusal(f"The tuner takes numbers with a range. Give {name} a min and a max in runbox.toml.")
    if parameter.range is None:
        raise Refusal(
            f"The range of {name} is too wide or too narrow to search. "
            "In runbox.toml, give it a min and a max around the values that are worth trying."
        )
    low, high = parameter.range
    if (high - low) / _MOST_STEPS > parameter.interval:
        raise Refusal(f"The step of {name} is too small for its range. In runbox.toml, raise it or remove it.")


class Leaning(NamedTuple):
    """Where the best value of one parameter may lie, with the others as suggested."""

    name: str
    values: list[Value]
    chances: list[float]
    likely: tuple[Value, Value]
    """By the model, the best value lies between these two with a chance of four in five."""
    tried: list[Value]


class Tuner:
    def __init__(self, subject: Subject, catalog: Catalog, verdicts: Verdicts, crashed: Sequence[Tuning] = ()) -> None:
        """`crashed` are the tunings that gave no run at all."""
        self.subject = subject
        self._parameters = {name: subject.harness.game.tuning[name] for name in subject.over}
        self._moving = (*subject.over, *(subject.lock.by if subject.lock else ()))
        self._fixed = {name: value for name, value in subject.start.tuning.items() if name not in self._moving}
        group = subject.harness.name, subject.scenario
        related = [
            run for run in catalog.scenarios.get(group, ()) if isinstance(run, Run) and self._belongs(run.tuning)
        ]
        related = [run for run in related if not subject.could_be_retimed(run)]
        self._keeping = [run for run in related if subject.is_kept_by(run)]
        self.choices: list[ChoiceVerdict] = []
        self._fresh: datetime | None = None
        for each in verdicts.tuned(group):
            if each.tuned and each.tuned.afresh:
                self.choices, self._fresh = [], each.at
            elif each.kind == "choice" and each.tuned and all(map(self._counts, each.tuned.tunings)):
                self.choices.append(each)
        self._made = list(map(self._preference, self.choices[-_MOST_CHOICES:]))
        runs = [run for run in self._keeping if is_about_seed(run, subject.start.seed)]
        self._tape = subject.harness.tape_mark(subject.scenario)
        self._any_run = {self._point(run.tuning): run for run in runs if run.passed}
        commit = subject.source and subject.source.commit
        self._runs = {self._point(run.tuning): run for run in runs if self.is_current(run)}
        self._failed = [point for point, run in self._runs.items() if not run.passed] + list(map(self._point, crashed))
        # A measure is fitted with the tape's own timing, and may be lost with another.
        retimed = [self._point(run.tuning) for run in related if moves_in(run.unknown) and self.is_current(run)]
        self._failed += [point for point in retimed if point not in self._runs and subject.lock]
        self.is_stale = any(each.tuned and each.tuned.commit != commit for each in self.choices)

    def pair(self, *, ahead: bool = False) -> tuple[Tuning, Tuning]:
        start = self._point(self.subject.start.tuning)
        holder, challenger = next_pair(self._made, start, self._failed, self._snap, ahead=ahead)
        if holder in self._failed and challenger:
            holder, challenger = next_pair((), self._substitute(start), self._failed, self._snap)
        if challenger is None or holder in self._failed:
            raise Refusal("No two values in the range give a run that passes. Widen the range, or fix the harness.")
        return self._tuning(holder), self._tuning(challenger)

    def challenger_after(self, a: Tuning, b: Tuning) -> Tuning | None:
        """What `pair` will ask for with `ahead`, whichever way the open pair is judged."""
        made = [*self._made, Preference(self._point(a), self._point(b), tie=True)]
        _, point = next_pair(made, self._point(self.subject.start.tuning), self._failed, self._snap, ahead=True)
        return self._tuning(point) if point else None

    def final_pair(self) -> tuple[Tuning, Tuning] | None:
        """The start and the suggestion, or the favourite if that fails or can't be trusted. None if they are one."""
        start, end, favourite = self.subject.start.tuning, self.suggested, self.favourite
        if end is None or self.has_failed(end) or self.is_mixed:
            end = self._tuning(self._point(favourite.tuning)) if favourite else start
        if self.has_failed(start) or self.has_failed(end):
            raise Refusal("One of the last two runs fails as the game is now. Start a new tuning from one that passes.")
        return None if self._point(end) == self._point(start) else (start, end)

    def is_current(self, run: Run) -> bool:
        """Whether the run is of the game as it is now, and was recorded since the tuning last began afresh."""
        return self._has_present_code_and_tape(run) and (self._fresh is None or run.run_at >= self._fresh)

    def _has_present_code_and_tape(self, run: Run) -> bool:
        """A run of other code, of another tape or of no tape would be judged for that, and not for its values."""
        if run.source and run.source.at:
            return False
        source = self.subject.source
        same_code = (run.source and run.source.commit) == (source and source.commit)
        return same_code and tape_in(run.unknown) == self._tape

    def check_recorded(self, asked: Sequence[Tuning], runs: Sequence[Run], remarks: Sequence[str]) -> None:
        """Refuse to go on if a run is not the one that was asked for, as recording it again would not help.

        The recording's `remarks` only explain a refusal. By themselves they stop nothing.
        """
        points = [self._point(each) for each in asked]
        for run in runs:
            if not self._belongs(run.tuning) or self._point(run.tuning) not in points:
                cause = " ".join(remarks) or "A run states other values than it was given. Have it read RUNBOX_TUNING."
            elif not is_about_seed(run, self.subject.start.seed):
                cause = "A run states another seed than it was given. Have the harness read RUNBOX_SEED."
            elif not self._has_present_code_and_tape(run):
                cause = "A run states another commit or tape than the tuning's. If one has just changed, resume."
            elif not (self.subject.is_kept_by(run) or moves_in(run.unknown)):
                cause = "A run does not keep the measure that its preview kept. See that the game plays the same twice."
            else:
                continue
            raise Refusal(f"The tuner can't go on. {cause}")

    def run_with(self, tuning: Tuning) -> Run | None:
        run = self._runs.get(self._point(tuning))
        return run if run and run.passed else None

    def has_failed(self, tuning: Tuning) -> bool:
        return self._point(tuning) in self._failed

    def take(self, tuning: Tuning) -> Take:
        # Every value is asked for, so that the run has the fixed ones even if an engine's files say otherwise.
        start = self.subject.start._replace(is_a_run=True)
        return start.take(self.subject.scenario, {name: tuning[name] for name in self.subject.over})

    def kept_takes(
        self, tunings: Sequence[Tuning], fitter: Fitter, check_cancelled: Callable[[], None]
    ) -> tuple[list[Take], list[Tuning]]:
        """The takes of these tunings that keep the locked measures, and the tunings at which they can't be kept."""
        assert self.subject.lock
        start = self.subject.start._replace(is_a_run=True)
        takes, lost = [], []
        for tuning in tunings:
            fitted = fitter.keep(self.take(tuning), self.subject.lock, check_cancelled)
            if fitted.reached:
                varied = {name: tuning[name] for name in self.subject.over}
                takes.append(start.take(self.subject.scenario, varied | fitted.moved))
            else:
                lost.append(tuning)
        return takes, lost

    @cached_property
    def _taste(self) -> Taste:
        losses = [Preference(self._made[-1].winner, each) for each in self._failed] if self._made else []
        return Taste([*self._made, *losses], len(self._parameters))

    @cached_property
    def is_mixed(self) -> bool:
        return Taste(self._made, len(self._parameters)).is_mixed

    @cached_property
    def suggested(self) -> Tuning | None:
        """An estimate. None until there is a choice."""
        return self._tuning(self._taste.suggestion(self._snap)) if self._made else None

    @property
    def favourite(self) -> Run | None:
        """The recorded run that the choices favour most."""
        runs = self._any_run | {point: run for point, run in self._runs.items() if run.passed}
        judged = [point for each in self._made for point in each[:2] if point in runs]
        return runs[self._taste.favourite(judged)] if judged else None

    @property
    def remarks(self) -> list[str]:
        stale = "The commit has changed since some of these choices were made, so they may not hold any more."
        mixed = "The answers are too mixed to suggest anything yet. The differences may be too small to feel."
        remarks = []
        if self.is_stale:
            remarks.append(stale)
        if self.is_mixed:
            remarks.append(mixed)
        return remarks

    def leanings(self) -> list[Leaning]:
        through = self._point(self.suggested or self.subject.start.tuning)
        found = []
        for axis, (name, parameter) in enumerate(self._parameters.items()):
            apart = self._steps[axis] * math.ceil(1 / self._steps[axis] / _MOST_PLACES)
            values = list(map(parameter.at, np.arange(0, 1 + 1e-9, apart).tolist()))
            chances = self._taste.chances(through, axis, np.array(list(map(parameter.share_of, values))))
            low, high = (values[at] for at in np.searchsorted(chances.cumsum(), (0.1, 0.9)))
            tried = {each[name] for choice in self.choices if choice.tuned for each in choice.tuned.tunings}
            found.append(Leaning(name, values, chances.tolist(), (low, high), sorted(map(float, tried))))
        return found

    def _substitute(self, start: UnitPoint) -> UnitPoint:
        """Stand in for a start that fails: the nearest run that passed, or else a point far from all that failed."""
        if passed := [point for point, run in self._runs.items() if run.passed]:
            return min(passed, key=lambda point: math.dist(point, start))
        points = self._snap(np.random.default_rng(0).random((200, len(start))))
        return max(map(tuple, points.tolist()), key=lambda each: min(math.dist(each, bad) for bad in self._failed))

    def _belongs(self, tuning: Mapping[str, Any]) -> bool:
        numbers = all(number(tuning.get(name)) is not None for name in self._parameters)
        return numbers and all(is_about(tuning.get(name), value) for name, value in self._fixed.items())

    def _counts(self, tuning: Mapping[str, Any]) -> bool:
        """Whether a choice about this tuning informs the tuner. Under a lock, a run must show that it was kept."""
        if self.subject.lock is None:
            return self._belongs(tuning)
        return self._belongs(tuning) and any(
            all(is_about(run.tuning.get(name), tuning.get(name)) for name in self._moving) for run in self._keeping
        )

    def _preference(self, choice: ChoiceVerdict) -> Preference:
        assert choice.tuned
        a, b = map(self._point, choice.tuned.tunings)
        return Preference(b, a) if choice.answer == "b" else Preference(a, b, choice.answer == "tie")

    def _point(self, tuning: Mapping[str, Any]) -> UnitPoint:
        # Rounded, as a value may have been through 32-bit floats.
        return tuple(round(each.share_of(number(tuning[name])), 5) for name, each in self._parameters.items())

    def _tuning(self, point: UnitPoint) -> Tuning:
        """A value that is known is kept as it is, though it lies between two steps or outside the range."""
        known = [self.subject.start.tuning, *(each for c in self.choices if c.tuned for each in c.tuned.tunings)]
        found = next((each for each in known if self._point(each) == point), None)
        values = {
            name: each.value_of(name, found[name]) if found else each.at(share)
            for (name, each), share in zip(self._parameters.items(), point, strict=True)
        }
        return self.subject.start.tuning | values

    @cached_property
    def _steps(self) -> Floats:
        """The size of each parameter's step, as a share of its range."""
        return np.array([each.interval / np.ptp(np.array(each.range, float)) for each in self._parameters.values()])

    def _snap(self, points: Floats) -> Floats:
        steps = self._steps
        return np.asarray((np.minimum((points.clip(0) / steps).round(), np.floor(1 / steps + 1e-9)) * steps).round(5))


def is_about_seed(run: Run, seed: Any) -> bool:
    return seed is None or is_about(run.seed, seed)


def tuned(runs: Sequence[Item], **fields: Any) -> Tuned:
    """What a verdict about these runs stores for the tuner. Its commit is that of the newest run."""
    newest = max(runs, key=age)
    source = newest.source if isinstance(newest, Run) else None
    return Tuned(tunings=tuple(dict(run.tuning) for run in runs), commit=source and source.commit, **fields)
