"""What the command line asks of the window, which it can't import."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from runbox_desktop.core.verdicts.verdict import Answer, Judged
from runbox_desktop.services.projects.project import Project


class Question(BaseModel, frozen=True, defer_build=True):
    """It travels to an open window as one line of JSON, and so does its reply."""

    version: Literal[1] = 1
    a: Judged
    b: Judged
    text: str
    blind: bool = False
    timeout: float | None = None
    by_hand: bool = False


class Reply(BaseModel, frozen=True, defer_build=True):
    answer: Answer | None = None
    """In the sides that were asked, wherever they were shown."""
    winner: str | None = None
    note: str | None = None
    reason: str | None = None
    """Why there is no answer."""
    by_hand: bool = False
    """The answer was given by playing the game."""


@dataclass(frozen=True, slots=True)
class OpenRequest:
    project: Project | None = None
    a: str | None = None
    b: str | None = None
    tick: int | None = None
    sample: bool = False
    question: Question | None = None
    sample_game: bool = False
    """In place of our window, open the one in which the sample platformer is played."""


OpenWindow = Callable[[OpenRequest], Reply | None]
