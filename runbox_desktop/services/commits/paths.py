"""Pointing the paths of a game's table at a commit's copy, so that nothing of today's game is run in its place."""

import os
import re
import site
import sys
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.game import Game
from runbox_desktop.system.programs import find_program


class CopyPaths:
    def __init__(self, checkout: Path, copy: Path, project: Path) -> None:
        """`project` is today's folder."""
        self._checkout, self._copy, self._project = checkout, copy, project
        self.folder = copy / project.relative_to(checkout)
        """The project's folder in the copy."""
        spellings = "|".join(re.escape(each) for each in (str(checkout), checkout.as_posix()))
        flags = re.IGNORECASE if sys.platform == "win32" else 0
        self._mention = re.compile(rf"(?<![\w.])(?:{spellings})(?![\w.-])", flags)

    def game_in_copy(self, game: Game) -> Game:
        changes: dict[str, object] = {"play": None}
        if game.record:
            program, *arguments = game.record
            changes["record"] = [self._program(program), *map(self._argument, arguments)]
        if game.tuning_file:
            changes["tuning_file"] = self._path(game.tuning_file.replace("\\", "/"))
        if game.engine:
            changes["project"] = inside = self._path(game.project.replace("\\", "/"))
            if not Path(os.path.realpath(self.folder / inside)).is_relative_to(self._copy):
                raise Refusal(f"The game's folder, {game.project}, is not in this repository. Record it as it is.")
        return game.model_copy(update=changes)

    def _program(self, written: str) -> str:
        """One that git does not track may be today's build of the game, unless it is an installed tool."""
        in_copy = self._path(written)
        today = find_program(os.path.expanduser(written), self._project)
        if today is None or written == "runbox":
            return _escaped(in_copy, written)
        environment = next((each for each in Path(today).parents if os.path.isfile(each / "pyvenv.cfg")), None)
        for each in [environment] if environment else _other_environments(Path(today)):
            self._refuse_editable_install(each)
        if not _resolved(Path(today)).is_relative_to(self._checkout):
            return _escaped(in_copy, written)
        found = find_program(in_copy, self.folder)
        if found and Path(found).is_relative_to(self._copy):
            return _escaped(in_copy, written)
        if environment is None and "node_modules" not in Path(today).parts:
            raise Refusal(
                f"{written} is not in that commit, and today's may be a build of today's game. Have the record command "
                "build the game. If it is only a tool, keep it outside the repository."
            )
        return _escaped(today, written)

    def _refuse_editable_install(self, environment: Path) -> None:
        for packages in (*environment.glob("lib/*/site-packages"), *environment.glob("*/site-packages")):
            for file in (*packages.glob("*.pth"), *packages.glob("__editable__*.py")):
                with suppress(OSError):
                    text = file.read_text("utf-8", "replace")
                    if self._mention.search(text.replace("\\\\", "\\")):
                        raise Refusal(
                            f"{file} makes Python import today's game, and not that commit's. "
                            "Record with an environment that has no editable install of it."
                        )

    def _argument(self, written: str) -> str:
        """A path may be all of it, or follow an equals sign, or stand in a line for a shell."""
        name, equals, value = written.rpartition("=")
        if "{" not in value and (moved := self._path(value)) != value:
            return name + equals + _escaped(moved, value)
        copy = _escaped(self._copy.as_posix(), "")
        return self._mention.sub(lambda _: copy, written)

    def _path(self, written: str) -> str:
        """An absolute path into the checkout leads into the copy, and a relative one out of it leads where it did."""
        path = Path(os.path.expanduser(written))
        if not path.is_absolute() and ".." not in path.parts:
            return written
        today = _resolved(self._project / path)
        if today.is_relative_to(self._checkout):
            return str(self._copy / today.relative_to(self._checkout))
        return written if path.is_absolute() else str(today)


def _other_environments(program: Path) -> list[Path]:
    """Where a program outside a virtual environment may take Python's packages from."""
    if not program.name.lower().startswith("py"):
        # A script starts the Python of the environment that is active.
        return [Path(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if os.environ.get(name)]
    prefix = program.parent.parent
    of_pyenv = prefix.glob("versions/*") if program.parent.name == "shims" else ()
    return [program.parent, prefix, *of_pyenv, Path(os.environ.get("PYTHONUSERBASE") or site.getuserbase())]


def _resolved(path: Path) -> Path:
    """A file that is a link stays one, as a virtual environment's Python is a link to the system's."""
    if os.path.isdir(path):
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def _escaped(path: str, written: str) -> str:
    """A brace in a folder's name is no placeholder. Those in what was written are."""
    return path if "{" in written else path.replace("{", "{{").replace("}", "}}")
