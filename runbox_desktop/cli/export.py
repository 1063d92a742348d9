"""The `export` command. What loads PyAV, numpy or Pillow is imported late, as `export csv` needs none."""

from pathlib import Path
from typing import TYPE_CHECKING

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.core.runs.run_filter import RunFilter
from runbox_desktop.core.text import count_of
from runbox_desktop.export.sheet import export_csv
from runbox_desktop.export.target import refuse_run_files
from runbox_desktop.services.projects.snapshot import ProjectSnapshot

if TYPE_CHECKING:
    from runbox_desktop.export.sides import Shown, Side


def declare(commands: Commands) -> None:
    export = commands.add_parser("export", help="write a comparison, or the table of runs, to a file")
    formats = export.add_subparsers(metavar="FORMAT", required=True)
    for name, action, summary in (
        ("html", _html, "write two runs as one page that works offline"),
        ("video", _video, "write two runs side by side as an MP4 video"),
        ("png", _png, "write one tick of two runs as a picture"),
        ("gallery", _gallery, "write every run as one page that works offline, or a blind ballot"),
        ("csv", _csv, "write every run as a row of a table"),
    ):
        parser = add_command(formats, name, action, summary)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the file to write")
        if name == "gallery":
            parser.add_argument("game", metavar="GAME", nargs="?", help="only this game's")
            parser.add_argument("--filter", default="", metavar="TEXT", help="only these runs, as for `list`")
            parser.add_argument("--ballot", action="store_true", help="blind pairs, for a colleague to choose between")
        elif name != "csv":
            parser.add_argument("a", metavar="A", help=RUN_HELP)
            parser.add_argument("b", metavar="B", help=RUN_HELP)
        if name == "png":
            parser.add_argument("--tick", type=int, metavar="N", help="default: the first that differs, else 0")


def _pair(snapshot: ProjectSnapshot, arguments: Arguments) -> tuple["Side", "Side", "Shown"]:
    from runbox_desktop.services.comparing.exporting import pair_to_export

    a, b = snapshot.catalog.find(arguments.a), snapshot.catalog.find(arguments.b)
    refuse_run_files(arguments.output, snapshot.catalog.runs.values())
    return pair_to_export(snapshot, a, b, _warn)


def _warn(message: str) -> None:
    complain(f"runbox: {message}")


def _say_written(arguments: Arguments, what: str, **more: int) -> None:
    answer(arguments, {"path": str(arguments.output.absolute()), **more}, f"Wrote {what} to {arguments.output}.")


def _html(arguments: Arguments) -> None:
    from runbox_desktop.export.page import export_html

    snapshot = snapshot_of(arguments)
    a, b, shown = _pair(snapshot, arguments)
    with progress_bar("Exporting") as progress:
        export_html(a, b, snapshot.verdicts, arguments.output, progress, shown)
    _say_written(arguments, "the page")


def _video(arguments: Arguments) -> None:
    from runbox_desktop.export.pictures import export_video

    a, b, shown = _pair(snapshot_of(arguments), arguments)
    with progress_bar("Exporting") as progress:
        export_video(a, b, arguments.output, progress, shown)
    _say_written(arguments, "the video")


def _png(arguments: Arguments) -> None:
    from runbox_desktop.export.pictures import export_png

    a, b, shown = _pair(snapshot_of(arguments), arguments)
    with progress_bar("Exporting") as progress:
        tick = export_png(a, b, arguments.tick, arguments.output, progress, shown)
    _say_written(arguments, f"tick {tick}", tick=tick)


def _gallery(arguments: Arguments) -> None:
    from runbox_desktop.services.comparing.exporting import gallery_export

    snapshot = snapshot_of(arguments)
    refuse_run_files(arguments.output, snapshot.catalog.runs.values())
    wanted = RunFilter(arguments.filter, snapshot.verdicts, snapshot.measurer.named)
    runs = [run for run in snapshot.output.newest_first() if arguments.game in (None, run.game) and wanted(run)]
    export = gallery_export(
        snapshot.project, runs, snapshot.settings, snapshot.verdicts, snapshot.measurer, _warn, ballot=arguments.ballot
    )
    with progress_bar("Exporting") as progress:
        count = export(arguments.output, progress)
    unit = "pair" if arguments.ballot else "run"
    _say_written(arguments, count_of(count, unit), **{f"{unit}s": count})


def _csv(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    with progress_bar("Exporting") as progress:
        export_csv(snapshot.output, snapshot.verdicts, snapshot.measurer.of, arguments.output, progress)
    if left_out := len(snapshot.output.problems):
        complain(f"runbox: Left out {count_of(left_out, 'file')} that can't be read. `runbox list` says why.")
    _say_written(arguments, count_of(len(snapshot.output.runs), "run"), runs=len(snapshot.output.runs))
