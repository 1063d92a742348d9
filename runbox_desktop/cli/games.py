"""The `game` command: what a game's files leave unsaid."""

import argparse
from typing import Literal

from runbox_desktop.cli.command import Arguments, Commands, add_command, project_of, tick_rate
from runbox_desktop.cli.output import print_json, print_table
from runbox_desktop.core.display import scalar
from runbox_desktop.core.fields import MAX_TICK
from runbox_desktop.services import settings


def declare(commands: Commands) -> None:
    game = add_command(commands, "game", _game, "show or set a game's tick rate and first captured tick")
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
    setting = settings.load().game(project, arguments.game)
    if given := {name: getattr(arguments, name) for name in setting._fields if name in arguments}:
        setting = setting._replace(**given)
        settings.change(lambda stored: stored.set_game(project, arguments.game, setting))
    if arguments.json:
        print_json({"game": arguments.game, **setting._asdict()})
    else:
        print_table(
            None, [(name, "auto" if value is None else scalar(value)) for name, value in setting._asdict().items()]
        )
