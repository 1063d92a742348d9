"""A progress bar on stderr, when that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share that is done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.file.isatty()) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share)


def counting_into(bar: Callable[[float], object], total: int) -> Callable[[object], None]:
    """Returns what to call with each of `total` jobs as it ends, to move the bar."""
    ended: list[object] = []

    def count(outcome: object) -> None:
        ended.append(outcome)
        bar(len(ended) / total)

    return count
