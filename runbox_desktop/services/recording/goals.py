"""Holding a recorded run to its scenario's goal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import number
from runbox_desktop.core.tracks.goal import Goal, GoalOutcome
from runbox_desktop.games.harness import Harness

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Tracks


def outcome_of(
    goal: Goal, run: Run, tracks: "Tracks | None", harness: Harness, more_events: Sequence[Event] = ()
) -> GoalOutcome:
    """`more_events` are not in the run's result.json yet. It refuses a goal that can't be checked."""
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.core.tracks.goal_judging import judge_goal
    from runbox_desktop.core.tracks.tracks import NO_TRACKS

    try:
        return judge_goal(
            goal,
            tracks or NO_TRACKS,
            [*run.events, *more_events],
            frames=run.frames,
            known_events=[*harness.game.events, *run.counts],
            knows_all_events=harness.can_step,
            counted=[name for name, count in run.counts.items() if number(count)],
        )
    except Refusal as refusal:
        raise Refusal(f"{refusal} The goal is in {harness.tape_path(run.group[1])}.") from refusal
