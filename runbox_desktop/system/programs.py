"""Finding another program, the same way with every version of Python."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.environment import child_environment


def find_program(program: str, folder: Path) -> str | None:
    """A name is looked for on the PATH, and a relative path from the folder."""
    search = child_environment().get("PATH", os.defpath)
    if sys.platform == "win32":
        # shutil.which looks in our own working folder first, and its rules for .exe differ between versions.
        endings = os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";")
        names = (
            [program]
            if Path(program).suffix.lower() in filter(None, endings)
            else [program + end for end in endings if end]
        )
        places = [] if os.path.dirname(program) else [each.strip('"') for each in search.split(";") if each]
        found = next(
            filter(os.path.isfile, (str(folder / place / name) for place in (*places, "") for name in names)), None
        )
    else:
        found = shutil.which(str(folder / program) if os.path.dirname(program) else program, path=search)
    return found and os.path.abspath(found)


def refuse_shell_characters(program: str, texts: Iterable[str]) -> None:
    for text in texts if program.lower().endswith((".bat", ".cmd")) else ():
        if set(text) & set('&|<>^%!"\n'):
            raise Refusal(f"Windows runs {program} in a shell, which would act on characters in {text}. Name the .exe.")
