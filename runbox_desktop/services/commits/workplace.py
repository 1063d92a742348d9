"""The folder in the cache that holds a commit's files while it is recorded.

A project always gets the same one, so that what is cached by a game's folder, such as its shaders, is made only once.
"""

import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.locks import file_lock

_GLANCE_SECONDS = 0.05


@contextmanager
def workplace_for(project: Project, check_cancelled: Callable[[], None]) -> Iterator[Path]:
    """An empty folder, which is deleted afterwards. This waits while the project's is in use."""
    folder = _top() / hashlib.sha256(project.id.encode()).hexdigest()[:12]
    with ExitStack() as stack:
        with writing_in(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            while not _lock(folder, stack):
                check_cancelled()
            stack.callback(_delete, folder)
            _delete(folder)
            folder.mkdir()
        yield folder


def delete_abandoned() -> None:
    """Deletes the copies that killed processes have left."""
    for folder in _top().glob("*/"):
        with suppress(OSError), ExitStack() as stack:
            if _lock(folder, stack):
                _delete(folder)


def _top() -> Path:
    return Path(os.path.realpath(user_folder("cache") / "commits"))


def _lock(folder: Path, stack: ExitStack) -> bool:
    try:
        stack.enter_context(file_lock(folder.with_suffix(".lock"), _GLANCE_SECONDS))
    except TimeoutError:
        return False
    return True


def _delete(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # What is left is read-only, as a copied save or a build's output can be.
    for parent, folders, names in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *names)):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
