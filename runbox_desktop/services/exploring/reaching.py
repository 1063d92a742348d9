"""Searching for any input that meets a scenario's goal."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.services.exploring.starting import CheckCancelled, get_ready, preview_of
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.timing.timings import has_missed, tape_with_goal
from runbox_desktop.sources.playtest.config import SearchWishes
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.goal_aim import GoalAim
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame
from runbox_desktop.sources.playtest.exploring.proving import shrunk
from runbox_desktop.sources.playtest.exploring.reloading import reloader_for
from runbox_desktop.sources.playtest.exploring.search import PlaceSearch
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import write_text

_REACHED = Path(".runbox", "reached")
_PERSONAS = {"explorer": "explore", "completionist": "complete"}
_SHARE_FOR_SHRINKING = 0.25


class ReachOutcome(NamedTuple):
    tape: Tape | None
    """It met the goal in a run of its own. None if no way was found."""
    path: Path | None
    searched_ticks: int
    places: int
    remarks: list[str]


class ReachOrder(NamedTuple):
    take: Take
    wishes: SearchWishes = SearchWishes()
    budget: SearchBudget = SearchBudget()
    seed: int | str = 1


def reach(
    project: Project,
    harness: Harness,
    order: ReachOrder,
    check_cancelled: CheckCancelled,
    progress: Callable[[float], None] = lambda _: None,
) -> ReachOutcome:
    take = order.take
    own = tape_with_goal(harness, take)
    if own is None or own.goal is None:
        raise Refusal(
            f"{take.scenario} has no goal to reach. "
            f'Add one to {harness.tape_path(take.scenario)}, such as [goal] with end = ["hero.x > 700"].'
        )
    if not (own.goal.end or own.goal.happens):
        raise Refusal(
            f"The goal of {take.scenario} only says what must never happen, which any short tape meets. "
            f"Add an “end” or a “happens” to it in {harness.tape_path(take.scenario)}."
        )

    def meets_goal(tape: Tape) -> bool:
        preview = preview_of(project, harness, take._replace(tape=tape._replace(goal=own.goal)), check_cancelled)
        return preview.data is not None and not has_missed(preview)

    # This also refuses a goal that can't be checked.
    ready = get_ready(project, harness, [take], order.wishes, check_cancelled)
    remarks = list(ready.bearings.warnings.values())
    if meets_goal(own):
        return ReachOutcome(own, _store(project, harness, take, own), 0, 0, remarks)
    aim = GoalAim(own.goal, harness.game, ready.bearings.grid)
    with reloader_for(ready, order.budget) as reloader:
        search = PlaceSearch(ready.game, ready.bearings, ready.tapes, _PERSONAS, order.seed, aim=aim, reloader=reloader)
        found = _search(search, ready, order.budget, meets_goal, progress)
    ticks, places = search.state.ticks, search.state.archive.place_count
    if found is None:
        return ReachOutcome(None, None, ticks, places, remarks)
    short = _shortened(ready, aim, take.scenario, found, order.budget)
    tape = (short if meets_goal(short) else found)._replace(goal=own.goal)
    return ReachOutcome(tape, _store(project, harness, take, tape), ticks, places, remarks)


def _search(
    search: PlaceSearch,
    ready: ReadyGame,
    budget: SearchBudget,
    meets_goal: Callable[[Tape], bool],
    progress: Callable[[float], None],
) -> Tape | None:
    began = time.monotonic()
    with ready.pool() as pool:
        while (share := budget.share_spent(time.monotonic() - began, search.state.ticks)) < 1:
            progress(share)
            reports = search.play_round(pool, began + budget.most_seconds)
            tapes = [cut_at(each.tape, each.reached_after) for each in reports if each.reached_after]
            for tape in sorted(tapes, key=lambda each: each.ticks):
                if meets_goal(tape):
                    return tape
    return None


def _shortened(ready: ReadyGame, aim: GoalAim, scenario: str, tape: Tape, budget: SearchBudget) -> Tape:
    def is_wanted(played: PlayedTape) -> bool:
        return aim.judge(played).reached_after is not None

    # With fewer presses, it may get there a little later.
    longer = tape._replace(ticks=tape.ticks + ready.game.rate)
    budget = budget.for_shrinking(budget.most_seconds * _SHARE_FOR_SHRINKING, _SHARE_FOR_SHRINKING)
    short = shrunk(ready.game, ready.bearings.grid, scenario, longer, is_wanted, budget).tape
    ticks = aim.judge(ready.game.play(scenario, short, short.first_tick)).reached_after
    return cut_at(short, ticks) if ticks else tape


def _store(project: Project, harness: Harness, take: Take, tape: Tape) -> Path:
    """It is named by what it plays, so no earlier answer is lost."""
    path = (
        project.folder / _REACHED / harness.name / f"{take.scenario}-{tape.mark.rpartition(' ')[2]}-{tape.ticks}.toml"
    )
    with writing_in(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, tape.as_toml)
    return path.absolute()
