"""Reading the command line, and turning every way that a command can end into an exit code."""

import argparse
import difflib
import errno
import io
import os
import sys
from collections.abc import Callable, Sequence

from runbox_desktop import __version__
from runbox_desktop.cli import (
    agents,
    ask,
    check,
    encode,
    export,
    games,
    gate,
    init,
    kept,
    launch,
    ledger,
    playtest,
    record,
    runs,
    simulate,
    tune,
    verdicts,
    window,
)
from runbox_desktop.cli.output import complain
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.earlier_folders import adopt_earlier_folders
from runbox_desktop.services.open_request import OpenWindow
from runbox_desktop.services.project import Project
from runbox_desktop.system.crashes import log_crash

REFUSED = 2
INTERRUPTED = 130


def run(argv: Sequence[str], open_window: OpenWindow, serve_agent: Callable[[Project], None]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe is not UTF-8 unless it is told to be, and a label may hold any character.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = _parse(list(argv))
        arguments.open_window, arguments.serve_agent = open_window, serve_agent
        for refusal in adopt_earlier_folders():
            complain(f"runbox: {refusal}")
        code = arguments.action(arguments) or 0
        if sys.stdout:
            sys.stdout.flush()
        return code
    except Refusal as refusal:
        complain(f"runbox: {refusal}")
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            # The reader has all it wants. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        complain(f"runbox: {log_crash(error)}")
    return REFUSED


def _is_closed_pipe(error: Exception) -> bool:
    # Windows says "invalid argument", which may be about anything else too.
    if isinstance(error, OSError) and error.errno == errno.EINVAL:
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "runbox",
        usage="runbox [PATH]\n       runbox COMMAND [options]",
        description="Compare two runs of a game tick by tick, and say which feels better.",
        epilog="Exit 0: done. Exit 1: it ran, and the answer is no. Exit 2: refused.",
    )
    parser.add_argument("--version", action="version", version=f"runbox {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, prog="runbox")
    for module in (
        window,
        ask,
        runs,
        init,
        record,
        tune,
        verdicts,
        gate,
        kept,
        games,
        check,
        encode,
        export,
        launch,
        ledger,
        simulate,
        playtest,
        agents,
    ):
        module.declare(commands)
    first = argv[0] if argv else "--"
    if first not in (*commands.choices, "-h", "--help", "--version"):
        if first.startswith("-"):
            if late := next((each for each in argv if each in commands.choices and not os.path.exists(each)), None):
                raise Refusal(f"Options come after the command: runbox {late} {first} …")
        elif not os.path.exists(first) and (near := difflib.get_close_matches(first, commands.choices, 1)):
            raise Refusal(f"“{first}” is neither a command nor a folder. Did you mean `runbox {near[0]}`?")
        argv = ["open", *argv]
    return parser.parse_args(argv)
