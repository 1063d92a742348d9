"""The `encode` command: numbered PNG or JPEG files to a run's clip."""

import argparse
import os
from pathlib import Path

from runbox_desktop.cli.command import Arguments, Commands, add_command, answer, project_of, tick_rate
from runbox_desktop.cli.output import complain
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.reports import warning_reports
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project


def declare(commands: Commands) -> None:
    encode = add_command(commands, "encode", _encode, "turn a run folder's numbered PNG or JPEG files into its clip")
    encode.add_argument("folder", type=Path, metavar="RUN_DIR")
    encode.add_argument("--tick-rate", type=tick_rate, metavar="N", help="ticks a second, if result.json does not say")
    encode.add_argument("--stride", type=_stride, metavar="N", help="ticks a picture, if result.json does not say")
    encode.add_argument("--force", action="store_true", help="replace a clip that is there")


def _stride(text: str) -> int:
    if text.isdecimal() and 1 <= int(text) <= MAX_TICK:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {MAX_TICK:,}")


def _setting(arguments: Arguments, folder: Path) -> GameSetting:
    if len(folder.parents) < 3:
        return GameSetting()
    project = project_of(arguments) if arguments.root or arguments.out else Project.at(folder.parents[2])
    return settings.load().game(project, folder.parents[1].name)


def _encode(arguments: Arguments) -> None:
    # PyAV, NumPy and Pillow would slow `--help` down.
    from runbox_desktop.record._encoding import encode_folder

    folder = Path(os.path.abspath(os.path.expanduser(arguments.folder)))
    if not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder. Name the run folder that holds the PNG or JPEG files.")
    with progress_bar("Encoding") as progress:
        done = encode_folder(
            folder,
            _setting(arguments, folder),
            tick_rate=arguments.tick_rate,
            stride=arguments.stride,
            force=arguments.force,
            progress=progress,
        )
    report = {
        "clip": str(done.clip),
        "pictures": done.pictures,
        "rate": float(done.rate),
        "tick_rate": done.tick_rate,
        "tick_rate_assumed": done.tick_rate_assumed,
        "capture_stride": done.stride,
        "warnings": warning_reports(done.warnings),
    }
    answer(arguments, report, f"Wrote {done.clip}: {done.pictures} pictures, {float(done.rate):g} a second.")
    if not arguments.json:
        if done.tick_rate_assumed:
            complain(f'runbox: {done.tick_rate:g} ticks a second is assumed. Write "tick_rate" in result.json.')
        for warning in done.warnings:
            complain(f"runbox: {warning.message} {warning.fix}")
