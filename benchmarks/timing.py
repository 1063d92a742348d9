"""Leeway and retiming: `python -m benchmarks.timing [PROJECT [GAME [SCENARIO]]]`.

The project is copied first, and is the sample by default. Its scenario needs a goal that the tape reaches.
"""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.godot import seconds_of
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.previews import bare_run
from benchmarks.tuner import SHAPES, taste_of
from runbox_desktop.core.presses.presses import Presses, Timing, cost_of, shifted
from runbox_desktop.core.presses.retiming import USUAL_TIMINGS, Attempt, find_nearest
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tuning.taste import Floats, Preference, Taste, UnitPoint, next_pair
from runbox_desktop.demo import platformer
from runbox_desktop.demo.project import write_game
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.moved_tape import with_timing
from runbox_desktop.games.takes import Take
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of, usual_jobs
from runbox_desktop.services.timing.timings import WINDOW_BUDGET, Budget, Timings, has_missed, tape_with_goal

_TIMED = 12
_MOST_SEARCHED = 20
_JUDGES = 30
_CHOICES = 20
_SAMPLE = platformer.TAPES["pit-jump"]
_SAMPLE_PRESSES = Presses(
    {
        "right": [(each.start, each.stop) for each in _SAMPLE.run],
        "jump": [(each.start, each.stop) for each in _SAMPLE.jump],
    },
    0,
    _SAMPLE.ticks,
)


def in_the_game(folder: Path, game: str | None, scenario: str | None) -> None:
    project, file = Project.at(folder), ProjectFile(folder)
    harness = harness_of(project, file, game or next(iter(file.games)))
    start = harness.start()
    takes = [start.take(name, {}) for name in ([scenario] if scenario else harness.scenarios())]
    take = next((each for each in takes if tape_with_goal(harness, each)), takes[0])
    with closing(Previewer(project, harness, file, GameSetting())) as previewer:
        if has_missed(Timings(harness, take).play_as_taped(previewer, lambda: None)):
            sys.exit("The tape misses its goal.")
        bare = median(seconds_of(partial(bare_run, harness, take, folder)) for _ in range(3))
        print_row("A bare run without pictures", f"{bare * 1000:.0f} ms", "", "")
        for jobs, name in ((usual_jobs(), "`leeway`"), (1, "the window")):
            timings = Timings(harness, take)
            each = seconds_of(partial(timings.bands, previewer, lambda: None, _TIMED, jobs)) / len(timings.reached)
            figure = f"{each * 1000:.0f} ms, {each / bare:.2f}×"
            print_row(f"A timing, in {name}", figure, "0.75×", verdict(each / bare <= 0.75))
        _retime_a_spoilt_tape(previewer, take)


def _retime_a_spoilt_tape(previewer: Previewer, take: Take) -> None:
    """The shortest press is moved until the goal is missed, and the search has to mend that."""
    timings = Timings(previewer.harness, take)
    presses = timings.presses
    index = min(range(len(presses.all)), key=lambda each: presses.all[each].release - presses.all[each].tick)
    for by in (8, -8, 16, -16, 24, -24):
        timing = shifted(presses.as_taped, index, by)
        if presses.allows(timing) and has_missed(timings.play(previewer, timing, lambda: None)):
            spoilt = Timings(previewer.harness, take._replace(tape=with_timing(timings.tape, presses, timing)))
            nearest = spoilt.retime(previewer, lambda: None, Budget(_MOST_SEARCHED)).nearest
            assert nearest
            figure = nearest.tried if nearest.timing else f"over {_MOST_SEARCHED}"
            print_row(f"Timings to mend one press that is {abs(by)} ticks off", figure, "", "")
            return


def play_sample(tuning: platformer.PlatformerTuning, timing: Timing, *, has_never: bool = True) -> Attempt:
    """The sample's physics and goal, without a process."""
    held: dict[str, list[range]] = {"right": [], "jump": []}
    for press, by in zip(_SAMPLE_PRESSES.all, timing, strict=True):
        held[press.names[0]].append(range(press.tick + by, press.release + by))
    run = platformer.play(tuning, tape=platformer.SampleTape(tuple(held["right"]), tuple(held["jump"])))
    last = run.states[-1]
    deaths = [event.frame for event in run.outcome.events if event.name == "death" and has_never]
    misses = [last.x <= 556, last.x >= 636, not last.grounded, bool(deaths)].count(True)
    return Attempt(misses, max(556 - last.x, last.x - 636, 0), deaths[0] + 2 if deaths else None)


def timings_tried(*, has_never: bool) -> None:
    """Over the sample's tunings at which the tape misses, and one press that is moved by up to 10 ticks mends it."""
    presses = _SAMPLE_PRESSES
    counts, nearest = [], 0
    for gravity, jump_speed in product(range(800, 2001, 100), range(440, 701, 20)):
        tuning = platformer.PlatformerTuning(jump_speed=jump_speed, gravity=gravity)
        play = cache(partial(play_sample, tuning, has_never=has_never))
        if not play(presses.as_taped).misses:
            continue
        moves = [shifted(presses.as_taped, index, by) for index in range(len(presses.all)) for by in range(-10, 11)]
        costs = [cost_of(each) for each in moves if presses.allows(each) and not play(each).misses]
        if costs:
            found = find_nearest(presses, play, Budget().timings, thorough=False)
            counts.append(found.tried)
            if found.timing and cost_of(found.timing) <= min(costs):
                nearest += 1
    goal = "its goal" if has_never else "only the `end` of its goal"
    figure = f"{median(counts):g}; as near as any one press in {nearest} of {len(counts)}"
    print_row(
        f"Timings tried at the median, the sample with {goal}", figure, 12, verdict(median(counts) <= USUAL_TIMINGS)
    )


@cache
def reaches(air: int, *, retimes: bool) -> bool:
    """A jump at tick 32 that lasts `air` ticks, over a pit from 40 to 50."""

    def play(timing: Timing) -> Attempt:
        tick = 32 + timing[0]
        return Attempt(0) if 50 - air <= tick <= 40 else Attempt(1, lost_at=max(min(tick + air, 49), 41))

    budget = WINDOW_BUDGET.timings if retimes else 1
    return find_nearest(Presses({"jump": [(32, 34)]}, 0, 100), play, budget, thorough=False).timing is not None


def regret_of(seed: int, method: str) -> tuple[float, int]:
    """The first of two parameters is the jump's length, whose lower half misses. It also counts the misses shown."""
    random = np.random.default_rng([seed, 2])
    utility = taste_of(SHAPES[seed % len(SHAPES)], 2, random)

    def passes(point: UnitPoint) -> bool:
        return method == "no goal" or reaches(10 + int(point[0] * 16), retimes=method == "retimed")

    def snap(points: Floats) -> Floats:
        return points.clip(0, 1)

    start = (0.5 + random.random() / 2, random.random())
    made: list[Preference] = []
    failed: list[UnitPoint] = []
    shown = 0
    while len(made) < _CHOICES and len(failed) < 3 * _CHOICES:
        a, b = next_pair(made, start, failed, snap, ahead=True)
        if b is None:
            break
        if not passes(b):
            failed.append(b)
            continue
        if not passes(a):
            shown += 1
        felt = utility(np.array([a, b])) + random.normal(0, 0.1, 2)
        made.append(Preference(a, b) if felt[0] > felt[1] else Preference(b, a))
    losses = [Preference(made[-1].winner, each) for each in failed]
    return 1 - float(utility(np.array([Taste([*made, *losses], 2).suggestion(snap)]))[0]), shown


def guide_me() -> None:
    regrets = {}
    for method in ("no goal", "not retimed", "retimed"):
        found = [regret_of(seed, method) for seed in range(_JUDGES)]
        regrets[method] = median(regret for regret, _ in found)
        shown = sum(count for _, count in found)
        figure = f"{regrets[method]:.3f}, with {shown} misses shown"
        is_met = regrets[method] <= regrets["no goal"] and not shown
        target = ("as with no goal", verdict(is_met)) if method == "retimed" else ("", "")
        print_row(f"Guide Me's regret after {_CHOICES} choices, {method}", figure, *target)


def main() -> None:
    path, game, scenario = (*sys.argv[1:], None, None, None)[:3]
    print_head("What", "Measured", "Target", "")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RUNBOX_HOME"] = str(Path(scratch, "home"))
        folder = Path(scratch, "project")
        if path:
            shutil.copytree(path, folder, ignore=shutil.ignore_patterns(".harness-out"))
        else:
            folder.mkdir()
            write_game(folder)
        (folder / ".harness-out").mkdir()
        in_the_game(folder, game, scenario)
    timings_tried(has_never=True)
    timings_tried(has_never=False)
    guide_me()


if __name__ == "__main__":
    main()
