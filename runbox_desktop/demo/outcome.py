"""What a sample game reports when a run ends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SampleEvent:
    frame: int
    name: str
    x: float
    y: float
    stone: int | None = None


@dataclass(frozen=True)
class SampleCheck:
    name: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class SampleResult:
    events: list[SampleEvent]
    checks: list[SampleCheck]
    reach: float | None
    reason: str
