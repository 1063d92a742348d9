"""Commands that open the window."""

from contextlib import suppress
from pathlib import Path

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command
from runbox_desktop.core.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.open_request import OpenRequest, OpenWindow
from runbox_desktop.services.project import LEDGER_NAME, Project
from runbox_desktop.services.snapshot import ProjectSnapshot


def declare(commands: Commands) -> None:
    parser = add_command(commands, "open", _open, "open the window (the default)", json=False)
    parser.add_argument("path", metavar="PATH", type=Path, nargs="?", help="the same as --root")
    parser.add_argument("--a", metavar="RUN", help=f"for slot A: {RUN_HELP}")
    parser.add_argument("--b", metavar="RUN", help="for slot B")
    parser.add_argument("--tick", metavar="N", type=int, help="the tick to show")
    add_command(commands, "demo", _demo, "open the window on the sample project", project=False, json=False)
    sample = add_command(
        commands, "sample-game", _sample_game, "the sample project's harness", project=False, json=False
    )
    sample.add_argument("game", metavar="GAME")


def _open(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    root = arguments.path or arguments.root
    if not (root or arguments.out or arguments.a or arguments.b):
        project = Project.at(Path(LEDGER_NAME)) if Path(LEDGER_NAME).is_file() else None
        with suppress(Refusal):
            project = Project.at(None, or_here=Path("project.godot").is_file())
        open_window(OpenRequest(project, tick=arguments.tick))
        return
    project = Project.at(root, arguments.out)
    a = b = None
    if arguments.a or arguments.b:
        catalog = ProjectSnapshot.of(project).catalog
        a, b = (catalog.find(name) if name else None for name in (arguments.a, arguments.b))
        if a and b and (reason := why_incomparable(a, b)):
            raise Refusal(reason)
    open_window(OpenRequest(project, a.key if a else None, b.key if b else None, arguments.tick))


def _demo(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    open_window(OpenRequest(sample=True))


def _sample_game(arguments: Arguments) -> None:
    from runbox_desktop.demo.harness import record_as_asked

    record_as_asked(arguments.game)
