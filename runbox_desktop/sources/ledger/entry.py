"""One attempt at one game, and the rules that it is held to."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from sys import intern
from typing import Any

from runbox_desktop.core.comparing.divergence import Divergence, first_divergence
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.item import NOTHING, Item
from runbox_desktop.core.timestamps import from_epoch, read_moment
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.sources.ledger.actions import ActionLog
from runbox_desktop.sources.ledger.row import StoredRow, digest_of, read_row

_ACTIONS_A_SECOND = Fraction(10)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Entry(Item):
    """Small enough to hold a hundred thousand of. The whole row stays in the file."""

    kind = "entry"
    unit = "action"

    stored: StoredRow
    line: int
    run_id: str
    game_name: str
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
    tokens: int | None
    reported: float | None
    estimated: float | None
    summarised: float | None
    """A cost under `transcript_summary`, which is not part of the format and enters no total."""

    @classmethod
    def of(cls, line: bytes, path: str, number: int, offset: int) -> "Entry":
        """Raises Unreadable."""
        row = read_row(line)
        get = row.get
        outcome, model = get("outcome") or NOTHING, get("model_config") or NOTHING
        transcript, summary = get("transcript") or NOTHING, get("transcript_summary") or NOTHING
        started, ended = _moment(get("started_at")), _moment(get("ended_at"))
        trip = outcome.get("openworld_roundtrip")
        actions = outcome.get("actions")
        reported = transcript.get("cost_usd")
        run_id, game, tier = row["run_id"], intern(row["game"]), intern(get("tier") or "no tier")
        stored = StoredRow(path, offset, len(line), digest_of(line))
        setup, tuning = _shared(
            model.get("resolved_model") or model.get("requested_model"),
            model.get("claude_code_version"),
            model.get("effort"),
        )
        entry = cls(
            key="/".join([part.replace("/", "%2F") for part in (game, tier, run_id)]),
            label=run_id.removeprefix(f"{game}__").replace("__", " "),
            run_at=started or from_epoch(0),
            digest=stored.digest,
            folder=_folder_of(path),
            tuning=tuning,
            measured=outcome.get("levels"),
            frames=len(actions or ()),
            events=ActionLog(stored),
            tick_rate=_ACTIONS_A_SECOND,
            stored=stored,
            line=number,
            run_id=run_id,
            game_name=game,
            tier=tier,
            started=started,
            seconds=_seconds(started, ended, (transcript or summary).get("duration_ms")),
            setup=setup,
            levels=outcome.get("levels"),
            win=outcome.get("win"),
            action_count=None if actions is None else len(actions),
            tainted=bool(get("memory_tainted")),
            audit=(outcome.get("audit") or NOTHING).get("clean"),
            knowledge_audit=(get("knowledge_audit") or NOTHING).get("clean"),
            replay=outcome.get("replay_verified"),
            round_trip=None if trip is None else type(trip) is dict and trip.get("pass") is True,
            tokens=((transcript or summary).get("tokens") or NOTHING).get("total"),
            reported=reported,
            estimated=transcript.get("cost_usd_estimated") if reported is None else None,
            summarised=None if transcript else summary.get("cost_usd"),
        )
        says_full = outcome.get("full_solve", outcome.get("full"))
        if says_full is None or says_full == entry.full_solve:
            return entry
        claim = (
            "claims a full solve, and its gates do not bear that out"
            if says_full
            else "denies a full solve, and is one"
        )
        return replace(entry, warnings=(RunWarning("full-solve-mismatch", f"The row {claim}."),))

    @property
    def full_solve(self) -> bool:
        return bool(self.audit and self.replay and self.round_trip and (self.levels or 0) >= (self.win or 0) > 0)

    @property
    def bankable(self) -> bool:
        return bool(not self.tainted and self.audit and self.round_trip and self.levels)

    @property
    def comparison_group(self) -> tuple[str, str]:
        return self.game_name, ""

    @property
    def status(self) -> str:
        unclean = False in (self.audit, self.knowledge_audit)
        if self.tainted:
            return "tainted"
        if unclean:
            return "unclean"
        return "solved" if self.full_solve else ""

    @property
    def figure(self) -> str:
        return f"{amount(self.levels)} / {self.win or '?'}"

    @property
    def why_unjudgeable(self) -> str | None:
        fault = {"tainted": "is tainted", "unclean": "has an unclean audit"}.get(self.status)
        return fault and f"“{self.label}” {fault}, so it can be seen and not judged."

    @property
    def files(self) -> list[str]:
        return [self.stored.path]

    @property
    def worth_opening(self) -> bool:
        return self.passed and bool(self.action_count)

    @property
    def facets(self) -> Mapping[str, Any]:
        return {
            **self.tuning,
            "tier": self.tier,
            "tainted": "yes" if self.tainted else "no",
            "solved": "yes" if self.full_solve else "no",
        }

    @property
    def is_recorded(self) -> bool:
        return self.action_count is not None

    def divergence_from(self, b: "Entry", ignored_fields: Collection[str]) -> Divergence | None:
        recorded = self.is_recorded and b.is_recorded
        return first_divergence(self.events, b.events, ignored_fields) if recorded else None


def _seconds(started: datetime | None, ended: datetime | None, milliseconds: float | None) -> float | None:
    """How long an attempt took, by its two times or else by its transcript."""
    if started and ended and ended >= started:
        return (ended - started).total_seconds()
    if milliseconds and 0 < milliseconds < 1e15:
        return milliseconds / 1000
    return None


def _moment(value: Any) -> datetime | None:
    try:
        return None if value is None else read_moment(value)[0]
    except ValueError:
        return None


_folder_of = lru_cache(4)(os.path.dirname)


@lru_cache(1024)
def _shared(*setup: str | None) -> tuple[Any, Mapping[str, Any]]:
    """A set-up and its tuning. Entries with the same set-up share the two objects, which saves memory."""
    return setup, {name: value for name, value in zip(("model", "version", "effort"), setup, strict=True) if value}
