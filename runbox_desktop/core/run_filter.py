"""The words that find runs, in the window's filter and in `list --filter`."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

from runbox_desktop.core.item import Item
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import number
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.text import scalar

_SIGN = r"(<=|>=|<|>|=)"
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "=": operator.eq}
_DECIMALS_SHOWN = 3

MeasureLookup = Callable[[Item, Callable[[str], bool]], Mapping[str, float | None]]
"""A run's values of the measures whose names are wanted. It may read the run's tracks."""


def facet_word(name: str, value: object) -> str:
    """What to type to find the runs that have this value."""
    return _as_typed(f"{name}={scalar(value)}")


def _as_typed(text: str) -> str:
    return "_".join(text.split()).replace("−", "-")


class RunFilter:
    def __init__(self, query: str, verdicts: Verdicts, measures: MeasureLookup) -> None:
        self.words = re.sub(rf"\s*{_SIGN}\s*", r"\1", query.casefold()).split()
        self._verdicts, self._measures = verdicts, measures

    def __call__(self, run: Item) -> bool:
        standing = self._verdicts.standing_of(run.key)
        text = f"{run.key} {run.label} {run.status} {'kept' * run.kept}"
        if standing:
            text += f" {standing.mark or ''} {standing.note}"
        if not isinstance(run, Run):
            text += f" {' '.join(map(str, run.tuning.values()))}"
        text = text.casefold()
        return all(self._holds(run, word, text) for word in self.words)

    def _holds(self, run: Item, word: str, text: str) -> bool:
        name, *rest = re.split(_SIGN, _as_typed(word), maxsplit=1)
        if not rest:
            return word in text
        sign, typed = rest

        def is_meant(each: str) -> bool:
            return _as_typed(each).casefold() == name

        tuned: list[Any] = [value for each, value in run.facets.items() if is_meant(each)]
        measured = [] if tuned else [*self._measures(run, is_meant).values()]
        measured += [getattr(run, name)] if not tuned and name in ("measured", "claimed", "drift", "frames") else []
        if not (tuned or measured):
            return word in text
        try:
            limit = float(typed)
        except ValueError:
            return sign == "=" and any(_as_typed(scalar(value)).casefold() == typed for value in tuned)
        # A measure is compared as it is shown, so that what a person reads can be typed.
        decimals = max(_DECIMALS_SHOWN, len(typed.partition(".")[2])) if "e" not in typed else 300
        values = [*map(number, tuned), *(None if each is None else round(each, decimals) for each in measured)]
        as_shown = sign == "=" and any(_as_typed(scalar(value)).casefold() == typed for value in tuned)
        return as_shown or any(value is not None and _ORDERS[sign](value, limit) for value in values)
