"""The commands `preview` and `fit`, which play a game without pictures and save no run."""

import math
from collections.abc import Iterable, Mapping

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.previewing import names_in, previewer_at_prompt
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.record import add_start, harness_and_start, job_count
from runbox_desktop.cli.reports import retimed_report
from runbox_desktop.cli.retiming import add_retime, retime_and_tell, wants_retiming
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt, tuning_words
from runbox_desktop.games.takes import read_settings, read_sweep
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.services.recording.batch import MOST_JOBS, usual_jobs


def declare(commands: Commands) -> None:
    preview = add_command(commands, "preview", _preview, "give a scenario's measures for some values, and save no run")
    fit = add_command(commands, "fit", _fit, "find the values that give wanted measures")
    for parser in (preview, fit):
        parser.add_argument("game", metavar="GAME", help="a game of runbox.toml")
        parser.add_argument("scenario", metavar="SCENARIO")
        add_start(parser)
    preview.add_argument(
        "--over", action="extend", nargs="+", default=[], metavar="NAME=VALUES", help="A,B,C or LOW..HIGH:COUNT"
    )
    preview.add_argument("--jobs", type=job_count, metavar="N", help="how many to play at once")
    add_retime(preview)
    fit.add_argument("--want", action="extend", nargs="+", required=True, metavar="MEASURE=VALUE")
    fit.add_argument("--over", action="extend", nargs="+", required=True, metavar="NAME", help="the numbers to move")


def _preview(arguments: Arguments) -> int:
    from runbox_desktop.services.previews.previewer import MOST_PREVIEWS, Preview

    project, harness, start = harness_and_start(arguments)
    fixed = read_settings(harness.game, arguments.set)
    points = read_sweep(harness.game, arguments.over, MOST_PREVIEWS)
    if both := [name for name in fixed if name in points[0]]:
        raise Refusal(f"{both[0]} is in both --set and --over. Give it once.")
    takes = [start.take(arguments.scenario, fixed | point) for point in points]
    jobs = min(arguments.jobs or usual_jobs(), MOST_JOBS)
    reports, rows = [], []
    remarks: list[str] = []
    with previewer_at_prompt(project, harness, takes) as (previewer, check), progress_bar("Previewing") as bar:
        found = retime_and_tell(arguments, previewer, takes, jobs, check) if wants_retiming(arguments) else []
        previews: Iterable[Preview] = [each.preview for each in found if each]
        if previews:
            takes = [each.take for each in found if each]
        else:
            previews = previewer.play_all(takes, jobs, check)
        for point, take, each in zip(points, takes, previews, strict=True):
            report = {"tuning": each.tuning, "passed": each.passed, "measures": each.values, "failure": each.failure}
            reports.append(report | retimed_report(take.retimed.fields if take.retimed else {}))
            name = tuning_words(fixed | point) or start.label
            rows.append((name, "pass" if each.passed else "FAIL", each.failure or _words(each.values)))
            remarks += each.remarks
            bar(len(rows) / len(takes))
    if arguments.json:
        print_json({"previews": reports})
    else:
        print_table(("VALUES", "", "MEASURES"), rows)
    for remark in dict.fromkeys(remarks):
        complain(f"runbox: {remark}")
    return int(any(each["failure"] for each in reports))


def _fit(arguments: Arguments) -> int:
    from runbox_desktop.services.previews.fitting import Fitter

    project, harness, start = harness_and_start(arguments)
    wanted = _read_wanted(arguments.want)
    take = start.take(arguments.scenario, read_settings(harness.game, arguments.set))
    with previewer_at_prompt(project, harness, [take]) as (previewer, check):
        fitted = Fitter(previewer).fit(take, wanted, names_in(arguments.over), check)
    preview = fitted.preview
    if arguments.json:
        print_json({"tuning": preview.tuning, "measures": preview.values, "reached": fitted.reached})
    else:
        print(plain(f"{tuning_words(fitted.moved)} gives {_words(preview.values)}."))
    for remark in preview.remarks:
        complain(f"runbox: {remark}")
    if preview.data and not preview.passed:
        complain("runbox: With these values the run does not pass its checks.")
    if not fitted.reached:
        complain(f"runbox: {fitted.shortfall}")
    return int(not fitted.reached)


def _read_wanted(texts: list[str]) -> dict[str, float]:
    wanted: dict[str, float] = {}
    for text in texts:
        name, _, written = text.rpartition("=")
        name = name.strip()
        try:
            value = float(written.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not name or not math.isfinite(value):
            raise Refusal(f"{excerpt(text)} is not a measure and a number. Write it as in height=96.")
        if name in wanted:
            raise Refusal(f"{name} is given twice. Give it once.")
        wanted[name] = value
    return wanted


def _words(measures: Mapping[str, float | None]) -> str:
    return ", ".join(f"{name} {amount(value)}" for name, value in measures.items()) or "no measures"
