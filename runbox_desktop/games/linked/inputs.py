"""From a tape to the changes of input that a game is sent, and from those that a person made to a tape."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from runbox_desktop.games.protocol import POINTER_AT, POINTER_BY, InputChange
from runbox_desktop.games.tape import Hold, PointerMove, Tape, is_raw, merged, shortest


def changes_of(tape: Tape) -> list[InputChange]:
    """In the order of their ticks. Within a tick the pointer moves first, so that a click lands where it is."""
    changes = [InputChange(tick=tick, name=POINTER_AT, x=x, y=y) for tick, x, y in tape.pointer_at]
    changes += [InputChange(tick=tick, name=POINTER_BY, x=x, y=y) for tick, x, y in tape.pointer_by]
    for name, holds in tape.holds.items():
        for at, hold in enumerate(holds):
            changes.append(InputChange(tick=hold.first, name=name, strength=hold.strength))
            if not _only_changes_strength(hold, holds[at + 1 : at + 2]) and not _stick_crosses(tape, name, hold):
                changes.append(InputChange(tick=hold.release, name=name))
    return sorted(changes, key=lambda change: change.tick)


def _only_changes_strength(hold: Hold, following: list[Hold]) -> bool:
    return any(each.first == hold.release and each.strength != hold.strength for each in following)


def _stick_crosses(tape: Tape, name: str, hold: Hold) -> bool:
    """Whether the stick goes straight to its other side, whose tilt a release of this side would undo."""
    if not (name.startswith("pad:") and name[-1] in "+-"):
        return False
    other = tape.holds.get(name[:-1] + ("+" if name[-1] == "-" else "-"), [])
    at = bisect_left(other, hold.release, key=lambda each: each.first)
    return at < len(other) and other[at].first == hold.release


def input_tracks(tape: Tape) -> dict[str, list[bool | float]]:
    """For each input that is shown, its value on each tick of the run. It is a flag unless it has strengths."""
    tracks: dict[str, list[bool | float]] = {}
    for name in tape.shown:
        is_analog = any(hold.strength != 1 for hold in tape.holds[name])
        values: list[bool | float] = [0.0 if is_analog else False] * tape.ticks
        for first, release, strength in tape.holds[name]:
            for tick in range(first, min(max(release, first + 1), tape.ticks)):
                values[tick] = strength if is_analog else True
        tracks[f"input.{name}"] = values[tape.first_tick :]
    return tracks


def tape_of(heard: Sequence[InputChange], ticks: int, is_read_raw: Callable[[str], bool]) -> Tape:
    """A key or a button is written as its actions, unless it has none or the game reads it itself."""
    holds: dict[str, list[Hold]] = {}
    for press, hold in _holds_in(heard, ticks):
        if press.actions and not is_read_raw(press.name):
            for action in press.actions:
                holds.setdefault(action, []).append(hold._replace(release=max(hold.release, hold.first + 1)))
        else:
            holds.setdefault(press.name, []).append(hold)
    places = {each.tick: PointerMove(each.tick, each.x, each.y) for each in heard if each.name == POINTER_AT}
    motions = [PointerMove(each.tick, each.x, each.y) for each in heard if each.name == POINTER_BY]
    if not is_read_raw(POINTER_AT):
        places = _only_at_clicks(places, holds)
    return Tape(
        ticks,
        {name: merged(each, name) for name, each in holds.items()},
        pointer_at=[move for move in places.values() if move.tick < ticks],
        pointer_by=[move for move in motions if move.tick < ticks],
    )


def _holds_in(heard: Sequence[InputChange], ticks: int) -> list[tuple[InputChange, Hold]]:
    """Each press with how long it lasted. A stick's tilt that lasted no tick is left out."""
    pressed: dict[str, InputChange] = {}
    found = []

    def release(name: str, tick: int) -> None:
        press = pressed.pop(name, None)
        if press and press.tick < ticks and (tick > press.tick or press.strength == 1):
            found.append((press, Hold(press.tick, tick, shortest(min(press.strength, 1)))))

    for change in heard:
        if is_raw(change.name):
            release(change.name, change.tick)
            if change.strength > 0:
                pressed[change.name] = change
    for name in list(pressed):
        release(name, ticks)
    return found


def _only_at_clicks(places: dict[int, PointerMove], holds: dict[str, list[Hold]]) -> dict[int, PointerMove]:
    """Where the pointer was while a button was down, which is all that a menu needs."""
    ticks, kept = sorted(places), {}
    for hold in (hold for name, each in holds.items() if name.startswith("mouse:") for hold in each):
        begin = max(bisect_right(ticks, hold.first) - 1, 0)
        for tick in ticks[begin : bisect_right(ticks, hold.release)]:
            kept[tick] = places[tick]
    return dict(sorted(kept.items()))
