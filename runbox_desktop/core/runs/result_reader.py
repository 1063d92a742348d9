"""From the bytes of a result.json to a Run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from operator import itemgetter
from typing import Any, cast

from runbox_desktop.core import loose_json
from runbox_desktop.core.comparing.divergence import alike
from runbox_desktop.core.problems import FIXES, RunWarning, Unreadable
from runbox_desktop.core.runs.events import Event, fold
from runbox_desktop.core.runs.extras import measures_in, notes_in
from runbox_desktop.core.runs.item import NOTHING, RunFile
from runbox_desktop.core.runs.result_format import MeasureFields, validate
from runbox_desktop.core.runs.run import Check, Run, failed_checks
from runbox_desktop.core.scalars import unquote
from runbox_desktop.core.text import excerpt, scalar
from runbox_desktop.core.timestamps import from_epoch, read_moment
from runbox_desktop.core.tracks.measure import MeasureRule, measure

OUTPUT_NAME = ".harness-out"
APPROVED_NAME = "approved-runs"
RESULT_NAME = "result.json"
CLIP_NAMES = ("clip.mp4", "clip.webm")
_VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".ogv", ".flv", ".wmv", ".asf"),
    *(".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".nut", ".ivf", ".y4m"),
)
MAX_BYTES = 64 * 1024 * 1024
MAX_EVENTS = 1_000_000

_DEFAULT_RULE = MeasureRule()
_MOST_NAMED = 10


def is_video(name: str) -> bool:
    """A name that starts with a dot is scratch, or the ._ twin that macOS leaves on a shared disk."""
    return name.lower().endswith(_VIDEO_SUFFIXES) and not name.startswith(".")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(
            f"result.json is {size / 2**20:,.1f} MiB, over the limit of 64 MiB.", "Record fewer events.", "over-limit"
        )


def read_result(
    data: bytes,
    key: str,
    *,
    folder: str = "",
    mtime: float = 0,
    clip: RunFile | None = None,
    videos: Sequence[str] = (),
    tracks: RunFile | None = None,
    sound: RunFile | None = None,
) -> Run:
    """Raises Unreadable. `mtime` stands in for a missing `run_at`. `videos` are named when none of them is the clip."""
    check_size(len(data))
    warnings: list[RunWarning] = []
    if len(data) > MAX_EVENTS * 2 and data.count(b"{") > MAX_EVENTS:
        _count_events_first(data)
    file = validate(loose_json.loads(data, RESULT_NAME, warnings), warnings)
    _check_event_count(len(file.events))

    events = [
        Event(each.pop("frame"), each.pop("name"), each.pop("x", None), each.pop("y", None), each or NOTHING)
        for each in cast("list[dict[str, Any]]", file.events)
    ]
    events.sort(key=itemgetter(0))
    checks = tuple([Check(each.name, each.ok, _text(each.detail)) for each in file.checks or ()])
    unknown = file.model_extra or {}
    rule = _rule(file.measure, unknown) if file.measure else _DEFAULT_RULE
    measurement = measure(events, rule)
    game, scenario, _ = key.split("/")
    run_at = _run_at(file.run_at, mtime, warnings)

    if events and events[-1].tick > file.frames:
        message = f"{events[-1].name} at tick {events[-1].tick} is past the run's {file.frames} ticks."
        warnings.append(RunWarning("event-past-end", message))
    if file.passed and (failed := failed_checks(checks)):
        message = f"The run says that it passed, but it did not pass {failed}."
        warnings.append(RunWarning("passed-with-failed-check", message))
    if measurement.overlap_at is not None:
        message = f"The {rule.start} at tick {measurement.overlap_at} came while a span was open, and starts none."
        warnings.append(RunWarning("spans-overlap", message))

    if unknown:
        warnings += measures_in(unknown)[1]
        if notes := notes_in(unknown):
            warnings += notes.warnings
    if videos:
        named = ", ".join(videos[:_MOST_NAMED])
        if len(videos) > _MOST_NAMED:
            named += ", …"
        warnings.append(RunWarning("several-videos", f"There are {len(videos)} videos, so none is played: {named}."))

    claims: Mapping[str, Any] = file.claims or NOTHING
    measured = _stated("measured", file.measured, measurement.value, "the events give", warnings)
    claimed = _stated("claimed", file.claimed, reach := claims.get("reach"), "claims.reach is", warnings)
    if reach is not None and claimed != reach and not alike(claimed, reach):
        message = f'"claimed" is {scalar(claimed)} and claims.reach is {scalar(reach)}. The first is used.'
        warnings.append(RunWarning("claims-differ", message))
    return Run(
        key=key,
        folder=folder,
        digest=hashlib.sha256(data).hexdigest(),
        clip=clip,
        tracks=tracks,
        sound=sound,
        label=file.label.strip() or f"{game} / {scenario}",
        run_at=run_at,
        frames=file.frames,
        passed=file.passed,
        events=tuple(events),
        rule=rule,
        measurement=measurement,
        measured=measured,
        claimed=claimed,
        capture_stride=file.capture_stride,
        capture_start=file.capture_start,
        tick_rate=Fraction(str(file.tick_rate)) if file.tick_rate else None,
        seed=unquote(file.seed),
        reason=file.reason,
        checks=checks,
        claims=claims,
        counts=_unquoted(file.counts),
        tuning=_unquoted(file.tuning),
        unknown=unknown or NOTHING,
        warnings=tuple(warnings),
    )


def _stated(
    name: str, stated: float | None, other: float | None, source: str, warnings: list[RunWarning]
) -> float | None:
    """A top-level number overrides the other, unless it is the 0 that C# writes for a field that was never set."""
    if stated == 0 and other:
        message = f'"{name}" is 0 and {source} {scalar(other)}, so the 0 is read as not set.'
        warnings.append(RunWarning("zero-ignored", message))
        return other
    return other if stated is None else stated


def _unquoted(values: dict[str, Any] | None) -> Mapping[str, Any]:
    if not values:
        return NOTHING
    if str not in map(type, values.values()):
        return values
    return {name: unquote(value) for name, value in values.items()}


def _text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _rule(stated: MeasureFields, unknown: dict[str, Any]) -> MeasureRule:
    """The keys of `measure` that the format does not name are added to `unknown`."""
    unknown.update(
        {f"measure.{name}": value for name, value in (stated.model_extra or {}).items() if value is not None}
    )
    values = {name: getattr(stated, name) for name in MeasureRule._fields}
    return MeasureRule(**{name: value for name, value in values.items() if value})


def _run_at(value: Any, mtime: float, warnings: list[RunWarning]) -> datetime:
    if value is None or value == "":
        warnings.append(RunWarning("run-at-missing", "There is no run_at, so the time of the file orders this run."))
        return from_epoch(mtime)
    try:
        moment, zoned = read_moment(value)
    except ValueError as error:
        cause = f'In result.json, "run_at" is {excerpt(value)}, which is not a time that can be read for sure.'
        raise Unreadable(cause, FIXES["run-at-missing"], "field-invalid") from error
    if not zoned:
        warnings.append(RunWarning("run-at-no-zone", "run_at has no time zone, and is read as UTC."))
    return moment


def _count_events_first(data: bytes) -> None:
    """Refuse too many events without the memory that holding them would take."""

    def count(pairs: list[tuple[str, Any]]) -> int:
        return max((len(value) for key, value in pairs if type(value) is list and fold(key) == "events"), default=0)

    # What does not parse here is explained by the real parse.
    with suppress(ValueError, RecursionError):
        found = json.loads(data, object_pairs_hook=count)
        _check_event_count(found if isinstance(found, int) else 0)


def _check_event_count(count: int) -> None:
    if count > MAX_EVENTS:
        cause = f"result.json has {count:,} events, over the limit of {MAX_EVENTS:,}."
        raise Unreadable(cause, "Record fewer events.", "over-limit")
