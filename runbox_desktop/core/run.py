"""One recorded run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from runbox_desktop.core.extras import Commit, source_in, units_in, view_in
from runbox_desktop.core.item import Item
from runbox_desktop.core.measure import Measurement, MeasureRule
from runbox_desktop.core.track_format import View

APPROVED_SUFFIX = "@approved"


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str | None


def failed_checks(checks: Sequence[Check], before: str = "") -> str:
    """Quoted, as a check's name may read as its opposite: "survived"."""
    names = [f"“{check.name}”" for check in checks if not check.ok]
    return f"{before}the check{'s' * (len(names) > 1)} {', '.join(names)}" if names else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run(Item):
    """Its digest is the hash of result.json."""

    kind = "run"

    passed: bool = field()
    rule: MeasureRule = field()
    measurement: Measurement = field()
    capture_stride: int | None
    capture_start: int | None
    seed: Any
    reason: str | None
    checks: tuple[Check, ...]
    claims: Mapping[str, Any]
    counts: Mapping[str, Any]
    unknown: Mapping[str, Any]
    kept: bool = False
    suffix: str = ""
    """Added to the key of a kept run, when a newer run was written under the same one, and to an approved copy's."""

    @property
    def origin(self) -> str:
        return self.key.removesuffix(self.suffix)

    @property
    def is_approved_copy(self) -> bool:
        return self.suffix == APPROVED_SUFFIX

    @property
    def status(self) -> str:
        return "passed" if self.passed else "failed"

    @property
    def files(self) -> list[str]:
        return [f"{self.folder}/result.json", *(each.path for each in (self.clip, self.tracks, self.sound) if each)]

    @property
    def view(self) -> View | None:
        return view_in(self.unknown)

    @property
    def source(self) -> Commit | None:
        return source_in(self.unknown)

    @property
    def units(self) -> Mapping[str, str]:
        return units_in(self.unknown)

    @property
    def why_unjudgeable(self) -> str | None:
        if self.passed:
            return None
        return f"“{self.label}” did not pass{failed_checks(self.checks, ' ')}, and a failed run can't be judged."


def stated_capture(item: Item) -> tuple[int | None, int | None]:
    """The stride and the first tick of its clip, as far as result.json gives them."""
    return (item.capture_stride, item.capture_start) if isinstance(item, Run) else (None, None)
