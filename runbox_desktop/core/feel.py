"""Whether a run still feels like the one that was approved: its events, measures and tracks, within a tolerance."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from runbox_desktop.core.comparison import measured_alike
from runbox_desktop.core.divergence import POSITION, TOLERANCE, alike, order_of_fields
from runbox_desktop.core.events import Event, fold
from runbox_desktop.core.extras import metrics_in, own_tuning_in
from runbox_desktop.core.named_measures import Measures
from runbox_desktop.core.run import Run
from runbox_desktop.core.tracks import Track, Tracks

_Amounts = Mapping[str, float]


class Feel(NamedTuple):
    run: Run
    measures: Measures
    tracks: Tracks


class FeelChange(NamedTuple):
    what: str
    approved: Any
    now: Any
    tolerance: float
    tick: int | None = None
    """Where it first shows, if it has a place on the timeline."""


def changes_in_feel(approved: Feel, now: Feel, amounts: _Amounts, ignored: Collection[str] = ()) -> list[FeelChange]:
    """Only the first of each kind. A track or a measure that is new is no change, and one that is lost is."""
    a, b, ticks, left_out = approved.run, now.run, amounts.get("ticks", 0), set(map(fold, ignored))
    found = [FeelChange("frames", a.frames, b.frames, ticks)]
    if a.tick_rate and b.tick_rate:
        found.append(FeelChange("tick_rate", float(a.tick_rate), float(b.tick_rate), TOLERANCE))
    if measured_alike(a, b):
        found.append(FeelChange("measured", a.measured, b.measured, amounts.get("position", TOLERANCE)))
    elif a.measured is not None:
        found.append(FeelChange("measure", a.rule.text, b.rule.text, 0))
    for name, then in approved.measures.items():
        value = now.measures[name].value if name in now.measures else None
        found += [FeelChange(name, then.value, value, amounts.get(name, TOLERANCE))] * (fold(name) not in left_out)
    for name, metric in metrics_in(a.unknown).items():
        # A measure of its name stands in its place above.
        if name in approved.measures and approved.measures[name].rule and fold(name) not in left_out:
            value = metrics_in(b.unknown).get(name)
            found.append(FeelChange(f"metric {name}", metric, value, amounts.get(name, TOLERANCE)))
    found = list(filter(_exceeds, found + _own_tuning_changes(a, b)))
    for kind, events in _by_kind(a, b).items():
        found += _event_changes(kind, *events, amounts, left_out)
    last = min(approved.tracks.last, now.tracks.last)
    if now.tracks.by_name and approved.tracks.last - last > max(ticks, a.frames - b.frames):
        found.append(FeelChange("last tick of the tracks", approved.tracks.last, last, ticks, last + 1))
    for name, track in approved.tracks.by_name.items():
        if fold(name) not in left_out:
            found += _track_change(track, now.tracks.by_name.get(name), last, amounts)
    return found


def first_tick(changes: Iterable[FeelChange]) -> int | None:
    return min((each.tick for each in changes if each.tick is not None), default=None)


def unused_tolerances(feel: Feel, amounts: _Amounts) -> list[str]:
    tracks = feel.tracks.by_name
    known = {"position", "ticks", *feel.measures, *tracks, *map(_point_of, tracks.values())}
    known.update(name for event in feel.run.events for name in event.fields)
    return [name for name in amounts if name not in known]


def _exceeds(change: FeelChange) -> bool:
    return not alike(change.approved, change.now, change.tolerance)


def _own_tuning_changes(approved: Run, now: Run) -> list[FeelChange]:
    """The recording had runbox's values in place of these. To copy the approved one into the code is no change."""
    then = own_tuning_in(approved.unknown)
    return [
        FeelChange(f"{name} in the game's code", then[name], value, 0)
        for name, value in own_tuning_in(now.unknown).items()
        if name in then and not alike(approved.tuning.get(name), value, 0)
    ]


def _point_of(track: Track) -> str:
    """Or its own name, if it is no axis of one."""
    point, _, axis = track.name.rpartition(".")
    return point if point and track.kind == "number" and axis in POSITION else track.name


def _by_kind(*runs: Run) -> dict[str, tuple[list[Event], list[Event]]]:
    kinds: dict[str, tuple[list[Event], list[Event]]] = defaultdict(lambda: ([], []))
    for side, run in enumerate(runs):
        for event in run.markers:
            kinds[event.name][side].append(event)
    return kinds


def _event_changes(
    kind: str, then: list[Event], now: list[Event], amounts: _Amounts, left_out: Collection[str]
) -> list[FeelChange]:
    """The first of a kind is held to the first, and so on."""
    named = {fold(name): amount for name, amount in amounts.items()}
    named |= dict.fromkeys(POSITION, amounts.get("position", TOLERANCE))

    def fields(event: Event) -> dict[str, Any]:
        written = {"x": event.x, "y": event.y, **event.fields}
        return {fold(name): value for name, value in written.items() if fold(name) not in left_out}

    def paired(a: list[Event], b: list[Event]) -> list[FeelChange]:
        found: dict[str, FeelChange] = {}
        for nth, (one, other) in enumerate(zip(a, b, strict=False), 1):
            if one != other:
                what, tick, left, right = f"{kind} {nth}", min(one.tick, other.tick), fields(one), fields(other)
                compared = {"": FeelChange(f"tick of {what}", one.tick, other.tick, amounts.get("ticks", 0), tick)}
                for name in {**left, **right}:
                    amount = named.get(name, TOLERANCE)
                    compared[name] = FeelChange(f"{name} of {what}", left.get(name), right.get(name), amount, tick)
                found |= {name: each for name, each in compared.items() if name not in found and _exceeds(each)}
        return list(found.values())

    if len(then) != len(now):
        odd = max(then, now, key=len)[min(len(then), len(now))]
        tick = min([odd.tick, *(each.tick or 0 for each in paired(then, now))])
        return [FeelChange(f"count of {kind}", len(then), len(now), 0, tick)]
    if not (changes := paired(then, now)):
        return []
    # The order within a tick does not count.
    a, b = (sorted(events, key=lambda each: (each.tick, order_of_fields(fields(each)))) for events in (then, now))
    return changes if paired(a, b) else []


def _track_change(then: Track, now: Track | None, last: int, amounts: _Amounts) -> list[FeelChange]:
    """Up to the last tick that both runs have. A point's tolerance holds for each of its axes."""
    what, named = f"track {then.name}", amounts.get(then.name, amounts.get(_point_of(then)))
    if now is None or (then.kind == "number") != (now.kind == "number"):
        return [FeelChange(what, f"a {then.kind}", now and f"a {now.kind}", 0)] * bool(len(then.ticks))
    if then.kind == "number":
        amount = TOLERANCE if named is None else named
        ticks, in_then, in_now = np.intersect1d(then.ticks, now.ticks, assume_unique=True, return_indices=True)
        apart = ticks[np.abs(then.values[in_then] - now.values[in_now]) > amount + 1e-9]
        tick = int(np.concatenate((apart, np.setxor1d(then.ticks, now.ticks, assume_unique=True), [last + 1])).min())
        return [FeelChange(what, then.at(tick), now.at(tick), amount, tick)] * (tick <= last)
    # A flag or a state has no amount to differ by, so its tolerance is in ticks.
    amount, a, b = amounts.get("ticks", 0) if named is None else named, then.changes, now.changes
    for row in range(max(len(a.ticks), len(b.ticks))):
        ticks_of_row = [int(each.ticks[row]) if row < len(each.ticks) else last + 1 for each in (a, b)]
        tick, both = min(ticks_of_row), row < min(len(a.ticks), len(b.ticks))
        if tick <= last and (max(ticks_of_row) - tick > amount or (both and a.value(row) != b.value(row))):
            return [FeelChange(what, then.at(tick), now.at(tick), amount, tick)]
    return []
