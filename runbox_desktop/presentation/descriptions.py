"""How a source describes one of its items, or the change between two, for any front end to lay out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from runbox_desktop.core.comparison import Change, Comparison
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import scalar
from runbox_desktop.presentation.numbers import ABOUT_ZERO, NEGLIGIBLE, amount, difference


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
    quiet: bool = False
    """Both sides are the same, or empty, so it can be folded away."""
    measure: str | None = None
    """The name of the measure that it is of."""

    @classmethod
    def of(cls, change: Change, show: Callable[..., str] = amount) -> "ChangeRow":
        changed = abs(change.delta or 0) >= NEGLIGIBLE
        quiet = change.a == change.b or (change.delta is not None and not changed)
        is_amount = show is amount and changed
        delta = difference(change.delta, number(change.b)) if is_amount else show(change.delta, signed=True)
        return cls(change.name, show(change.a), show(change.b), delta, changed and delta != ABOUT_ZERO, quiet)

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
    rows = ((ChangeRow.of(change, scalar), change) for change in comparison.tuning)
    return [row._replace(changed=change.delta is not None, quiet=False) for row, change in rows]


def with_unit(name: str, unit: str | None) -> str:
    return f"{name} ({unit})" if unit else name


def measure_rows(comparison: Comparison) -> list[ChangeRow]:
    """Someone asked for each of these, so that it did not change is news too."""
    return [
        ChangeRow.of(each.change)._replace(name=with_unit(each.name, each.unit), quiet=False, measure=each.name)
        for each in comparison.measures
    ]
