"""The `game` command: what a game's files leave unsaid."""

import argparse
from typing import Any, Literal, get_args

from runbox_desktop.cli.command import Arguments, Commands, add_command, project_of, tick_rate
from runbox_desktop.cli.output import print_json, print_table
from runbox_desktop.core.ranges import MAX_TICK
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.text import scalar
from runbox_desktop.core.timing.placing import Placing
from runbox_desktop.services.projects import settings


def declare(commands: Commands) -> None:
    game = add_command(commands, "game", _game, "show or set a game's timing, and the event fields to ignore")
    game.add_argument("game", metavar="GAME")
    unset = argparse.SUPPRESS
    game.add_argument("--tick-rate", type=_rate, default=unset, metavar="N|auto", help="ticks a second")
    game.add_argument(
        "--capture-start",
        type=_start,
        default=unset,
        metavar="N|stride|auto",
        help="the tick that the first picture shows; `stride` is one capture stride",
    )
    game.add_argument(
        "--place-by",
        choices=(*get_args(Placing), "auto"),
        default=unset,
        help="how to read a clip that fits two ways: a stride (count), or a clip that stopped early (timestamps)",
    )
    for flag, summary in (
        ("--ignore-field", "leave this event field out when looking for the first difference; may be repeated"),
        ("--compare-field", "stop ignoring this field; may be repeated"),
    ):
        game.add_argument(flag, action="append", type=_field, default=[], metavar="NAME", help=summary)


def _field(text: str) -> str:
    if fold(text.strip()) in ("", "frame", "name"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a field that can be ignored")
    return whole_characters(text.strip())


def _rate(text: str) -> float | None:
    return None if text == "auto" else tick_rate(text)


def _start(text: str) -> int | Literal["stride"] | None:
    if text.isdecimal() and int(text) <= MAX_TICK:
        return int(text)
    if text not in ("stride", "auto"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a tick, stride or auto")
    return "stride" if text == "stride" else None


def _game(arguments: Arguments) -> None:
    project = project_of(arguments)
    given = {name: getattr(arguments, name) for name in ("tick_rate", "capture_start", "place_by") if name in arguments}

    def edit(stored: settings.Settings) -> None:
        game = stored.own_game(project, arguments.game)
        for name, value in given.items():
            setattr(game, name, None if value == "auto" else value)
        compared = set(map(fold, arguments.compare_field))
        ignored = {fold(name): name for name in game.ignore_fields + arguments.ignore_field}
        game.ignore_fields = [name for folded, name in ignored.items() if folded not in compared]

    edited = given or arguments.ignore_field or arguments.compare_field
    setting = (settings.change(edit) if edited else settings.load()).game(project, arguments.game)
    report: dict[str, Any] = {"tick_rate": setting.tick_rate, "capture_start": setting.capture_start}
    report |= {name: value for name in ("place_by", "ignore_fields") if (value := getattr(setting, name))}
    if arguments.json:
        print_json({"game": arguments.game, **report})
    else:
        print_table(None, [(name, "auto" if value is None else scalar(value)) for name, value in report.items()])
