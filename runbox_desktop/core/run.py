"""One recorded run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from runbox_desktop.core.detail import Detail
from runbox_desktop.core.events import NOTE, Event
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.measure import Measurement, MeasureRule

NOTHING: Mapping[str, Any] = MappingProxyType({})
_NO_RULE = MeasureRule("", "", "")
_NO_SPANS = Measurement(None, None, None, (), None)


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str | None


def failed_checks(checks: Sequence[Check], before: str = "") -> str:
    """Quoted, as a check's name may read as its opposite: "survived"."""
    names = [f"“{check.name}”" for check in checks if not check.ok]
    return f"{before}the check{'s' * (len(names) > 1)} {', '.join(names)}" if names else ""


class ClipFile(NamedTuple):
    """A clip as it was when its folder was read. A clip that is written again is another ClipFile."""

    path: str
    size: int
    stamp: tuple[int, ...]
    """It begins with the time that the file was last written."""

    @property
    def modified(self) -> int:
        return self.stamp[0]


@dataclass(frozen=True, slots=True)
class Run:
    key: str
    game: str
    scenario: str
    run_id: str
    folder: str
    digest: str
    """The hash of result.json."""
    clip: ClipFile | None
    label: str
    run_at: datetime
    frames: int
    passed: bool
    events: Sequence[Event]
    rule: MeasureRule
    measurement: Measurement
    measured: float | None
    claimed: float | None
    capture_stride: int | None
    capture_start: int | None
    tick_rate: Fraction | None
    seed: Any
    reason: str | None
    checks: tuple[Check, ...]
    claims: Mapping[str, Any]
    counts: Mapping[str, Any]
    tuning: Mapping[str, Any]
    unknown: Mapping[str, Any]
    warnings: tuple[RunWarning, ...]
    kept: bool = False
    """This is the app's copy of a run."""
    suffix: str = ""
    """Added to the key of a kept run, when a newer run was written under the same one."""
    detail: Detail | None = None

    @classmethod
    def standing_for(
        cls,
        detail: Detail,
        place: tuple[str, str, str],
        *,
        label: str,
        digest: str,
        folder: str,
        run_at: datetime,
        frames: int = 0,
        events: Sequence[Event] = (),
        measured: float | None = None,
        tuning: Mapping[str, Any] = NOTHING,
        tick_rate: Fraction | None = None,
        seed: Any = None,
        warnings: tuple[RunWarning, ...] = (),
    ) -> "Run":
        """Something other than a recording, as the tree, the bay and the verdicts take it."""
        return cls(
            key="/".join(place),
            game=place[0],
            scenario=place[1],
            run_id=place[2],
            folder=folder,
            digest=digest,
            clip=None,
            label=label,
            run_at=run_at,
            frames=frames,
            passed=detail.why_unjudgeable is None,
            events=events,
            rule=_NO_RULE,
            measurement=_NO_SPANS,
            measured=measured,
            claimed=None,
            capture_stride=None,
            capture_start=None,
            tick_rate=tick_rate,
            seed=seed,
            reason=None,
            checks=(),
            claims=NOTHING,
            counts=NOTHING,
            tuning=tuning,
            unknown=NOTHING,
            warnings=warnings,
            detail=detail,
        )

    @property
    def unit(self) -> str:
        return self.detail.unit if self.detail else "tick"

    @property
    def status(self) -> str:
        return self.detail.status if self.detail else "passed" if self.passed else "failed"

    @property
    def alarming(self) -> bool:
        return self.detail.alarming if self.detail else not self.passed

    @property
    def arena(self) -> tuple[str, str]:
        """Runs of one arena had the same input, and only they can be compared."""
        return self.detail.arena if self.detail else self.group

    @property
    def origin(self) -> str:
        return self.key.removesuffix(self.suffix)

    @property
    def group(self) -> tuple[str, str]:
        return self.game, self.scenario

    @property
    def markers(self) -> tuple[Event, ...]:
        return tuple(event for event in self.events if event.name != NOTE)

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

    @property
    def why_unjudgeable(self) -> str | None:
        if self.passed:
            return None
        if self.detail:
            return f"“{self.label}” {self.detail.why_unjudgeable}"
        return f"“{self.label}” did not pass{failed_checks(self.checks, ' ')}, and a failed run can't be judged."
