"""Writing a commit's files into a folder of ours, straight from git's objects."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.git import git_bytes, running_git

_LINK, _SUBMODULE, _PROGRAM = "120000", "160000", "100755"
_CHUNK_BYTES = 1 << 20
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\r?\n")
_MOST_POINTER_BYTES = 1024


class _Entry(NamedTuple):
    mode: str
    object_name: str
    path: Path
    """From the top of the checkout, also in a submodule."""


class CommitFiles:
    def __init__(
        self, checkout: Path, copy: Path, project: Path, left_out: Collection[Path], check_cancelled: Callable[[], None]
    ) -> None:
        """`project` and the folders that are `left_out` are relative to the checkout."""
        self.remarks: list[str] = []
        self._checkout, self._copy, self._project = checkout, copy, project
        self._left_out = left_out
        self._check_cancelled = check_cancelled
        self._links: dict[Path, str] = {}

    def write(self, commit: str) -> None:
        """The links come last, so that no file is written through one."""
        self._write_repository(self._checkout, commit, Path())
        for path, target in self._links.items():
            self._make_link(path, target)

    def _write_repository(self, repository: Path, commit: str, place: Path) -> None:
        entries = [each for each in _entries_of(repository, commit, place) if self._is_wanted(each)]
        git_folder = repository / os.fsdecode(git_bytes(repository, "rev-parse", "--git-common-dir").rstrip(b"\n"))
        with running_git(repository, "cat-file", "--batch") as git:
            for entry in entries:
                self._check_cancelled()
                target = self._copy / entry.path
                target.parent.mkdir(parents=True, exist_ok=True)
                if entry.mode == _SUBMODULE:
                    self._write_submodule(entry, git_folder / "modules" / entry.path.relative_to(place))
                    continue
                size = self._write_object(git, entry, target)
                if entry.mode == _LINK:
                    self._links[entry.path] = os.fsdecode(target.read_bytes())
                elif size <= _MOST_POINTER_BYTES and (pointer := _LFS_POINTER.match(target.read_bytes())):
                    self._replace_pointer(entry.path, pointer[1].decode(), git_folder, commit)
                if entry.mode == _PROGRAM:
                    target.chmod(0o755)

    def _is_wanted(self, entry: _Entry) -> bool:
        """A link on the way to a folder that is left out would lead whoever fills that folder elsewhere."""
        return not any(entry.path.is_relative_to(each) or each.is_relative_to(entry.path) for each in self._left_out)

    def _write_object(self, git: subprocess.Popen[bytes], entry: _Entry, target: Path) -> int:
        """Returns its size."""
        assert git.stdin
        assert git.stdout
        missing = Refusal(
            f"git does not have {entry.path} of that commit. If this is a partial clone, fetch all of it."
        )
        git.stdin.write(f"{entry.object_name}\n".encode())
        git.stdin.flush()
        head = git.stdout.readline().split()
        if len(head) != 3:
            raise missing
        size = left = int(head[2])
        with target.open("wb") as file:
            while left:
                self._check_cancelled()
                chunk = git.stdout.read(min(left, _CHUNK_BYTES))
                if not chunk:
                    raise missing
                left -= file.write(chunk)
        git.stdout.readline()
        return size

    def _write_submodule(self, entry: _Entry, stored: Path) -> None:
        """Its commit is looked for in today's submodule, and where git keeps one that has been removed."""
        today = self._checkout / entry.path
        (self._copy / entry.path).mkdir(exist_ok=True)
        is_checked_out = (today / ".git").exists()
        repository = today if is_checked_out else stored
        if _has_commit(repository, entry.object_name):
            self._write_repository(repository, entry.object_name, entry.path)
        elif is_checked_out:
            raise Refusal(
                f"The submodule {entry.path} lacks its commit {entry.object_name[:8]}. Run `git fetch` in it."
            )
        else:
            self.remarks.append(f"The submodule {entry.path} is not checked out, so it was left empty.")

    def _replace_pointer(self, path: Path, digest: str, git_folder: Path, commit: str) -> None:
        """A pointer stays if it is outside the project, or if the checkout does without that file too."""
        stored, today = git_folder / "lfs" / "objects" / digest[:2] / digest[2:4] / digest, self._checkout / path
        for candidate in (stored, today):
            if _digest_of(candidate) == digest:
                shutil.copyfile(candidate, self._copy / path)
                return
        if path.is_relative_to(self._project) and not _is_pointer(today):
            raise Refusal(f"Git LFS has not downloaded {path} of that commit. Run `git lfs fetch origin {commit}`.")

    def _make_link(self, path: Path, written: str) -> None:
        """A link into the checkout leads into the copy. Any other leads where it does from the checkout."""
        link = self._copy / path
        target = Path(os.path.normpath(self._checkout / path.parent / written))
        if target.is_relative_to(self._checkout):
            target = self._copy / target.relative_to(self._checkout)
        link.unlink()
        try:
            link.symlink_to(target, target.is_dir())
        except OSError:
            # Windows lets few people make links.
            if target.is_file():
                shutil.copyfile(target, link)
            elif target.is_dir() and not link.is_relative_to(target):
                shutil.copytree(target, link)


def _entries_of(repository: Path, commit: str, place: Path) -> list[_Entry]:
    entries = []
    for line in filter(None, git_bytes(repository, "ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")):
        about, _, written = line.partition(b"\t")
        mode, _, object_name = about.decode().split()
        name = written.decode(errors="replace") if sys.platform == "win32" else os.fsdecode(written)
        if not _is_safe(name):
            raise Refusal(f"That commit has a file called {name!r}, which can't be written here. Choose another.")
        entries.append(_Entry(mode, object_name, place / name))
    return entries


def _is_safe(name: str) -> bool:
    if sys.platform == "win32" and not set(name).isdisjoint("\\:"):
        return False
    path = PurePosixPath(name)
    return not path.is_absolute() and not any(part.lower() in ("..", ".git") for part in path.parts)


def _has_commit(repository: Path, commit: str) -> bool:
    with suppress(Refusal):
        git_bytes(repository, "cat-file", "-e", commit)
        return True
    return False


def _digest_of(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _is_pointer(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _MOST_POINTER_BYTES:
            return bool(_LFS_POINTER.match(path.read_bytes()))
    return False
