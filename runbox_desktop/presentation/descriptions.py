"""How a source describes one of its items, or the change between two, for any front end to lay out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from runbox_desktop.core.comparing.comparison import Change, Comparison
from runbox_desktop.core.comparing.matching import differing_spans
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
    name_in_json: str | None = None
    """Where programs know it by another name than people see."""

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
    """None of them is folded away when it did not change, as someone asked for each of these measures."""
    rows = []
    for each in comparison.measures:
        row = ChangeRow.of(each.change)
        rows.append(row._replace(name=with_unit(each.name, each.unit), quiet=False, measure=each.name))
        if timed := each.in_milliseconds:
            rows.append(ChangeRow.of(timed, _whole)._replace(name=with_unit(each.name, "ms"), quiet=False))
    return rows


def span_rows(comparison: Comparison) -> list[ChangeRow]:
    """A measure's value is that of one span. Where a run has several, these are the rows of each that differs."""
    rows = []
    for each in comparison.measures:
        if each.a and each.b and each.a.rule and not each.why_unlike:
            for change in differing_spans(each.a.spans, each.b.spans, each.a.rule.by):
                name = with_unit(f"{each.name}, {change.name}", each.unit)
                rows.append(ChangeRow.of(change)._replace(name=name, measure=each.name))
    a, b = comparison.a, comparison.b
    if comparison.measured.subtracts:
        for change in differing_spans(a.measurement.spans, b.measurement.spans, a.rule.by):
            rows.append(ChangeRow.of(change)._replace(name=f"{a.rule.title}, {change.name}"))
    return rows


def _whole(value: float | None, *, signed: bool = False) -> str:
    return amount(None if value is None else round(value), signed=signed)
