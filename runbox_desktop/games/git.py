"""Reading a git repository. Nothing here writes to it, fetches, or runs a hook, a filter or a pager."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.system.environment import child_environment, outside_the_bundle
from runbox_desktop.system.programs import find_program

_SECONDS = 30
# A checkout's own settings could name a program for git to run.
_FLAGS = ("--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=false")
# A partial clone would fetch what it lacks.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# A git hook sets these, and they would lead away from the folder that is asked about.
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def checkout_of(folder: Path) -> Path | None:
    """The top of the working tree that the folder is in."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


@contextmanager
def running_git(folder: Path, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    program = find_program("git", Path.home())
    if program is None:
        raise Refusal("git was not found. Install it, and put it on the PATH.")
    environment = {name: value for name, value in child_environment().items() if name not in _OF_ANOTHER_REPOSITORY}
    try:
        with outside_the_bundle():
            process = subprocess.Popen(
                [program, *_FLAGS, *arguments],
                cwd=folder,
                env=environment | _OFFLINE,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
    except (OSError, ValueError) as error:
        raise Refusal(f"git can't be started in {folder}: {error}. Check its installation.") from error
    try:
        yield process
    finally:
        process.kill()
        for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
            with suppress(OSError):
                stream.close()
        process.wait()


def git_bytes(folder: Path, *arguments: str) -> bytes:
    """What git prints. If it fails, the refusal has its reason."""
    with running_git(folder, *arguments) as process:
        try:
            output, complaint = process.communicate(timeout=_SECONDS)
        except subprocess.TimeoutExpired as error:
            raise Refusal(f"git did not answer within {_SECONDS} s in {folder}. Try again.") from error
    if process.returncode:
        raise Refusal(f"git can't read {folder}: {complaint.decode(errors='replace').strip()[:400]}")
    return output


def git_text(folder: Path, *arguments: str) -> str:
    return git_bytes(folder, *arguments).decode(errors="replace").strip("\n")
