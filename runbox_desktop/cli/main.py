"""Reading the command line, and turning every way that a command can end into an exit code."""

import argparse
import difflib
import errno
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from runbox_desktop import __version__
from runbox_desktop.cli.output import complain
from runbox_desktop.cli.table import COMMANDS
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.earlier_folders import adopt_earlier_folders
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.crashes import log_crash

if TYPE_CHECKING:
    from runbox_desktop.services.projects.open_request import OpenWindow

REFUSED = 2
INTERRUPTED = 130


def run(argv: Sequence[str], open_window: "OpenWindow", serve_agent: Callable[[Project], None]) -> int:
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
    argv = _with_command(argv)
    parser = argparse.ArgumentParser(
        "runbox",
        usage="runbox [PATH]\n       runbox COMMAND [options]",
        description="Compare two runs of a game tick by tick, and say which feels better.",
        epilog="Exit 0: done. Exit 1: it ran, and the answer is no. Exit 2: refused.",
    )
    parser.add_argument("--version", action="version", version=f"runbox {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True, prog="runbox")
    modules = [COMMANDS[argv[0]]] if argv[0] in COMMANDS else list(dict.fromkeys(COMMANDS.values()))
    for module in modules:
        importlib.import_module(f"runbox_desktop.cli.{module}").declare(commands)
    return parser.parse_args(argv)


def _with_command(argv: list[str]) -> list[str]:
    """Put `open` in front of arguments that name no command, unless they look like a mistake."""
    if not argv:
        return ["open"]
    first = argv[0]
    if first in COMMANDS or first in ("-h", "--help", "--version"):
        return argv
    if first.startswith("-"):
        for word in argv:
            if word in COMMANDS and not os.path.exists(word):
                raise Refusal(f"Options come after the command: runbox {word} {first} …")
    elif not os.path.exists(first):
        near = difflib.get_close_matches(first, COMMANDS, 1)
        if near:
            raise Refusal(f"“{first}” is neither a command nor a folder. Did you mean `runbox {near[0]}`?")
    return ["open", *argv]
