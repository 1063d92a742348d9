"""The rules of editing a tape. Each function gives a new tape, and takes what is out of reach as the nearest in reach.

A *bar* is one press of an input, from its first tick to its release. A stick's bar has a hold for each tilt.
An edit stops one tick short of the next bar, so no press is ever swallowed by another.
"""

from typing import NamedTuple

from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.games.tape import MOST_TICKS, Hold, Tape, merged


class Bar(NamedTuple):
    name: str
    first: int
    release: int


def bars_of(tape: Tape, name: str) -> list[Bar]:
    bars: list[Bar] = []
    for hold in tape.holds.get(name, []):
        if bars and hold.first <= bars[-1].release:
            bars[-1] = bars[-1]._replace(release=max(hold.release, bars[-1].release))
        else:
            bars.append(Bar(name, hold.first, hold.release))
    return bars


def moved(tape: Tape, bar: Bar, by: int) -> Tape:
    """The press stays before the tape's end. Its release may lie beyond."""
    low, high = _room_for(tape, bar)
    latest = min(high - bar.release, max(tape.ticks - 1 - bar.first, 0))
    by = _within(by, low - bar.first, latest)
    shifted = [each._replace(first=each.first + by, release=each.release + by) for each in _holds_in(tape, bar)]
    return _replacing(tape, bar, shifted)


def with_press_at(tape: Tape, bar: Bar, tick: int) -> Tape:
    low, _ = _room_for(tape, bar)
    tick = _within(tick, low, max(bar.release - 1, bar.first))
    if tick == bar.first:
        return tape
    first, *others = [each for each in _holds_in(tape, bar) if each.release > tick]
    return _replacing(tape, bar, [first._replace(first=tick), *others])


def with_release_at(tape: Tape, bar: Bar, tick: int) -> Tape:
    _, high = _room_for(tape, bar)
    tick = _within(tick, min(bar.first + 1, bar.release), min(high, max(tape.ticks, bar.release)))
    if tick == bar.release:
        return tape
    *others, last = [each for each in _holds_in(tape, bar) if each.first < tick]
    return _replacing(tape, bar, [*others, last._replace(release=tick)])


def without(tape: Tape, bar: Bar) -> Tape:
    return _replacing(tape, bar, [])


def drawn(tape: Tape, name: str, begin: int, end: int) -> Tape:
    """A new bar, drawn in either direction. It stays in the gap that it was begun in."""
    if any(bar.first <= begin <= bar.release for bar in bars_of(tape, name)) or not 0 <= begin <= tape.ticks:
        return tape
    low, high = _room_for(tape, Bar(name, begin, begin))
    first, release = sorted((begin, _within(end, low, min(high, tape.ticks))))
    if first == release:
        return tape
    return _replacing(tape, Bar(name, first, release), [Hold(first, release)])


def starting_at(tape: Tape, tick: int) -> Tape:
    return tape._replace(first_tick=_within(tick, 0, tape.ticks - 1))


def ending_at(tape: Tape, tick: int) -> Tape:
    """The presses beyond the end stay in the tape, and are played again if the end is moved back."""
    return tape._replace(ticks=_within(tick, tape.first_tick + 1, MOST_TICKS))


def with_goal(tape: Tape, goal: Goal | None) -> Tape:
    is_something = goal is not None and bool(goal.end or goal.happens or goal.never)
    return tape._replace(goal=goal if is_something else None)


def cut_at(tape: Tape, tick: int) -> Tape:
    """What is played before this tick. All that is held then is let go."""
    holds = {
        name: [each._replace(release=min(each.release, tick)) for each in own if each.first < tick]
        for name, own in tape.holds.items()
    }
    return tape._replace(
        ticks=tick,
        holds=holds,
        first_tick=min(tape.first_tick, max(tick - 1, 0)),
        pointer_at=[each for each in tape.pointer_at if each.tick < tick],
        pointer_by=[each for each in tape.pointer_by if each.tick < tick],
    )


def played_on(tape: Tape, tick: int, played: Tape) -> Tape:
    """The tape up to this tick, and then what a person played. `played` counts from the tape's start too."""
    before = cut_at(tape, tick)
    holds = dict(before.holds)
    for name, own in played.holds.items():
        holds[name] = merged([*holds.get(name, []), *(each for each in own if each.first >= tick)], name)
    return before._replace(
        ticks=_within(played.ticks, tick + 1, MOST_TICKS),
        first_tick=min(tape.first_tick, tick),
        holds=holds,
        pointer_at=[*before.pointer_at, *(each for each in played.pointer_at if each.tick >= tick)],
        pointer_by=[*before.pointer_by, *(each for each in played.pointer_by if each.tick >= tick)],
    )


def _within(number: int, low: int, high: int) -> int:
    return min(max(number, low), high)


def _room_for(tape: Tape, bar: Bar) -> tuple[int, int]:
    """The earliest press and the latest release that leave a tick free beside the other bars."""
    bars = bars_of(tape, bar.name)
    low = max((each.release + 1 for each in bars if each.release < bar.first), default=0)
    high = min((each.first - 1 for each in bars if each.first > bar.release), default=bar.release + MOST_TICKS)
    return low, high


def _holds_in(tape: Tape, bar: Bar) -> list[Hold]:
    return [each for each in tape.holds[bar.name] if bar.first <= each.first <= bar.release]


def _replacing(tape: Tape, bar: Bar, new: list[Hold]) -> Tape:
    """One key often gives several actions, of which one is shown. The hidden ones are edited with it."""
    old = tape.holds.get(bar.name, [])
    others = [each for each in old if not bar.first <= each.first <= bar.release]
    holds = merged([*others, *new], bar.name)
    shown = tape.shown
    twins = [name for name, own in tape.holds.items() if old and own == old and name not in shown]
    return tape._replace(holds={**tape.holds, **dict.fromkeys([bar.name, *twins], holds)})
