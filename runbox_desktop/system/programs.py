"""Finding another program, the same way with every version of Python."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.environment import child_environment

_PYTHONS = {"python": "python3", "python3": "python"}


def installed_name(program: str) -> str:
    """A project that says `python` or `python3` runs on a system that has only the other."""
    if program in _PYTHONS and not _is_installed(program) and _is_installed(_PYTHONS[program]):
        return _PYTHONS[program]
    return program


def _is_installed(python: str) -> bool:
    # Windows comes with a python3.exe that only opens its store.
    found = find_program(python, Path.home())
    return found is not None and not (sys.platform == "win32" and "WindowsApps" in found)


def own_command() -> list[str]:
    """What starts this installation of runbox, which need not be on the PATH."""
    return [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "runbox_desktop"]


def find_program(program: str, folder: Path) -> str | None:
    """A name is looked for on the PATH, and a relative path from the folder."""
    search = child_environment().get("PATH", os.defpath)
    if sys.platform == "win32":
        found = _find_on_windows(program, folder, search)
    else:
        found = shutil.which(str(folder / program) if os.path.dirname(program) else program, path=search)
    return found and os.path.abspath(found)


def _find_on_windows(program: str, folder: Path, search: str) -> str | None:
    """shutil.which looks in our own working folder first, and its rules for .exe differ between versions."""
    endings = [end for end in os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";") if end]
    has_ending = Path(program).suffix.lower() in endings
    names = [program] if has_ending else [program + end for end in endings]
    places = [] if os.path.dirname(program) else [each.strip('"') for each in search.split(";") if each]
    for place in (*places, ""):
        for name in names:
            if os.path.isfile(folder / place / name):
                return str(folder / place / name)
    return None


def refuse_shell_characters(program: str, texts: Iterable[str]) -> None:
    if not program.lower().endswith((".bat", ".cmd")):
        return
    for text in texts:
        if set(text) & set('&|<>^%!"\n'):
            raise Refusal(f"Windows runs {program} in a shell, which would act on characters in {text}. Name the .exe.")


def program_named(name: str, folder: Path, values: Iterable[str]) -> list[str]:
    """The start of a command of runbox.toml, into which these values were put."""
    if name == "runbox":
        return own_command()
    if found := find_program(installed_name(os.path.expanduser(name)), folder):
        refuse_shell_characters(found, values)
        return [found]
    raise Refusal(
        f"The program “{name}” was not found, or may not be run. Install it, or correct it in runbox.toml. "
        "No shell is used, so each argument is an item of its own."
    )
