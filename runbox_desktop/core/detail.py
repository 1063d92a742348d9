"""What sets a ledger entry, a batch or an episode apart from a recorded run.

Each is a Run with a Detail, so that one tree, one bay and one verdict panel serve them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from runbox_desktop.core.divergence import Divergence

ChangeRow = tuple[str, str, str, str]
"""The name, A, B and B − A."""


class Fact(NamedTuple):
    name: str
    text: str
    tone: Literal["text", "dim", "good", "warn", "bad"] = "text"
    file: str | None = None
    """A text file that a click opens."""


class Changes(NamedTuple):
    """B − A, ready to show."""

    headline: tuple[str, str] | None
    """A figure, and what it is."""
    sections: Mapping[str, Sequence[ChangeRow]]
    remarks: Sequence[str] = ()
    divergence: Divergence | None = None


class Detail(ABC):
    __slots__ = ()
    unit: ClassVar[str]
    """What one tick is."""
    listed: ClassVar[bool] = True
    """It has a row in the tree."""

    @property
    @abstractmethod
    def arena(self) -> tuple[str, str]:
        """Only those of one arena can be compared."""

    @property
    @abstractmethod
    def status(self) -> str:
        """One word, or none."""

    @property
    @abstractmethod
    def figure(self) -> str:
        """Its number in the tree."""

    @property
    def why_unjudgeable(self) -> str | None:
        """Reads on from its label."""
        return None

    @property
    def alarming(self) -> bool:
        """Its status is bad news."""
        return self.why_unjudgeable is not None

    @property
    def file(self) -> str:
        """The one file that it is read from, if there is one."""
        return ""

    @property
    def has_content(self) -> bool:
        """There is something of it to put in the bay."""
        return True

    @property
    def facets(self) -> Mapping[str, Any]:
        """What it can be filtered by, besides its tuning."""
        return {}

    @abstractmethod
    def facts(self) -> Mapping[str, Sequence[Fact]]:
        """Its card, section by section."""

    @abstractmethod
    def changes(self, b: Any) -> Changes:
        """From this one, as A, to another of its kind."""
