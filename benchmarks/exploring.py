"""The explorer against random play: `python -m benchmarks.exploring [--ticks N] [--rows A,B] [PROJECT[=KIND,…]]…`.

Each project is copied first, and its first game is played; the default is the sample. The kinds after a project are
those of the faults that were planted in it: it is searched until one of each has been met, for at most the default
seconds of a playtest, and random play then gets as many ticks. Every finding is printed, to be looked at.

The budget for places is in ticks, and speed is in processor time, so a busy machine changes little. The rows for a
project without such kinds:

- places: the personas' search, and its findings, each proved in a fresh process.
- random: random play with as many ticks.
- speed: for Godot, bare headless runs of the same mean length, on as many cores at once. They get no input, so set
  `scene` to pass a menu.
- reach: each scenario with a goal, with the presses after its `from` taken out. It has the default seconds too.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.godot import run_bare
from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.demo.project import write_game
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.exploring.reaching import ReachOrder, reach
from runbox_desktop.services.exploring.starting import get_ready
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.sources.playtest.config import SearchWishes, search_wishes
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame, waiting_on
from runbox_desktop.sources.playtest.exploring.outings import OutingReport
from runbox_desktop.sources.playtest.exploring.places import Spot, States
from runbox_desktop.sources.playtest.exploring.proving import Prover
from runbox_desktop.sources.playtest.exploring.reloading import reloader_for
from runbox_desktop.sources.playtest.exploring.search import PlaceSearch
from runbox_desktop.sources.playtest.exploring.sightings import Sighting
from runbox_desktop.sources.playtest.exploring.tape_shrinking import presses_in
from runbox_desktop.sources.playtest.personas import BUILT_IN, USUAL

_ROWS = "places,random,speed,reach"
_BARE_RUNS = 3


class Searched(NamedTuple):
    search: PlaceSearch
    sightings: list[tuple[int, Sighting]]
    """Each with the ticks that had been played before its round."""
    processor_seconds: float
    seconds: float
    kept_reloading: bool

    @property
    def places(self) -> set[tuple[Spot, States]]:
        """Without those that were only seen in a jump or a fall that ended in a death."""
        spots = self.search.state.archive.spots
        return {(spot, states) for spot in spots for states, way in spots[spot].ways.items() if not way.is_doomed}


def processor_seconds_of(work: Callable[[], object]) -> float:
    """With those of the processes that it started, which Windows does not give."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def searched(
    ready: ReadyGame, personas: Mapping[str, str], budget: SearchBudget, seed: int, planted: Sequence[str] = ()
) -> Searched:
    """It reloads the scene as a playtest with the default budget does, whatever its own."""
    search = PlaceSearch(ready.game, ready.bearings, ready.tapes, personas, seed)
    sightings: list[tuple[int, Sighting]] = []
    kept_reloading = False
    began = time.monotonic()

    def note(sighting: Sighting | None) -> None:
        if sighting and not any(sighting.is_same_as(each, ready.bearings.grid) for _, each in sightings):
            sightings.append((search.state.ticks, sighting))

    def hear(report: OutingReport) -> None:
        note(report.sighting)

    def work() -> None:
        nonlocal kept_reloading
        with reloader_for(ready, SearchBudget()) as reloader, ready.pool() as pool:
            search.reloader = reloader
            while budget.share_spent(time.monotonic() - began, search.state.ticks) < 1:
                search.play_round(pool, began + budget.most_seconds, hear)
                kinds = {each.kind for _, each in sightings} | {each.kind for each in search.dead_ends()}
                if planted and kinds.issuperset(planted):
                    break
            kept_reloading = reloader is not None and reloader.is_on

    processor_seconds = processor_seconds_of(work)
    for each in search.dead_ends():
        note(each)
    return Searched(search, sightings, processor_seconds, time.monotonic() - began, kept_reloading)


def print_findings(name: str, ready: ReadyGame, found: Searched, planted: Sequence[str], shrinking_ticks: int) -> None:
    proved = set()
    for ticks, sighting in found.sightings:
        proof = Prover(ready.game, ready.bearings).prove(sighting, SearchBudget(seconds=None, ticks=shrinking_ticks))
        presses = f"{len(presses_in(sighting.tape))} presses cut to {len(presses_in(proof.sighting.tape))}"
        status = "reproduced" if proof.is_reproduced else "flaky"
        print_row(f"{name}: {sighting.kind}", f"{proof.sighting.title}; {status}, {presses}, by tick {ticks:,}", "", "")
        if proof.is_reproduced:
            proved.add(sighting.kind)
    if planted:
        count = len(proved.intersection(planted))
        print_row(
            f"{name}: planted kinds", f"{count} of {len(planted)}", "9 of 10", verdict(count >= 0.9 * len(planted))
        )


def print_speed(name: str, harness: GodotHarness, found: Searched, jobs: int, scratch: Path) -> None:
    state = found.search.state
    length = state.ticks // state.outings
    run = partial(run_bare, harness, length, scratch, "--headless", *filter(None, [harness.game.scene]))
    runs = jobs * _BARE_RUNS

    def run_on_each_core() -> None:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(lambda _: run(), range(runs)))

    ours, bare = state.ticks / found.processor_seconds, runs * length / processor_seconds_of(run_on_each_core)
    how = "reloading to the end" if found.kept_reloading else "not reloading by the end"
    figure = f"{ours:,.0f} against {bare:,.0f} bare, {ours / bare:.2f}×, {how}"
    print_row(f"{name}: ticks to a second of one core", figure, "1×", verdict(ours >= bare))


def print_random(name: str, ready: ReadyGame, found: Searched, seed: int, planted: Sequence[str]) -> None:
    budget = SearchBudget(seconds=None, ticks=found.search.state.ticks)
    baseline = searched(ready, {"random": "random"}, budget, seed, planted)
    kinds = ", ".join(f"{each.kind} by tick {ticks:,}" for ticks, each in baseline.sightings) or "nothing"
    print_row(f"{name}: random play met", kinds, "", "")
    if not planted:
        ratio, together = len(found.places) / len(baseline.places), len(found.places | baseline.places)
        figure = f"{ratio:.2f}× the {len(baseline.places):,} of random play, and {together:,} together"
        print_row(f"{name}: places", figure, "2×", verdict(ratio >= 2))


def print_reach(name: str, project: Project, harness: Harness, wishes: SearchWishes, seed: int) -> None:
    for scenario in harness.scenarios():
        take = harness.start().take(scenario, {})
        tape = harness.needed_tape(take)
        if tape is None or tape.goal is None:
            continue
        blank = waiting_on(tape, tape.first_tick, tape.first_tick + 1)._replace(goal=tape.goal)
        order = ReachOrder(take._replace(tape=blank), wishes, SearchBudget(), seed)
        outcome = reach(project, harness, order, lambda: None)
        figure = f"{'reached' if outcome.tape else 'not reached'} after {outcome.searched_ticks:,} ticks"
        print_row(f"{name}: reach {scenario}", figure, "8 of 10", verdict(outcome.tape is not None))


def measure_game(folder: Path, title: str, planted: Sequence[str], options: argparse.Namespace) -> None:
    project, file = Project.at(folder), ProjectFile(folder)
    harness = harness_of(project, file, next(iter(file.games)))
    wishes, rows = search_wishes(file, harness.name), options.rows.split(",")
    if planted:
        rows = [each for each in rows if each in ("places", "random")]
    if "places" in rows:
        takes = [harness.start().take(each, {}) for each in harness.scenarios()]
        ready = get_ready(project, harness, takes, wishes, lambda: None)
        for warning in ready.bearings.warnings.values():
            print_row(f"{title}: warning", warning, "", "")
        personas = {each: BUILT_IN[each].chooses for each in USUAL}
        budget = SearchBudget() if planted else SearchBudget(seconds=None, ticks=options.ticks)
        found = searched(ready, personas, budget, options.seed, planted)
        state = found.search.state
        effort = f"{state.ticks:,} ticks, {state.outings} outings and {found.seconds:.0f} s"
        print_row(f"{title}: places", f"{len(found.places):,} in {effort}", "", "")
        print_findings(title, ready, found, planted, options.shrinking_ticks)
        if "speed" in rows and isinstance(harness, GodotHarness):
            print_speed(title, harness, found, ready.jobs, folder.parent)
        if "random" in rows:
            print_random(title, ready, found, options.seed, planted)
    if "reach" in rows:
        print_reach(title, project, harness, wishes, options.seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=["=out-of-world"], metavar="PROJECT[=KIND,…]")
    parser.add_argument("--ticks", type=int, default=120_000)
    parser.add_argument("--shrinking-ticks", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows", default=_ROWS)
    options = parser.parse_args()
    print_head("What", "Measured", "Target", "")
    for given in options.projects:
        path, _, kinds = given.partition("=")
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["RUNBOX_HOME"] = str(Path(scratch, "home"))
            folder = Path(scratch, "project")
            if path:
                shutil.copytree(path, folder, ignore=shutil.ignore_patterns(".harness-out", ".git"))
            else:
                folder.mkdir()
                write_game(folder)
            (folder / ".harness-out").mkdir()
            measure_game(folder, Path(path).name or "sample", kinds.split(",") if kinds else [], options)


if __name__ == "__main__":
    main()
