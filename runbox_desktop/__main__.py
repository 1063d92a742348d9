"""The `runbox` executable."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from runbox_desktop.core.errors import MissingLibrary
from runbox_desktop.system.extras import needing_extra
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.garbage import collect_less_often
from runbox_desktop.system.scripts import run_script

if TYPE_CHECKING:
    from runbox_desktop.services.projects.open_request import OpenRequest, Reply
    from runbox_desktop.services.projects.project import Project


def _open_window(opening: "OpenRequest") -> "Reply | None":
    try:
        # Only here, so that no other command loads Qt.
        if opening.sample_game:
            from runbox_desktop.ui.sample_game import play_sample

            play_sample()
            return None
        from runbox_desktop.ui.app import run_window
    except ImportError as error:
        raise MissingLibrary(error) from error
    return run_window(opening)


def _serve_agent(project: "Project") -> None:
    with needing_extra("mcp", "`runbox mcp`"):
        from runbox_desktop.mcp.server import serve
    serve(project)


def _launcher_log() -> TextIO:
    """A file that takes the place of the standard streams."""
    try:
        folder = user_folder("log")
        folder.mkdir(parents=True, exist_ok=True)
        return open(folder / "launcher.log", "w", encoding="utf-8", buffering=1)
    except OSError:
        return open(os.devnull, "w", encoding="utf-8")


def main(argv: Sequence[str] | None = None) -> int:
    collect_less_often()
    # A windowed program on Windows has no streams, and the reason for a refusal would be lost.
    if sys.stdout is None or sys.stderr is None:
        log = _launcher_log()
        sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log
    argv = sys.argv[1:] if argv is None else argv
    # A playtest starts its game hundreds of times, and the commands take ten times as long to load as Python does.
    if len(argv) > 1 and argv[0] == "python" and os.path.isfile(argv[1]):
        return run_script(Path(argv[1]), argv[2:])
    from runbox_desktop.cli.main import run

    return run(argv, _open_window, _serve_agent)


if __name__ == "__main__":
    sys.exit(main())
