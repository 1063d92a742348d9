"""Commands that open the window."""

from contextlib import suppress
from pathlib import Path

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command
from runbox_desktop.core.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.opening import Opening, OpenWindow
from runbox_desktop.services.project import Project
from runbox_desktop.services.review import Review


def declare(commands: Commands) -> None:
    parser = add_command(commands, "open", _open, "open the window (the default)", json=False)
    parser.add_argument("path", metavar="PATH", type=Path, nargs="?", help="the same as --root")
    parser.add_argument("--a", metavar="RUN", help=f"for slot A: {RUN_HELP}")
    parser.add_argument("--b", metavar="RUN", help="for slot B")
    parser.add_argument("--tick", metavar="N", type=int, help="the tick to show")
    add_command(commands, "demo", _demo, "open the window on the sample project", project=False, json=False)


def _open(arguments: Arguments) -> int:
    open_window: OpenWindow = arguments.open_window
    root = arguments.path or arguments.root
    if not (root or arguments.out or arguments.a or arguments.b):
        project = None
        with suppress(Refusal):
            project = Project.at(None)
        return open_window(Opening(project, tick=arguments.tick))
    project = Project.at(root, arguments.out)
    a = b = None
    if arguments.a or arguments.b:
        catalog = Review.of(project).catalog
        a, b = (catalog.find(name) if name else None for name in (arguments.a, arguments.b))
        if a and b and (reason := why_incomparable(a, b)):
            raise Refusal(reason)
    return open_window(Opening(project, a.key if a else None, b.key if b else None, arguments.tick))


def _demo(arguments: Arguments) -> int:
    open_window: OpenWindow = arguments.open_window
    return open_window(Opening(sample=True))
