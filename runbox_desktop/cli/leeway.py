"""The command `leeway`: how early and how late each press of a scenario may come."""

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, print_json, print_table
from runbox_desktop.cli.previewing import previewer_at_prompt
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.record import add_start, harness_and_start, job_count
from runbox_desktop.cli.reports import Json
from runbox_desktop.core.presses.leeway import Band
from runbox_desktop.core.presses.presses import FURTHEST, Press
from runbox_desktop.core.text import count_of, some_of
from runbox_desktop.games.takes import read_settings
from runbox_desktop.presentation.timing_words import band_size, press_name
from runbox_desktop.services.recording.batch import MOST_JOBS, usual_jobs


def declare(commands: Commands) -> None:
    leeway = add_command(commands, "leeway", _leeway, "find how early and how late each press still reaches the goal")
    leeway.add_argument("game", metavar="GAME", help="a game of runbox.toml")
    leeway.add_argument("scenario", metavar="SCENARIO", help="one whose tape has a goal")
    add_start(leeway)
    leeway.add_argument("--jobs", type=job_count, metavar="N", help="how many to play at once")
    leeway.add_argument("--timings", type=job_count, metavar="N", help="the most to try; default: 1200")


def _leeway(arguments: Arguments) -> int:
    from runbox_desktop.services.timing.timings import LEEWAY_BUDGET, Timings, has_missed

    project, harness, start = harness_and_start(arguments)
    harness.check_scenario(arguments.scenario)
    take = start.take(arguments.scenario, read_settings(harness.game, arguments.set))
    timings = Timings(harness, take)
    budget = arguments.timings or LEEWAY_BUDGET
    most = min(budget, 2 * FURTHEST * len(timings.presses.all)) + 1
    jobs = min(arguments.jobs or usual_jobs(), MOST_JOBS)
    with previewer_at_prompt(project, harness, [take]) as (previewer, check), progress_bar("Moving presses") as bar:
        preview = timings.play_as_taped(previewer, check, ahead=jobs == 1)
        is_reached = not has_missed(preview)

        def check_and_show() -> None:
            check()
            bar(len(timings.reached) / most)

        bands = timings.bands(previewer, check_and_show, budget, jobs) if is_reached else []
    remarks = list(preview.remarks)
    if not is_reached:
        remarks.append("The tape misses its goal, so no press has any leeway. `--retime` looks for another timing.")
    if unfinished := [f"{press_name(each.press)} at tick {each.press.tick}" for each in bands if not each.is_complete]:
        remarks.append(
            f"It stopped after {count_of(budget, 'timing')}, and did not try beyond the ranges of "
            f"{some_of(unfinished)}. Raise --timings."
        )
    if arguments.json:
        by_press = {band.press: band for band in bands}
        presses = [each for press in timings.presses.all for each in _press_reports(press, by_press.get(press))]
        print_json({"reached": is_reached, "presses": presses, "tried": len(timings.reached), "remarks": remarks})
    elif is_reached:
        rows = [
            (press_name(each.press), str(each.press.tick), str(each.earliest), str(each.latest), band_size(each))
            for each in bands
        ]
        print_table(("PRESS", "TICK", "EARLIEST", "LATEST", "LEEWAY"), rows, numeric=(1, 2, 3))
    for remark in remarks:
        complain(f"runbox: {remark}")
    return int(not is_reached)


def _press_reports(press: Press, band: Band | None) -> list[Json]:
    found = {
        "tick": press.tick,
        "earliest": band.earliest if band else None,
        "latest": band.latest if band else None,
        "complete": band.is_complete if band else True,
    }
    return [{"action": action} | found for action in press.actions]
