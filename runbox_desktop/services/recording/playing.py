"""Playing one take into a folder that nobody else sees."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.locks import file_lock

WORKPLACE = Path(".runbox", "recording")
_MOST_TRIES = 3


def play_take(harness: Harness, take: Take, folder: Path, watch: Watch, set_live: Tuning | None = None) -> str:
    """Into a folder whose parent is ours too. Returns the end of the game's output, or raises GameFault.

    The values of `set_live` are set on the running game, before its first tick.
    """
    tries_left = _MOST_TRIES
    while True:
        tries_left -= 1
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with harness.run(take, folder, watch) as game:
                if set_live:
                    game.set_values(set_live)
                game.play_take()
                return game.log
        except GameFault as fault:
            if not (fault.try_again and tries_left):
                raise


def wait_for_turn(
    project: Project,
    harness: Harness,
    turn: ExitStack,
    takes_run_dir: Callable[[], bool],
    check_cancelled: Callable[[], None],
) -> None:
    """A harness that may choose its own folder runs alone until `turn` closes, or its runs could not be told apart."""
    while not takes_run_dir():
        check_cancelled()
        with suppress(TimeoutError):
            turn.enter_context(file_lock(project.folder / WORKPLACE / f"{harness.name[:100]}.lock", 0.03))
            return


@contextmanager
def stage_in(project: Project) -> Iterator[Path]:
    """A free path for what must not be seen until it is whole."""
    workplace = project.folder / WORKPLACE
    with writing_in(workplace):
        workplace.mkdir(parents=True, exist_ok=True)
        with scratch_in(workplace) as stage:
            yield stage
