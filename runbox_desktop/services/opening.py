"""What the command line asks of the window, which it can't import."""

from collections.abc import Callable
from dataclasses import dataclass

from runbox_desktop.services.project import Project


@dataclass(frozen=True, slots=True)
class Opening:
    project: Project | None = None
    a: str | None = None
    b: str | None = None
    tick: int | None = None
    sample: bool = False


OpenWindow = Callable[[Opening], int]
