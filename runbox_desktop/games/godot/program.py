"""Finding Godot on this computer."""

import glob
import os
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.system.child import Launch, run_child
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.programs import find_program, refuse_shell_characters

Version = tuple[int, int]
OLDEST = (4, 3)

_USUAL = {
    "win32": [
        *(f"{place}/{below}Godot*.exe" for place in ("~/Downloads", "~/Desktop", "~") for below in ("", "Godot*/")),
        *("%ProgramFiles%/Godot*/Godot*.exe", "%LOCALAPPDATA%/Programs/Godot*/Godot*.exe", "C:/Godot*/Godot*.exe"),
        "%LOCALAPPDATA%/Microsoft/WinGet/Packages/GodotEngine*/Godot*.exe",
        "%ProgramFiles(x86)%/Steam/steamapps/common/Godot Engine/godot*.exe",
    ],
    "darwin": [
        f"{place}/Godot*.app/Contents/MacOS/Godot"
        for place in ("/Applications", "~/Applications", "~/Downloads", "~/Library/*/Steam/steamapps/common/Godot*")
    ],
    "linux": [
        *(
            f"{place}/{below}Godot_v4*"
            for place in ("~/Downloads", "~/.local/bin", "/opt")
            for below in ("", "Godot*/")
        ),
        "~/.local/share/Steam/steamapps/common/Godot Engine/godot.*",
    ],
}
_HOW = "Give the Godot 4 program with `runbox init --godot PATH`, or in the variable GODOT."


def find_godot(setting: str | None, *, c_sharp: bool = False, version: Version | None = None) -> str:
    """One that was named comes first. Of the others, one whose name has the project's version is preferred."""
    if variable := os.environ.get("GODOT"):
        return _named_program(variable, "The variable GODOT")
    if setting:
        return _named_program(setting, "The setting for Godot")
    names = ["godot-mono", "godot4", "godot"] if c_sharp else ["godot4", "godot"]
    on_path = [found for name in names if (found := find_program(name, Path.home()))]
    # The kind of build that the project needs comes first, .NET or not, and of each kind the newest.
    installed = sorted(_installed(), key=lambda each: (_is_dotnet(each) == c_sharp, _version_in(each)), reverse=True)
    matching = [each for each in installed if tuple(_version_in(each)[:2]) == version]
    if c_sharp:
        matching = [each for each in matching if _is_dotnet(each)]
    if programs := [*matching, *on_path, *installed]:
        return programs[0]
    raise Refusal(f"Godot was not found. {_HOW}")


def _named_program(given: str, where: str) -> str:
    """`where` says who named it, for the refusal."""
    path = os.path.expanduser(given.strip('"'))
    if path.rstrip("/").endswith(".app"):
        path = f"{path.rstrip('/')}/Contents/MacOS/Godot"
    if found := find_program(path, Path.cwd()):
        return found
    raise Refusal(f"{where} is {path}, which was not found or may not be run. {_HOW}")


def _is_dotnet(program: str) -> bool:
    return "mono" in program


def _installed() -> list[str]:
    """Those in the usual places, without Godot 3 and the console wrapper that Windows has beside each."""
    patterns = (os.path.expandvars(os.path.expanduser(each)) for each in _USUAL.get(sys.platform, _USUAL["linux"]))
    files = [each for pattern in patterns for each in glob.glob(pattern) if os.path.isfile(each)]
    return [each for each in files if os.access(each, os.X_OK) and not re.search("_v3|console", each)]


def _version_in(program: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", os.path.basename(program).partition("-")[0])]


def version_of(program: str) -> Version:
    """Refuses a program that is not Godot 4.3 or newer."""
    return _version_of(program, file_stamp(Path(program)))


@cache
def _version_of(program: str, _stamp: object) -> Version:
    """The stamp is only a part of the cache's key, so that a program which was replaced is asked again."""
    said = run_child(Launch([program, "--headless", "--version"], Path.home(), {}), 60, lambda _: None).output
    found = re.search(r"^4\.(\d+)", said, re.MULTILINE)
    if not found:
        raise Refusal(f"{program} is not Godot 4. Asked for its version, it says {excerpt(said)}. {_HOW}")
    if (version := (4, int(found[1]))) < OLDEST:
        raise Refusal(f"{program} is Godot 4.{found[1]}, and Runbox Desktop needs 4.{OLDEST[1]} or newer. {_HOW}")
    return version


def godot_launch(program: str, project: GodotProject, flags: Sequence[str], variables: Mapping[str, str]) -> Launch:
    refuse_shell_characters(program, [str(project.folder), *flags])
    if "%20" in str(project.folder):
        raise Refusal(f"Godot reads the %20 in {project.folder} as a space, and can't find it. Rename that folder.")
    return Launch([program, "--path", str(project.folder), *flags], project.folder, variables)
