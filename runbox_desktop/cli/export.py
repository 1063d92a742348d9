"""The `export` command. What loads PyAV, numpy or Pillow is imported late, so that other commands start quickly."""

from pathlib import Path
from typing import TYPE_CHECKING

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.core.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.item import Item
from runbox_desktop.core.text import count_of
from runbox_desktop.export.sheet import export_csv
from runbox_desktop.export.target import refuse_run_files
from runbox_desktop.services.snapshot import ProjectSnapshot

if TYPE_CHECKING:
    from runbox_desktop.export.sides import Shown, Side


def declare(commands: Commands) -> None:
    export = commands.add_parser("export", help="write a comparison, or the table of runs, to a file")
    formats = export.add_subparsers(metavar="FORMAT", required=True)
    for name, action, summary in (
        ("html", _html, "write two runs as one page that works offline"),
        ("video", _video, "write two runs side by side as an MP4 video"),
        ("png", _png, "write one tick of two runs as a picture"),
        ("csv", _csv, "write every run as a row of a table"),
    ):
        parser = add_command(formats, name, action, summary)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the file to write")
        if name != "csv":
            parser.add_argument("a", metavar="A", help=RUN_HELP)
            parser.add_argument("b", metavar="B", help=RUN_HELP)
        if name == "png":
            parser.add_argument("--tick", type=int, metavar="N", help="default: the first divergence, else 0")


def _side(snapshot: ProjectSnapshot, run: Item) -> "Side":
    from runbox_desktop.export.sides import Side
    from runbox_desktop.media.container import BrokenClip
    from runbox_desktop.media.footage import timebase_of
    from runbox_desktop.media.playable import prepare
    from runbox_desktop.services.recorded import read_recorded

    playable, fault = None, None
    try:
        playable = prepare(run.clip.path) if run.clip else None
    except BrokenClip as error:
        fault = error.cause
    # The timing is the copy's own: the run's file may be written again between two reads.
    timebase = timebase_of(run, playable.clip if playable else None, snapshot.setting(run.game))
    side = Side(run, timebase, playable, fault=fault, setting=snapshot.setting(run.game)).checked(lambda: None)
    view = snapshot.settings.game_fields(snapshot.project, run.game).view
    clip = side.playable.clip if side.playable else None
    recorded = read_recorded(run, clip, side.timebase, side.setting, view, snapshot.measurer)
    for message in filter(None, (side.fault, *(each.message for each in side.timebase.warnings + recorded.warnings))):
        complain(f"runbox: {run.key}: {message}")
    return side._replace(recorded=recorded)


def _pair(snapshot: ProjectSnapshot, arguments: Arguments) -> tuple["Side", "Side", "Shown"]:
    """With the lanes and trails that the window shows for their game."""
    from runbox_desktop.core.recorded import differences_of
    from runbox_desktop.export.sides import Shown
    from runbox_desktop.presentation.lanes import lanes_to_show
    from runbox_desktop.presentation.overlays import Overlays

    a, b = snapshot.catalog.find(arguments.a), snapshot.catalog.find(arguments.b)
    if reason := why_incomparable(a, b):
        raise Refusal(reason)
    refuse_run_files(arguments.output, snapshot.catalog.runs.values())
    left, right = _side(snapshot, a), _side(snapshot, b)
    fields, recorded = snapshot.settings.game_fields(snapshot.project, a.game), [left.recorded, right.recorded]
    lanes = lanes_to_show(fields.lanes, recorded, differences_of(recorded, fields.ignore_fields))
    return left, right, Shown(lanes, Overlays(fields.points))


def _done(arguments: Arguments, what: str, **more: int) -> None:
    answer(arguments, {"path": str(arguments.output.absolute()), **more}, f"Wrote {what} to {arguments.output}.")


def _html(arguments: Arguments) -> None:
    from runbox_desktop.export.page import export_html

    snapshot = snapshot_of(arguments)
    a, b, shown = _pair(snapshot, arguments)
    with progress_bar("Exporting") as progress:
        export_html(a, b, snapshot.verdicts, arguments.output, progress, shown)
    _done(arguments, "the page")


def _video(arguments: Arguments) -> None:
    from runbox_desktop.export.pictures import export_video

    a, b, shown = _pair(snapshot_of(arguments), arguments)
    with progress_bar("Exporting") as progress:
        export_video(a, b, arguments.output, progress, shown)
    _done(arguments, "the video")


def _png(arguments: Arguments) -> None:
    from runbox_desktop.export.pictures import export_png

    a, b, shown = _pair(snapshot_of(arguments), arguments)
    with progress_bar("Exporting") as progress:
        tick = export_png(a, b, arguments.tick, arguments.output, progress, shown)
    _done(arguments, f"tick {tick}", tick=tick)


def _csv(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    with progress_bar("Exporting") as progress:
        export_csv(snapshot.output, snapshot.verdicts, snapshot.measurer.of, arguments.output, progress)
    if left_out := len(snapshot.output.problems):
        complain(f"runbox: Left out {count_of(left_out, 'file')} that can't be read. `runbox list` says why.")
    _done(arguments, count_of(len(snapshot.output.runs), "run"), runs=len(snapshot.output.runs))
