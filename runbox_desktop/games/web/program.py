"""Finding an installed Chrome, Edge or Chromium."""

import os
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.programs import find_program

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_PLACES = (
    *(
        f"%{folder}%/{program}"
        for program in ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA")
    ),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Google Chrome", "Microsoft Edge", "Chromium")),
)


def find_browser(setting: str | None = None) -> str:
    """`setting` is the program that the user chose."""
    given = os.environ.get("RUNBOX_BROWSER")
    names = [given] if given else [setting or "", *_NAMES, *map(os.path.expandvars, _PLACES)]
    for name in filter(None, names):
        if name.endswith(".app"):
            name = f"{name}/Contents/MacOS/{Path(name).stem}"
        if found := find_program(name, Path.home()):
            return found
    raise Refusal(
        "No Chrome, Edge or Chromium was found. Give the path of one with `runbox init --web PATH`, or in the "
        "variable RUNBOX_BROWSER."
    )
