"""One recorded run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.extras import Commit, source_in, units_in, view_in
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.tracks.measure import Measurement, MeasureRule
from runbox_desktop.core.tracks.track_format import View

APPROVED_SUFFIX = "@approved"


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str | None


def failed_checks(checks: Sequence[Check]) -> str:
    """Names those that are not ok, or is empty. They are quoted, as a name such as "survived" reads as a success."""
    names = [f"“{check.name}”" for check in checks if not check.ok]
    if not names:
        return ""
    noun = "check" if len(names) == 1 else "checks"
    return f"the {noun} {', '.join(names)}"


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
    recorded_label: str | None = None
    """The label in result.json, if a person has given the run another name."""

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
        return f"“{self.label}” {self.failure_text}, and a failed run can't be judged."

    @property
    def passed_every_check(self) -> bool:
        """A harness may write `passed` as true beside a check that is not ok."""
        return self.passed and all(check.ok for check in self.checks)

    @property
    def failure_text(self) -> str:
        return f"did not pass {failed_checks(self.checks)}".strip()

    def warning(self, code: str) -> RunWarning | None:
        return next((each for each in self.warnings if each.code == code), None)


def stated_capture(item: Item) -> tuple[int | None, int | None]:
    """The stride and the first tick of its clip, as far as result.json gives them."""
    return (item.capture_stride, item.capture_start) if isinstance(item, Run) else (None, None)
