"""The one number that a run is shown by: the game's leading measure, or else `measured`."""

from typing import NamedTuple

from runbox_desktop.core.comparing.comparison import MeasureChange, measured_since
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tracks.named_measures import Measures, MeasureValue


class Leading(NamedTuple):
    run: Item
    name: str
    """Such as "height", or "jump to land, x"."""
    measure: MeasureValue | None
    """None where `measured` leads."""

    @classmethod
    def of(cls, run: Item, measures: Measures) -> "Leading":
        for name, measure in measures.items():
            if measure.leads:
                return cls(run, name, measure)
        return cls(run, run.rule.title, None)

    @property
    def value(self) -> float | None:
        return self.measure.value if self.measure else self.run.measured

    def since(self, other: "Leading | None") -> float | None:
        """None unless the two are of one thing, in one unit."""
        if other is None:
            return None
        if self.measure is None and other.measure is None:
            return measured_since(other.run, self.run)
        return MeasureChange(self.name, other.measure, self.measure).change.delta
