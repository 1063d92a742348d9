"""What the tree lists, the bay shows and a verdict is about: a run, a ledger entry, a batch or an episode."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

from runbox_desktop.core.comparing.divergence import Divergence, first_divergence
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.events import NOTE, Event
from runbox_desktop.core.tracks.measure import Measurement, MeasureRule
from runbox_desktop.core.tracks.track_format import View

NOTHING: Mapping[str, Any] = MappingProxyType({})
_NO_RULE = MeasureRule("", "", "")
_NO_SPANS = Measurement(None, None, None, (), None)


class RunFile(NamedTuple):
    """A clip, or tracks, as it was when its folder was read. A file that is written again is another RunFile."""

    path: str
    size: int
    stamp: tuple[int, ...]
    """It begins with the time that the file was last written."""

    @property
    def modified(self) -> int:
        return self.stamp[0]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Item:
    """Each kind of source has a subclass. The window shows whichever of the optional fields are given."""

    kind: ClassVar[str]
    unit: ClassVar[str] = "tick"
    """What one step of its timeline is called."""

    key: str
    """Three names with a / between them. The first two are its place in the tree."""
    label: str
    run_at: datetime
    digest: str
    """A hash of its content, by which a verdict knows it."""
    folder: str
    parent: str | None = None
    """The key of the item that it is a part of. It then has no row in the tree."""

    tuning: Mapping[str, Any] = field(default_factory=lambda: NOTHING)
    measured: float | None = None
    claimed: float | None = None
    warnings: tuple[RunWarning, ...] = ()
    frames: int = 0
    events: Sequence[Event] = ()
    tick_rate: Fraction | None = None
    clip: RunFile | None = None
    tracks: RunFile | None = None
    sound: RunFile | None = None
    """A file beside the clip, which may have sound of its own."""

    @property
    def group(self) -> tuple[str, str]:
        game, scenario, _ = self.key.split("/")
        return game, scenario

    @property
    def game(self) -> str:
        return self.key.partition("/")[0]

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    @property
    def comparison_group(self) -> tuple[str, str]:
        """Items of one group had the same input, and only they can be compared."""
        return self.group

    @property
    def why_unjudgeable(self) -> str | None:
        return None

    @property
    def passed(self) -> bool:
        return self.why_unjudgeable is None

    @property
    def status(self) -> str:
        """A word or two for its row in the tree, such as "failed". It may be empty."""
        return ""

    @property
    def alarming(self) -> bool:
        """Whether its status is bad news."""
        return not self.passed

    @property
    def worth_opening(self) -> bool:
        """Whether the window may choose it without being asked."""
        return self.passed

    @property
    def is_recorded(self) -> bool:
        """Whether its steps are known. If not, it has no frames and no events, and that says nothing of it."""
        return True

    @property
    def figure(self) -> str:
        """What the tree shows in place of its measured value."""
        return ""

    @property
    def facets(self) -> Mapping[str, Any]:
        """What it can be filtered by."""
        return self.tuning

    @property
    def files(self) -> list[str]:
        """The files that it is read from, which no export may write over."""
        return []

    @property
    def kept(self) -> bool:
        """Whether it is the app's copy of a run."""
        return False

    @property
    def origin(self) -> str:
        """The key that its source gave it."""
        return self.key

    @property
    def rule(self) -> MeasureRule:
        return _NO_RULE

    @property
    def measurement(self) -> Measurement:
        return _NO_SPANS

    @property
    def view(self) -> View | None:
        return None

    @property
    def units(self) -> Mapping[str, str]:
        return NOTHING

    @property
    def markers(self) -> Iterator[Event]:
        return (event for event in self.events if event.name != NOTE)

    @property
    def drift(self) -> float | None:
        if self.measured is None or self.claimed is None:
            return None
        return abs(self.measured) - abs(self.claimed)

    @property
    def drift_pct(self) -> float | None:
        if self.measured is None or not self.claimed:
            return None
        return (abs(self.measured) - abs(self.claimed)) / abs(self.claimed) * 100

    @property
    def why_no_clip(self) -> str:
        return next((each.message for each in self.warnings if each.code == "several-videos"), "This run has no clip.")

    @property
    def why_unmeasured(self) -> str | None:
        return self.measurement.reason if self.measured is None else None

    def divergence_from(self, b: Self, ignored_fields: Collection[str]) -> Divergence | None:
        return first_divergence(self.markers, b.markers, ignored_fields)

    def children(self) -> Iterator["Item"]:
        """Its parts, as far as they are known without reading a file."""
        return iter(())

    def child(self, key: str) -> "Item | None":
        """The part that has this key, read in full."""
        return None
