"""What both executables of the standalone build run."""

import os
import sys
from typing import TextIO

from runbox_desktop import disk
from runbox_desktop.__main__ import main


def stand_in() -> TextIO:
    try:
        folder = disk.user_folder("log")
        folder.mkdir(parents=True, exist_ok=True)
        return open(folder / "launcher.log", "w", encoding="utf-8", buffering=1)
    except OSError:
        return open(os.devnull, "w", encoding="utf-8")


if __name__ == "__main__":
    # A windowed program on Windows has no streams, and the reason for a refusal would be lost.
    if sys.stdout is None or sys.stderr is None:
        log = stand_in()
        sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log
    sys.exit(main())
