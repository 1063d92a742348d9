"""Finding Godot on this computer."""

import glob
import os
import re
import sys
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.system.programs import find_program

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
_HOW = "Give the Godot 4 program with `runbox init --godot PATH`, in Game › Set Up Recording, or in the variable GODOT."


def find_godot(setting: str | None, *, c_sharp: bool = False) -> str:
    for given, where in ((os.environ.get("GODOT"), "The variable GODOT"), (setting, "The setting for Godot")):
        if given:
            given = os.path.expanduser(given.strip('"'))
            given = f"{given.rstrip('/')}/Contents/MacOS/Godot" if given.rstrip("/").endswith(".app") else given
            if found := find_program(given, Path.cwd()):
                return found
            raise Refusal(f"{where} is {given}, which was not found or may not be run. {_HOW}")
    for name in ["godot-mono"] * c_sharp + ["godot4", "godot"]:
        if found := find_program(name, Path.home()):
            return found
    patterns = (os.path.expandvars(os.path.expanduser(each)) for each in _USUAL.get(sys.platform, _USUAL["linux"]))
    files = [each for pattern in patterns for each in glob.glob(pattern) if os.path.isfile(each)]
    if programs := [each for each in files if os.access(each, os.X_OK) and not re.search("_v3|console", each)]:
        return max(programs, key=lambda each: (("mono" in each) == c_sharp, _version_in(os.path.basename(each))))
    raise Refusal(f"Godot was not found. {_HOW}")


def _version_in(name: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", name.partition("-")[0])]


def check_version(program: str, said: str) -> None:
    if not re.search(r"^4\.\d", said, re.MULTILINE):
        raise Refusal(f"{program} is not Godot 4. Asked for its version, it says {excerpt(said)}. {_HOW}")
