"""What a sample game reports when a run ends."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    frame: int
    name: str
    x: float
    y: float
    stone: int | None = None


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class Outcome:
    events: list[Event]
    checks: list[Check]
    reach: float | None
    reason: str
