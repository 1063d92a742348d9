"""How a run's events differ from the approved run's. The first of a kind is held to the first, and so on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from runbox_desktop.core.comparing.divergence import order_of_fields
from runbox_desktop.core.gate.feel import FeelChange
from runbox_desktop.core.gate.tolerances import Tolerances
from runbox_desktop.core.runs.events import Event, fold
from runbox_desktop.core.runs.run import Run


def event_changes(approved: Run, now: Run, tolerances: Tolerances) -> list[FeelChange]:
    """For each kind of event, its count, or else the first change of its tick and of each of its fields."""
    approved_kinds, present_kinds = _by_kind(approved), _by_kind(now)
    changes = []
    for kind in {**approved_kinds, **present_kinds}:
        changes += _changes_of_kind(kind, approved_kinds[kind], present_kinds[kind], tolerances)
    return changes


def _by_kind(run: Run) -> defaultdict[str, list[Event]]:
    kinds = defaultdict(list)
    for event in run.markers:
        kinds[event.name].append(event)
    return kinds


def _changes_of_kind(kind: str, approved: list[Event], now: list[Event], tolerances: Tolerances) -> list[FeelChange]:
    changes = _changes_in_pairs(approved, now, tolerances)
    if len(approved) != len(now):
        first_unpaired = max(approved, now, key=len)[min(len(approved), len(now))]
        tick = min([first_unpaired.tick, *(each.tick or 0 for each in changes)])
        return [FeelChange(f"count of {kind}", len(approved), len(now), 0, tick)]

    def order(event: Event) -> tuple[int, list[tuple[str, float, str]]]:
        fields = _fields_of(event, tolerances).items()
        return event.tick, sorted(key for name, value in fields for key in order_of_fields({fold(name): value}))

    # The order within a tick does not count.
    if changes and not _changes_in_pairs(sorted(approved, key=order), sorted(now, key=order), tolerances):
        return []
    return changes


def _changes_in_pairs(approved: list[Event], now: list[Event], tolerances: Tolerances) -> list[FeelChange]:
    first_changes: dict[str | None, FeelChange] = {}
    for number, (one, other) in enumerate(zip(approved, now, strict=False), 1):
        if one == other:
            continue
        for field, change in _compared(one, other, f"{one.name} {number}", tolerances):
            if field not in first_changes and change.exceeds_tolerance:
                first_changes[field] = change
    return list(first_changes.values())


def _compared(
    approved: Event, now: Event, title: str, tolerances: Tolerances
) -> Iterator[tuple[str | None, FeelChange]]:
    """Yields the two ticks, under no field's name, and then each field's two values."""
    tick = min(approved.tick, now.tick)
    yield None, FeelChange(f"tick of {title}", approved.tick, now.tick, tolerances.ticks, tick)
    before = _fields_of(approved, tolerances)
    after = _spelled_like(before, _fields_of(now, tolerances))
    names = {**before, **after}
    for name in names:
        amount = tolerances.of_field(name, names)
        yield name, FeelChange(f"{name} of {title}", before.get(name), after.get(name), amount, tick)


def _fields_of(event: Event, tolerances: Tolerances) -> dict[str, Any]:
    written = {"x": event.x, "y": event.y, **event.fields}
    return {name: value for name, value in written.items() if not tolerances.ignores(name)}


def _spelled_like(approved: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    """Gives a field that went from `air_time` to `airTime` its old name. `v` beside `V` stays two fields."""
    lost = {fold(name): name for name in approved if name not in now}
    respelled = {}
    for name, value in now.items():
        old_name = name if name in approved else lost.pop(fold(name), name)
        respelled[old_name] = value
    return respelled
