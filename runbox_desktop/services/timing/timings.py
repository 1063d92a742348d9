"""The searches of `core.presses`, played as previews."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.presses.leeway import Band, find_bands
from runbox_desktop.core.presses.presses import Timing
from runbox_desktop.core.presses.retiming import Attempt, Nearest, find_nearest
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.goal import missed_goal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.moved_tape import Retimed, presses_of, with_timing
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.previews.previewer import CheckCancelled, Preview, Previewer
from runbox_desktop.services.recording.goals import outcome_of

LEEWAY_BUDGET = 1200
_SPARE_TICKS = 2
"""Harnesses differ over whether a tick's row is written before its input or after."""
_CRASH = Attempt(misses=1_000_000, distance=float("inf"))


class Budget(NamedTuple):
    """Of a search for the nearest timing."""

    timings: int = 240
    thorough: bool = False


WINDOW_BUDGET = Budget(80)
"""A person is waiting, and a goal that can't be reached costs all of it."""


class Retiming(NamedTuple):
    take: Take
    """It plays the nearest timing that reaches the goal, or else the tape's own."""
    preview: Preview
    """Of that take."""
    nearest: Nearest | None
    """None if there was no search, as the tape's own timing reaches the goal or can't be played."""


def tape_with_goal(harness: Harness, take: Take) -> Tape | None:
    tape = harness.needed_tape(take)
    return tape if tape and tape.goal else None


def has_missed(preview: Preview) -> bool:
    """Whether it was played to its end, and missed its goal."""
    return bool(preview.data and isinstance(preview.data.run, Run) and missed_goal(preview.data.run.checks))


class Timings:
    """One take, with its presses moved in any way. It remembers what reached the goal, so a search can be resumed."""

    def __init__(self, harness: Harness, take: Take) -> None:
        tape = tape_with_goal(harness, take)
        if tape is None:
            raise Refusal(
                f"{take.scenario} has no goal, so no timing is better than another. "
                f'Add one to {harness.tape_path(take.scenario)}, such as [goal] with end = ["hero.x > 700"].'
            )
        self.tape, self.presses = tape, presses_of(tape)
        self.reached: dict[Timing, bool] = {}
        self._harness, self._take = harness, take

    def take_of(self, timing: Timing, *, is_nearest: bool = True) -> Take:
        taped = self._take.retimed.taped if self._take.retimed else self.tape
        earlier_moves = self._take.retimed.moves if self._take.retimed else ()
        retimed = Retimed(taped, earlier_moves + self.presses.moves_in(timing), is_nearest)
        return self._take._replace(tape=with_timing(self.tape, self.presses, timing), retimed=retimed)

    def play(self, previewer: Previewer, timing: Timing, check: CheckCancelled, *, ahead: bool = True) -> Preview:
        preview = previewer.play(self.take_of(timing), check, ahead=ahead)
        self.reached[timing] = preview.data is not None and not has_missed(preview)
        return preview

    def play_as_taped(self, previewer: Previewer, check: CheckCancelled, *, ahead: bool = True) -> Preview:
        """It refuses a take that can't be played at all, as then no timing of it says anything."""
        preview = self.play(previewer, self.presses.as_taped, check, ahead=ahead)
        if preview.failure:
            raise Refusal(f"{self._take.scenario} can't be played with these values. {preview.failure}")
        return preview

    def bands(
        self, previewer: Previewer, check: CheckCancelled, budget: int, jobs: int = 1, enough: int | None = None
    ) -> list[Band]:
        """The tape's own timing must have reached the goal. A timing at which the game fails counts as a miss."""
        with ThreadPoolExecutor(jobs, "leeway") as pool:

            def play(timing: Timing) -> None:
                # With every core at work, starting ahead would gain nothing.
                self.play(previewer, timing, check, ahead=jobs == 1)

            def reaches(timings: Sequence[Timing]) -> Iterable[bool]:
                list(pool.map(play, [each for each in timings if each not in self.reached]))
                return [self.reached[each] for each in timings]

            return find_bands(self.presses, reaches, budget, enough)

    def retime(
        self,
        previewer: Previewer,
        check: CheckCancelled,
        budget: Budget,
        *,
        ahead: bool = True,
        played: Callable[[], object] = lambda: None,
    ) -> Retiming:
        """`played` is called after each timing but the tape's own."""
        as_taped = self.presses.as_taped
        # Most takes reach their goal, and a process that is started ahead for them would be wasted.
        previews = {as_taped: self.play(previewer, as_taped, check, ahead=False)}
        if not has_missed(previews[as_taped]):
            return Retiming(self.take_of(as_taped), previews[as_taped], None)

        def play(timing: Timing) -> Attempt:
            if timing == as_taped:
                return self._attempt_in(previews[as_taped])
            preview = self.play(previewer, timing, check, ahead=ahead)
            played()
            if self.reached[timing]:
                previews[timing] = preview
            return self._attempt_in(preview)

        nearest = find_nearest(self.presses, play, budget.timings, thorough=budget.thorough)
        timing = nearest.timing or as_taped
        return Retiming(self.take_of(timing, is_nearest=nearest.is_sure), previews[timing], nearest)

    def _attempt_in(self, preview: Preview) -> Attempt:
        data = preview.data
        if data is None or not isinstance(data.run, Run):
            return _CRASH
        if not has_missed(preview):
            return Attempt(misses=0)
        assert self.tape.goal
        outcome = outcome_of(self.tape.goal, data.run, data.tracks, self._harness)
        lost_at = None if outcome.lost_at is None else outcome.lost_at + self.tape.first_tick + _SPARE_TICKS
        return Attempt(max(len(outcome.misses), 1), outcome.distance, lost_at)
