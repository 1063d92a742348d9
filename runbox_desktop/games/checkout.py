"""The commits of a game: the one that is checked out, one that a person names, and those to choose from."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import Commit
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.git import checkout_of, git_text

_HEAD, _BRANCH = "# branch.oid ", "# branch.head "
_MOST_BRANCHES, _MOST_COMMITS = 50, 50
_LONGEST_SUBJECT = 200


class Revision(NamedTuple):
    """A branch or a commit to choose."""

    commit: Commit
    made_at: datetime


def source_of(folder: Path) -> Commit | None:
    """None outside a git checkout. Files that git does not track leave it clean, as the runs themselves may be such."""
    if checkout_of(folder) is None:
        return None
    try:
        lines = git_text(folder, "status", "--porcelain=v2", "--branch", "-uno").split("\n")
        commit, branch = _after(_HEAD, lines), _after(_BRANCH, lines)
        if not commit.isalnum():
            return None
        subject = _subject_of(folder, commit)
    except Refusal:
        return None
    has_changes = any(not line.startswith("#") for line in lines)
    return Commit(commit, has_changes, None if branch == "(detached)" else branch, subject)


def find_commit(folder: Path, revision: str) -> Commit:
    """`revision` is anything that git takes for a commit, such as a branch, a tag or HEAD~2."""
    if checkout_of(folder) is None:
        raise Refusal(f"{folder} is not in a git repository, so it has no other commit. Leave out --at.")
    unknown = Refusal(
        f"There is no commit or branch {excerpt(revision)} here. `git branch --all` and `git log` list them. "
        "If it is only on a server, fetch it first."
    )
    if not revision or revision.startswith(("-", "^")) or not revision.isprintable():
        raise unknown
    # This fails with git's own reason if the repository can't be read at all.
    git_text(folder, "rev-parse", "--git-dir")
    try:
        named = git_text(folder, "rev-parse", "--verify", revision)
        commit = git_text(folder, "rev-parse", "--verify", f"{named}^{{commit}}")
    except Refusal:
        raise unknown from None
    branch = None
    with suppress(Refusal):
        branch = _branch_in(git_text(folder, "rev-parse", "--verify", "--symbolic-full-name", revision))
    return Commit(commit, False, branch, _subject_of(folder, commit), at=revision)


def revisions_of(folder: Path) -> list[Revision]:
    """The branches, and then the checkout's recent commits that changed this folder. Both come newest first."""
    fields = "--format=%(objectname)%00%(committerdate:unix)%00%(refname)%00%(symref)%00%(contents:subject)"
    branches = git_text(
        folder,
        "for-each-ref",
        "--sort=-committerdate",
        f"--count={_MOST_BRANCHES}",
        fields,
        "refs/heads",
        "refs/remotes",
    )
    found = []
    for line in filter(None, branches.split("\n")):
        commit, seconds, reference, points_to, subject = line.split("\0", 4)
        if not points_to:
            branch = _branch_in(reference)
            found.append(Revision(Commit(commit, False, branch, _shortened(subject), at=branch), _time(seconds)))
    recent = ""
    # A branch without commits has no HEAD.
    with suppress(Refusal):
        recent = git_text(folder, "rev-list", f"-{_MOST_COMMITS}", "--format=%H%x00%ct%x00%s", "HEAD", "--", ".")
    for line in recent.split("\n"):
        if line.count("\0") >= 2:
            commit, seconds, subject = line.split("\0", 2)
            found.append(Revision(Commit(commit, False, None, _shortened(subject), at=commit[:8]), _time(seconds)))
    return found


def _after(prefix: str, lines: list[str]) -> str:
    return next((line.removeprefix(prefix) for line in lines if line.startswith(prefix)), "")


def _subject_of(folder: Path, commit: str) -> str | None:
    """`git log` could run a program that checks signatures, and `rev-list` never does."""
    printed = git_text(folder, "rev-list", "-1", "--encoding=UTF-8", "--format=%s", commit, "--")
    return _shortened(printed.partition("\n")[2])


def _shortened(subject: str) -> str | None:
    return " ".join(subject.split())[:_LONGEST_SUBJECT] or None


def _branch_in(reference: str) -> str | None:
    for prefix in ("refs/heads/", "refs/remotes/"):
        if reference.startswith(prefix):
            return reference.removeprefix(prefix)
    return None


def _time(seconds: str) -> datetime:
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return datetime(2000, 1, 1, tzinfo=UTC)
