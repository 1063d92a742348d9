"""One attempt at one game, and the rules that it is held to."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from sys import intern
from typing import Any

from runbox_desktop.core.comparison import Change
from runbox_desktop.core.detail import Changes, Detail, Fact
from runbox_desktop.core.display import NONE, SLOT_NAMES, amount, dollars, duration
from runbox_desktop.core.divergence import first_divergence
from runbox_desktop.core.events import Event
from runbox_desktop.core.findings import RunWarning, Unreadable
from runbox_desktop.core.moments import from_epoch, read_moment
from runbox_desktop.core.run import NOTHING, Run
from runbox_desktop.ledger.actions import Actions, event_of
from runbox_desktop.ledger.facts import entry_facts
from runbox_desktop.ledger.row import parse, read_row

_ACTIONS_A_SECOND = Fraction(10)


def digest_of(line: bytes) -> str:
    return hashlib.sha256(line.strip()).hexdigest()[:24]


@dataclass(slots=True, eq=False)
class Entry(Detail):
    """Small enough to hold a hundred thousand of. The whole row stays in the file."""

    unit = "action"

    path: str
    line: int
    offset: int
    length: int
    digest: str
    run_id: str
    game: str
    tier: str
    started: datetime | None
    seconds: float | None
    setup: tuple[str | None, str | None, str | None]
    """The model, the tool's version and the effort."""
    levels: int | None
    win: int | None
    action_count: int | None
    tainted: bool
    audit: bool | None
    knowledge_audit: bool | None
    replay: bool | None
    round_trip: bool | None
    says_full: bool | None
    tokens: int | None
    reported: float | None
    estimated: float | None
    summarised: float | None
    """A cost under `transcript_summary`, which is not part of the format and enters no total."""
    _events: tuple[Event, ...] | None = None

    @classmethod
    def of(cls, line: bytes, path: str, number: int, offset: int) -> "Entry":
        """Raises Unreadable."""
        row = read_row(line)
        get = row.get
        outcome, model = get("outcome") or NOTHING, get("model_config") or NOTHING
        transcript, summary = get("transcript") or NOTHING, get("transcript_summary") or NOTHING
        started, ended, trip = _moment(get("started_at")), _moment(get("ended_at")), outcome.get("openworld_roundtrip")
        took, actions, reported = (
            (transcript or summary).get("duration_ms"),
            outcome.get("actions"),
            transcript.get("cost_usd"),
        )
        return cls(
            path=path,
            line=number,
            offset=offset,
            length=len(line),
            digest=digest_of(line),
            run_id=row["run_id"],
            game=intern(row["game"]),
            tier=intern(get("tier") or "no tier"),
            started=started,
            seconds=(ended - started).total_seconds()
            if started and ended and ended >= started
            else took / 1000
            if took and 0 < took < 1e15
            else None,
            setup=_shared(
                model.get("resolved_model") or model.get("requested_model"),
                model.get("claude_code_version"),
                model.get("effort"),
            )[0],
            levels=outcome.get("levels"),
            win=outcome.get("win"),
            action_count=None if actions is None else len(actions),
            tainted=bool(get("memory_tainted")),
            audit=(outcome.get("audit") or NOTHING).get("clean"),
            knowledge_audit=(get("knowledge_audit") or NOTHING).get("clean"),
            replay=outcome.get("replay_verified"),
            round_trip=None if trip is None else type(trip) is dict and trip.get("pass") is True,
            says_full=outcome.get("full_solve", outcome.get("full")),
            tokens=((transcript or summary).get("tokens") or NOTHING).get("total"),
            reported=reported,
            estimated=transcript.get("cost_usd_estimated") if reported is None else None,
            summarised=None if transcript else summary.get("cost_usd"),
        )

    def as_run(self, suffix: str = "") -> Run:
        """`suffix` tells a repeated run_id from the first."""
        game, tier, name = (part.replace("/", "%2F") for part in (self.game, self.tier, self.run_id + suffix))
        return Run.standing_for(
            self,
            (game, tier, name),
            label=self.run_id.removeprefix(f"{self.game}__").replace("__", " "),
            digest=self.digest,
            folder=_folder_of(self.path),
            run_at=self.started or from_epoch(0),
            frames=self.action_count or 0,
            events=Actions(self),
            measured=self.levels,
            tuning=_shared(*self.setup)[1],
            tick_rate=_ACTIONS_A_SECOND,
            warnings=self.flags,
        )

    @property
    def full_solve(self) -> bool:
        return bool(self.audit and self.replay and self.round_trip and (self.levels or 0) >= (self.win or 0) > 0)

    @property
    def bankable(self) -> bool:
        return bool(not self.tainted and self.audit and self.round_trip and self.levels)

    @property
    def flags(self) -> tuple[RunWarning, ...]:
        if self.says_full is None or self.says_full == self.full_solve:
            return ()
        claim = (
            "claims a full solve, and its gates do not bear that out"
            if self.says_full
            else "denies a full solve, and is one"
        )
        return (RunWarning("full-solve-mismatch", f"The row {claim}."),)

    @property
    def arena(self) -> tuple[str, str]:
        return self.game, ""

    @property
    def status(self) -> str:
        unclean = False in (self.audit, self.knowledge_audit)
        return "tainted" if self.tainted else "unclean" if unclean else "solved" * self.full_solve

    @property
    def figure(self) -> str:
        return f"{amount(self.levels)} / {self.win or '?'}"

    @property
    def why_unjudgeable(self) -> str | None:
        if self.tainted:
            return "is tainted, so it can be seen and not judged."
        return "has an unclean audit, so it can be seen and not judged." if self.status == "unclean" else None

    @property
    def file(self) -> str:
        return self.path

    @property
    def has_content(self) -> bool:
        return bool(self.action_count)

    @property
    def facets(self) -> Mapping[str, Any]:
        return {
            "tier": self.tier,
            "tainted": "yes" if self.tainted else "no",
            "solved": "yes" if self.full_solve else "no",
        }

    def row(self) -> dict[str, Any] | None:
        """All of it, or None when the file no longer has it in its place."""
        try:
            with open(self.path, "rb") as file:
                file.seek(self.offset)
                line = file.read(self.length)
            return dict(parse(line)) if digest_of(line) == self.digest else None
        except (OSError, Unreadable):
            return None

    @property
    def events(self) -> tuple[Event, ...]:
        if self._events is None and (row := self.row()):
            actions = (row.get("outcome") or NOTHING).get("actions") or ()
            self._events = tuple(event_of(at, action) for at, action in enumerate(actions, 1))
        return self._events or ()

    def facts(self) -> Mapping[str, Sequence[Fact]]:
        return entry_facts(self)

    def changes(self, b: "Entry") -> Changes:
        def row(name: str, field: str, show: Any = amount) -> tuple[str, str, str, str]:
            change = Change(name, getattr(self, field), getattr(b, field))
            return name, show(change.a), show(change.b), show(change.delta, signed=True)

        costs = [row(f"cost, {kind}", kind, dollars) for kind in ("reported", "estimated")]
        rows = [
            row("levels", "levels"),
            row("actions", "action_count"),
            row("tokens", "tokens"),
            row("time", "seconds", duration),
        ]
        known = [each for each in costs if each[1:3] != (NONE, NONE)]
        remarks = [
            f"{side}'s actions were not recorded."
            for side, each in zip(SLOT_NAMES, (self, b), strict=True)
            if each.action_count is None
        ]
        if len(known) == 2:
            remarks.append("One cost is reported and the other estimated, so they are not subtracted.")
        divergence = None if None in (self.action_count, b.action_count) else first_divergence(self.events, b.events)
        return Changes((rows[0][3], "levels"), {"": rows + (known or costs[:1])}, remarks, divergence)


def _moment(value: Any) -> datetime | None:
    try:
        return None if value is None else read_moment(value)[0]
    except ValueError:
        return None


_folder_of = lru_cache(4)(os.path.dirname)


@lru_cache(1024)
def _shared(*setup: str | None) -> tuple[Any, Mapping[str, Any]]:
    return setup, {name: value for name, value in zip(("model", "version", "effort"), setup, strict=True) if value}
