"""How a source describes one of its items, or the change between two, for any front end to lay out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from runbox_desktop.core.comparison import Change, Comparison
from runbox_desktop.core.text import scalar
from runbox_desktop.presentation.numbers import NEGLIGIBLE, amount


class Fact(NamedTuple):
    name: str
    text: str
    tone: Literal["text", "dim", "good", "warn", "bad"] = "text"
    file: str | None = None
    """A text file that a click opens."""
    more: tuple[str, ...] = ()
    """Further columns."""


Facts = Mapping[str, Sequence[Fact]]
"""Section by section."""


class ChangeRow(NamedTuple):
    name: str
    a: str
    b: str
    difference: str
    changed: bool

    @classmethod
    def of(cls, change: Change, show: Callable[..., str] = amount) -> "ChangeRow":
        changed = abs(change.delta or 0) >= NEGLIGIBLE
        return cls(change.name, show(change.a), show(change.b), show(change.delta, signed=True), changed)

    @property
    def cells(self) -> tuple[str, str, str, str]:
        return self[:4]


class Changes(NamedTuple):
    """B − A."""

    headline: tuple[str, str] | None
    """A figure, and what it is."""
    sections: Mapping[str, Sequence[ChangeRow]]
    remarks: Sequence[str] = ()


def tuning_rows(comparison: Comparison) -> list[ChangeRow]:
    return [ChangeRow.of(change, scalar)._replace(changed=change.delta is not None) for change in comparison.tuning]
