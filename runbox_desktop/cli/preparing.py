"""What the commands that set a game up share: the question before an import, and a bar that names each step."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from runbox_desktop.cli.output import complain, plain
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.recording.batch import Progress

if TYPE_CHECKING:
    from runbox_desktop.services.setup.trials import Report


def ask_before_preparing(harness: Harness) -> None:
    """Where nobody can answer, the question is only a remark."""
    question = harness.question_before_preparing()
    if question is None:
        return
    complain(f"runbox: {question}")
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print("Go on? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refusal("Nothing was started. To use another version, name its program with `runbox init`.")


@contextmanager
def step_bar() -> Iterator[tuple[Progress, "Report"]]:
    """Shows each step that is reported on stderr, when that is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    bars = Bars(console=console, transient=True, redirect_stdout=False, disable=not console.file.isatty())
    with interruptible() as check_cancelled, bars:

        def report(text: str, share: float | None) -> None:
            title = escape(plain(text)[:70])
            # A bar that has had a total can't lose it again.
            if not bars.tasks or (bars.tasks[0].total is None) != (share is None):
                for task in bars.task_ids:
                    bars.remove_task(task)
                bars.add_task(title, total=None if share is None else 1)
            bars.update(bars.task_ids[0], description=title, completed=share)

        yield Progress(check_cancelled, ticks=lambda done, total: report("Recording", done / total)), report
