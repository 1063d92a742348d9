"""From the bytes of a result.json to a Run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from operator import itemgetter
from typing import Any

from runbox_desktop.core import loose_json, schema
from runbox_desktop.core.display import scalar
from runbox_desktop.core.divergence import alike
from runbox_desktop.core.events import Event, fold
from runbox_desktop.core.fields import excerpt
from runbox_desktop.core.findings import FIXES, RunWarning, Unreadable
from runbox_desktop.core.measure import MeasureRule, measure
from runbox_desktop.core.moments import from_epoch, read_moment
from runbox_desktop.core.run import NOTHING, Check, ClipFile, Run, failed_checks
from runbox_desktop.core.scalars import unquote

OUTPUT_NAME = ".harness-out"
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
    clip: ClipFile | None = None,
    videos: Sequence[str] = (),
) -> Run:
    """Raises Unreadable. `mtime` stands in for a missing `run_at`. `videos` are named when none of them is the clip."""
    check_size(len(data))
    warnings: list[RunWarning] = []
    text = loose_json.decode(data, RESULT_NAME, warnings)
    if len(text) > MAX_EVENTS * 2 and text.count("{") > MAX_EVENTS:
        _count_events_first(text)
    fields = schema.validate(loose_json.loads(text, RESULT_NAME, warnings), warnings)
    get = fields.get
    _check_event_count(len(fields["events"]))

    events = [
        Event(each.pop("frame"), each.pop("name"), each.pop("x", None), each.pop("y", None), each or NOTHING)
        for each in fields["events"]
    ]
    events.sort(key=itemgetter(0))
    checks = tuple([Check(each["name"], each["ok"], _text(each.get("detail"))) for each in get("checks", ())])
    known = schema.RESULT.names
    unknown = {} if known.issuperset(fields) else {name: fields[name] for name in fields if name not in known}
    rule = _rule(fields["measure"], unknown) if "measure" in fields else _DEFAULT_RULE
    measurement = measure(events, rule)
    game, scenario, run_id = key.split("/")
    run_at = _run_at(get("run_at"), mtime, warnings)

    if events and events[-1].tick > fields["frames"]:
        message = f"{events[-1].name} at tick {events[-1].tick} is past the run's {fields['frames']} ticks."
        warnings.append(RunWarning("event-past-end", message))
    if fields["passed"] and (failed := failed_checks(checks)):
        message = f"The run says that it passed, but it did not pass {failed}."
        warnings.append(RunWarning("passed-with-failed-check", message))
    if measurement.overlap_at is not None:
        message = f"The {rule.start} at tick {measurement.overlap_at} came while a span was open, and starts none."
        warnings.append(RunWarning("spans-overlap", message))

    if videos:
        named = ", ".join(videos[:_MOST_NAMED]) + ", …" * (len(videos) > _MOST_NAMED)
        warnings.append(RunWarning("several-videos", f"There are {len(videos)} videos, so none is played: {named}."))

    claims = get("claims") or NOTHING
    measured = _stated("measured", get("measured"), measurement.value, "the events give", warnings)
    claimed = _stated("claimed", get("claimed"), reach := claims.get("reach"), "claims.reach is", warnings)
    if reach is not None and not alike(claimed, reach):
        message = f'"claimed" is {scalar(claimed)} and claims.reach is {scalar(reach)}. The first is used.'
        warnings.append(RunWarning("claims-differ", message))
    return Run(
        key=key,
        game=game,
        scenario=scenario,
        run_id=run_id,
        folder=folder,
        digest=hashlib.sha256(data).hexdigest(),
        clip=clip,
        label=get("label", "").strip() or f"{game} / {scenario}",
        run_at=run_at,
        frames=fields["frames"],
        passed=fields["passed"],
        events=tuple(events),
        rule=rule,
        measurement=measurement,
        measured=measured,
        claimed=claimed,
        capture_stride=get("capture_stride"),
        capture_start=get("capture_start"),
        tick_rate=Fraction(str(fields["tick_rate"])) if "tick_rate" in fields else None,
        seed=unquote(get("seed")),
        reason=get("reason"),
        checks=checks,
        claims=claims,
        counts=_unquoted(get("counts")),
        tuning=_unquoted(get("tuning")),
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


def _rule(fields: dict[str, Any], unknown: dict[str, Any]) -> MeasureRule:
    unknown.update({f"measure.{name}": value for name, value in fields.items() if name not in schema.MEASURE.names})
    return MeasureRule._make(
        fields.get(name) or default for name, default in zip(schema.RULE_KEYS, _DEFAULT_RULE, strict=True)
    )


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


def _count_events_first(text: str) -> None:
    """Refuse too many events without the memory that holding them would take."""

    def count(pairs: list[tuple[str, Any]]) -> int:
        return max((len(value) for key, value in pairs if type(value) is list and fold(key) == "events"), default=0)

    # What does not parse here is explained by the real parse.
    with suppress(ValueError, RecursionError):
        found = json.loads(text, object_pairs_hook=count)
        _check_event_count(found if isinstance(found, int) else 0)


def _check_event_count(count: int) -> None:
    if count > MAX_EVENTS:
        cause = f"result.json has {count:,} events, over the limit of {MAX_EVENTS:,}."
        raise Unreadable(cause, "Record fewer events.", "over-limit")
