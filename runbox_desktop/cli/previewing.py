"""What the commands that play previews share."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from runbox_desktop.cli.command import Arguments
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import agree_by_typing, check_on_behalf
from runbox_desktop.services.projects.project import Project

if TYPE_CHECKING:
    from runbox_desktop.services.previews.previewer import Previewer


def add_keep(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep", action="append", default=[], metavar="MEASURE", help="hold it at the start's value; repeatable"
    )
    parser.add_argument(
        "--by", action="append", default=[], metavar="NAME", help="a number to move for --keep; default: the strongest"
    )


def kept_and_by(arguments: Arguments) -> tuple[list[str], list[str]]:
    if arguments.by and not arguments.keep:
        raise Refusal("--by names the numbers that keep a measure. Add --keep MEASURE.")
    return list(dict.fromkeys(arguments.keep)), names_in(arguments.by)


def names_in(texts: Sequence[str]) -> list[str]:
    """Each text is a name, or several with commas between them."""
    return list(dict.fromkeys(name.strip() for text in texts for name in text.split(",")))


@contextmanager
def previewer_at_prompt(
    project: Project, harness: Harness, takes: Sequence[Take]
) -> Iterator[tuple["Previewer", Callable[[], None]]]:
    """Gives a previewer and its check for Ctrl+C. Previews need the same agreement as recording these takes."""
    # NumPy takes longer to load than most commands take to run.
    from runbox_desktop.services.previews.previewer import Previewer

    for take in takes:
        check_on_behalf(project, harness, take)
    agree_by_typing(project, harness.name, "record", harness.needed_command("record"))
    setting = settings.load().game(project, harness.name)
    previewer = Previewer(project, harness, ProjectFile(project.folder), setting)
    with interruptible() as check_cancelled, closing(previewer):
        yield previewer, check_cancelled
