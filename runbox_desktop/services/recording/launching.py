"""Starting the real game. Its command meets no shell."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.child import Launch
from runbox_desktop.system.environment import child_environment, outside_the_bundle
from runbox_desktop.system.programs import find_program, refuse_shell_characters

DEFAULT_GAMES = "games"
EXAMPLE = "godot --path {game}"
_WATCH_SECONDS = 1.5
_TAIL_BYTES = 600
# What a new session does elsewhere: Ctrl+C in our terminal, or closing it, does not reach the game.
_OWN_CONSOLE = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)


def words_of(template: str) -> list[str]:
    lexer = shlex.shlex(template, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        # An apostrophe within a word is a part of a name, as in C:\Users\O'Brien.
        lexer.escape, lexer.quotes = "", "\"'" if re.search(r"(^|[\s=])'", template) else '"'
    try:
        return list(lexer)
    except ValueError as error:
        raise Refusal(f"The launch command can't be read: {str(error).lower()}. Correct its quotes.") from error


def game_folder(project: Project, games: str | None, game: str) -> Path:
    folder = project.folder / Path(games or DEFAULT_GAMES).expanduser()
    try:
        names = sorted(each.name for each in folder.iterdir() if each.is_dir() and not each.name.startswith("."))
    except OSError as error:
        raise Refusal(f"The games folder {folder} can't be read: {error.strerror}. Say where the games are.") from error
    if game not in names:
        raise Refusal(f"There is no game “{game}” in {folder}. It has: {', '.join(names) or 'none'}.")
    return folder / game


def launch(
    project: Project, game: str, template: str | None, games: str | None, in_game: bool
) -> tuple[int, list[str]]:
    """By the user's own command. Returns the process id and the command."""
    if not (words := words_of(template or "")):
        raise Refusal(f'There is no launch command. Give one, such as --launch "{EXAMPLE}", and --save to keep it.')
    # A project of one game needs no folder of games.
    single = "{game}" not in " ".join(words) and not games and not (project.folder / DEFAULT_GAMES).is_dir()
    folder = project.folder if single else game_folder(project, games, game)
    # Split first and filled in after, so that no name of a folder can become an argument of its own.
    command = [word.replace("{game}", str(folder)) for word in words]
    program = find_program(os.path.expanduser(command[0]), project.folder)
    if program is None:
        raise Refusal(
            f"The program “{command[0]}” was not found, or may not be run. Install it, or give its full path."
        )
    refuse_shell_characters(program, [str(folder)])
    return start_game(game, Launch([program, *command[1:]], folder if in_game else project.folder, {})), command


def start_game(game: str, launch: Launch) -> int:
    """It outlives us. Returns its process id, once it has run for a moment or has ended well."""
    with tempfile.TemporaryFile() as output:
        try:
            with outside_the_bundle():
                process = subprocess.Popen(
                    launch.command,
                    cwd=launch.folder,
                    env=child_environment() | dict(launch.variables),
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                    creationflags=_OWN_CONSOLE,
                )
        except OSError as error:
            raise Refusal(f"{launch.command[0]} could not be started: {error.strerror}.") from error
        try:
            if code := process.wait(_WATCH_SECONDS):
                output.seek(max(output.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
                said = output.read().decode("utf-8", "replace").strip()
                raise Refusal(
                    f"“{game}” ended at once, with exit code {code}." + (f" It said:\n{said}" if said else "")
                )
        except subprocess.TimeoutExpired:
            threading.Thread(target=process.wait, name="game", daemon=True).start()
    return process.pid
