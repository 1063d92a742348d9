"""Commands that open the window."""

from contextlib import suppress
from pathlib import Path

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command
from runbox_desktop.core.comparing.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.table import ENGINES, project_folder
from runbox_desktop.services.projects.open_request import OpenRequest, OpenWindow
from runbox_desktop.services.projects.project import LEDGER_NAME, Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot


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
    sample.add_argument("--play", action="store_true", help="play the platformer, in place of recording it")


def _open(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    root = arguments.path or arguments.root
    if not (root or arguments.out or arguments.a or arguments.b):
        open_window(OpenRequest(_project_here(), tick=arguments.tick))
        return
    project = Project.at(root, arguments.out)
    a = b = None
    if arguments.a or arguments.b:
        catalog = ProjectSnapshot.of(project).catalog
        a, b = (catalog.find(name) if name else None for name in (arguments.a, arguments.b))
        if a and b and (reason := why_incomparable(a, b)):
            raise Refusal(reason)
    open_window(OpenRequest(project, a.key if a else None, b.key if b else None, arguments.tick))


def _project_here() -> Project | None:
    """The project that this folder is in, or else a ledger that is in this folder."""
    with suppress(Refusal):
        return Project.at(None, or_here=_is_a_game(Path.cwd()))
    return Project.at(Path(LEDGER_NAME)) if Path(LEDGER_NAME).is_file() else None


def _is_a_game(folder: Path) -> bool:
    """A desktop starts the app in the home folder, which may well have a stray package.json."""
    return folder != Path.home() and any(project_folder(folder, engine) == folder for engine in ENGINES)


def _demo(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    open_window(OpenRequest(sample=True))


def _sample_game(arguments: Arguments) -> None:
    if arguments.play:
        if arguments.game != "dusk-hop":
            raise Refusal("Of the sample's games, only dusk-hop can be played.")
        open_window: OpenWindow = arguments.open_window
        open_window(OpenRequest(sample_game=True))
        return
    from runbox_desktop.demo.harness import record_as_asked

    record_as_asked(arguments.game)
