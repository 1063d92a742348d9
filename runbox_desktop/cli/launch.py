"""The `launch` command."""

from pathlib import Path

from runbox_desktop.cli.command import Arguments, Commands, add_command, answer
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording import launching


def declare(commands: Commands) -> None:
    launch = add_command(commands, "launch", _launch, "start the real game")
    launch.add_argument("game", metavar="GAME", help="a folder in the games folder")
    launch.add_argument("--games", metavar="DIR", help="where the games are (default: games/ in the project)")
    launch.add_argument("--launch", metavar="TEMPLATE", help=f'the command, such as "{launching.EXAMPLE}"')
    launch.add_argument("--cwd", choices=("project", "game"), help="the folder to start it in (default: project)")
    launch.add_argument("--save", action="store_true", help="keep --launch, --games and --cwd for this project")


def _launch(arguments: Arguments) -> None:
    project = Project.at(arguments.root, arguments.out, or_here=True)
    stored = settings.load().of(project)
    # A relative folder is from here if it is here, as on any command line, and else from the project.
    games = arguments.games or stored.games_folder
    if arguments.games and Path(arguments.games).is_dir():
        games = str(Path(arguments.games).absolute())
    template = arguments.launch or stored.launch
    in_game = arguments.cwd == "game" if arguments.cwd else stored.launch_in_game
    pid, command = launching.launch(project, arguments.game, template, games, in_game)
    if arguments.save:
        settings.change(lambda each: each.set_launch(project, template, games, in_game))
    answer(arguments, {"pid": pid, "command": command}, f"Started “{arguments.game}”.")
