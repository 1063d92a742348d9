"""The words that find runs, in the window's filter and in `list --filter`."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import scalar
from runbox_desktop.core.verdicts.standing import Verdicts

_SIGN = r"(<=|>=|<|>|=)"
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge, "=": operator.eq}
_DECIMALS_SHOWN = 3
_OWN_NUMBERS = ("measured", "claimed", "drift", "frames")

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
        text = self._text_of(run)
        return all(self._matches(run, word, text) for word in self.words)

    def _text_of(self, run: Item) -> str:
        """What a plain word is looked for in."""
        parts = [run.key, run.label, run.status]
        if run.kept:
            parts.append("kept")
        if standing := self._verdicts.standing_of(run.key):
            parts += [standing.mark or "", standing.note]
        if not isinstance(run, Run):
            parts += map(str, run.tuning.values())
        return " ".join(parts).casefold()

    def _matches(self, run: Item, word: str, text: str) -> bool:
        """A word such as height>100 is a comparison, if the run has a value of that name."""
        name, *rest = re.split(_SIGN, _as_typed(word), maxsplit=1)
        if not rest:
            return word in text
        sign, typed = rest

        def is_meant(each: str) -> bool:
            return _as_typed(each).casefold() == name

        if tuned := [value for each, value in run.facets.items() if is_meant(each)]:
            if sign == "=" and any(_as_typed(scalar(value)).casefold() == typed for value in tuned):
                return True
            return _any_compares([number(value) for value in tuned], sign, typed)

        measured = list(self._measures(run, is_meant).values())
        if name in _OWN_NUMBERS:
            measured.append(getattr(run, name))
        if not measured:
            return word in text
        # A measure is compared as it is shown, so that what a person reads can be typed.
        if "e" not in typed:
            decimals = max(_DECIMALS_SHOWN, len(typed.partition(".")[2]))
            measured = [round(value, decimals) for value in measured if value is not None]
        return _any_compares(measured, sign, typed)


def _any_compares(values: Sequence[float | None], sign: str, typed: str) -> bool:
    try:
        limit = float(typed)
    except ValueError:
        return False
    return any(value is not None and _ORDERS[sign](value, limit) for value in values)
