"""Starting a program that talks in lines, as a person would at a prompt."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from runbox_desktop.system.pipes import Pipes
from runbox_desktop.system.process_groups import ProcessGroups

_PLAIN = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}

if sys.platform == "win32":

    def start_at_terminal(
        groups: ProcessGroups, command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> tuple[subprocess.Popen[bytes], Pipes]:
        process = groups.start(command, folder, {**environment, **_PLAIN}, subprocess.STDOUT)
        return process, Pipes(process)

else:
    import termios

    def start_at_terminal(
        groups: ProcessGroups, command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> tuple[subprocess.Popen[bytes], Pipes]:
        """Into a pipe, most programs print nothing until their buffer is full."""
        ours, theirs = os.openpty()
        try:
            modes = termios.tcgetattr(theirs)
            modes[1] &= ~termios.OPOST
            modes[3] &= ~termios.ECHO
            termios.tcsetattr(theirs, termios.TCSANOW, modes)
            process = groups.start(command, folder, {**environment, **_PLAIN}, theirs, theirs)
        except BaseException:
            os.close(ours)
            raise
        finally:
            os.close(theirs)
        return process, Pipes(process, ours)
