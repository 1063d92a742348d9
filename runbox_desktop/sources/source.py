"""What the rest of the app needs from one kind of source."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.runs.item import Item
from runbox_desktop.presentation.descriptions import Changes, Facts
from runbox_desktop.sources.following import Follower


class Location(Protocol):
    """A project, as far as a source knows it."""

    @property
    def folder(self) -> Path: ...
    @property
    def is_ledger(self) -> bool: ...
    def locator(self) -> Callable[[], Path]: ...


class Describer(NamedTuple):
    facts: Callable[[Any], Facts]
    changes: Callable[[Any, Any, Comparison], Changes]
    """Of A and B."""


class Source(NamedTuple):
    follower: Callable[[Location], Follower | None]
    """What finds and watches its items, or None in a project that can have none."""
    kinds: dict[type[Item], Describer]
    is_output: bool = True
    """Its items are what `list`, `check` and the CSV export cover."""
