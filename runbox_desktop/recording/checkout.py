"""Which commit of the game a run was recorded from."""

import subprocess
from pathlib import Path

from runbox_desktop.core.extras import Commit
from runbox_desktop.system.environment import child_environment, outside_the_bundle
from runbox_desktop.system.programs import find_program

_SECONDS = 10
_HEAD = "# branch.oid "


def source_of(folder: Path) -> Commit | None:
    """None outside a git checkout. Files that git does not track leave it clean, as the runs themselves may be such."""
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return None
    if (git := find_program("git", Path.home())) is None:
        return None
    # A checkout's own settings could name a program for git to run.
    status = ["--no-optional-locks", "-c", "core.fsmonitor=false", "status", "--porcelain=v2", "--branch", "-uno"]
    try:
        with outside_the_bundle():
            lines = (
                subprocess.run(
                    [git, *status],
                    cwd=folder,
                    env=child_environment(),
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                .stdout.decode(errors="replace")
                .splitlines()
            )
    except (OSError, subprocess.TimeoutExpired):
        return None
    commit = next((line.removeprefix(_HEAD) for line in lines if line.startswith(_HEAD)), "")
    return Commit(commit, any(not line.startswith("#") for line in lines)) if commit.isalnum() else None
