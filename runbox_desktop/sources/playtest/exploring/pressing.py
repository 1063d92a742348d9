"""What the personas press: which inputs, and for how long."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from runbox_desktop.games.tape import Hold, PointerMove, Tape
from runbox_desktop.games.tape_editing import played_on

_NOT_FOR_PLAY = {
    *("pause", "quit", "exit", "menu", "escape", "cancel", "restart", "reset", "reload", "save", "load"),
    *("fullscreen", "screenshot", "mute", "debug", "console", "cheat"),
}
_OPPOSITE_WORDS = (("left", "right"), ("up", "down"), ("forward", "backward"), ("forward", "back"), ("in", "out"))
_SETS_OF_DIRECTIONS = (
    ("ui_left", "ui_right", "ui_up", "ui_down"),
    ("key:Left", "key:Right", "key:Up", "key:Down"),
    ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"),
    ("key:A", "key:D", "key:W", "key:S"),
    ("KeyA", "KeyD", "KeyW", "KeyS"),
)
"""A game that takes one of a set is likely to take the others, also if no file or tape names them."""
_OPPOSITE_KEYS = {pair for names in _SETS_OF_DIRECTIONS for pair in (names[:2], names[2:])}
_MOOD_SECONDS = 4
_CHANCE_TO_GO_ON = 0.7


class Manner(NamedTuple):
    """How a persona presses. Each pair is the least and the most seconds."""

    direction: tuple[float, float]
    press: tuple[float, float]
    rest: tuple[float, float]
    single_mindedness: float
    """How often it takes the direction that it favours at the time."""


USUAL_MANNER = Manner((0.1, 1.0), (0.1, 0.8), (0.03, 1.0), 0.6)
SCOUTS_MANNER = Manner((0.2, 1.5), (0.05, 0.6), (0.03, 0.6), 0.8)
MANNERS = {
    "explore": USUAL_MANNER,
    "random": USUAL_MANNER,
    "complete": Manner((0.4, 2.0), (0.2, 1.0), (0.1, 2.0), 0.5),
    "mash": Manner((0.03, 0.4), (0.02, 0.3), (0.02, 0.2), 0.3),
}
"""By a persona's `chooses`."""


class Gamepad(NamedTuple):
    """The inputs that are pressed."""

    controls: Sequence[Sequence[str]]
    """Each is a button, or two opposite directions, of which one is held at a time."""
    taped: Sequence[str] = ()
    """Those that a person used. They are pressed more often."""
    pointer_at: Sequence[PointerMove] = ()
    pointer_by: Sequence[PointerMove] = ()
    """The person's moves of the pointer, from which a persona's are drawn."""

    @classmethod
    def of(cls, names: Sequence[str], tapes: Sequence[Tape]) -> "Gamepad":
        return cls(
            _paired(names),
            _taped_names(tapes),
            [move for tape in tapes for move in tape.pointer_at if move.tick >= tape.first_tick],
            [move for tape in tapes for move in tape.pointer_by if move.tick >= tape.first_tick],
        )

    @property
    def names(self) -> list[str]:
        return [name for control in self.controls for name in control]

    def without(self, buttons: Sequence[str]) -> "Gamepad":
        return self._replace(controls=[control for control in self.controls if control[0] not in buttons])

    def pressed_on(self, tape: Tape, begin: int, end: int, manner: Manner, rate: int, random: Random) -> Tape:
        """The tape up to `begin`, and then presses by chance up to `end`."""
        presser = _Presser(manner, rate, random, begin, end)
        holds: dict[str, list[Hold]] = {}
        for control in self.controls:
            held = next((name for name in control if _is_held(tape, name, begin - 1)), None)
            eagerness = 0.9 if set(control) & set(self.taped) else 0.5
            lately = _most_held(tape, control, begin - 2 * rate, begin)
            for name, hold in presser.holds_of(control, held, lately, eagerness):
                holds.setdefault(name, []).append(hold)
        pointer_at = list(presser.aims(self.pointer_at))
        pointer_by = list(presser.turns(self.pointer_by))
        pressed = played_on(tape, begin, Tape(end, holds, pointer_at=pointer_at, pointer_by=pointer_by))
        return pressed._replace(goal=None)


def inputs_for_play(known: Iterable[str], tapes: Sequence[Tape]) -> list[str]:
    """Of a game's inputs, those that neither leave the game nor only served to get through its menu."""
    taped = _taped_names(tapes)
    names: list[str] = []
    for name in known:
        is_for_menus = name.startswith(("mouse:", "ui_")) and name not in taped
        if not is_for_menus and _NOT_FOR_PLAY.isdisjoint(_words_of(name)):
            names += _with_other_directions(name)
    return list(dict.fromkeys(names))


def _taped_names(tapes: Sequence[Tape]) -> list[str]:
    return [
        name
        for tape in tapes
        for name in tape.shown
        if any(each.release > tape.first_tick for each in tape.holds[name])
    ]


def _words_of(name: str) -> list[str]:
    return [each.lower() for each in re.findall("[A-Z]?[a-z]+", name)]


def _with_other_directions(name: str) -> Sequence[str]:
    return next((names for names in _SETS_OF_DIRECTIONS if name in names), [name])


def _paired(names: Sequence[str]) -> list[tuple[str, ...]]:
    left = list(names)
    controls: list[tuple[str, ...]] = []
    while left:
        name = left.pop(0)
        opposite = next((each for each in left if _are_opposite(name, each) or _are_opposite(each, name)), None)
        if opposite:
            left.remove(opposite)
        controls.append((name, opposite) if opposite else (name,))
    return controls


def _are_opposite(one: str, other: str) -> bool:
    if (one, other) in _OPPOSITE_KEYS or (one.endswith("-") and other == f"{one[:-1]}+"):
        return True
    return any(word in one.lower() and one.lower().replace(word, to) == other.lower() for word, to in _OPPOSITE_WORDS)


def _is_held(tape: Tape, name: str, tick: int) -> bool:
    return any(each.first <= tick < each.release for each in tape.holds.get(name, ()))


def _most_held(tape: Tape, control: Sequence[str], begin: int, end: int) -> str | None:
    def ticks_of(name: str) -> int:
        return sum(max(min(each.release, end) - max(each.first, begin), 0) for each in tape.holds.get(name, ()))

    name = max(control, key=ticks_of)
    return name if ticks_of(name) else None


class _Presser(NamedTuple):
    manner: Manner
    rate: int
    random: Random
    begin: int
    end: int

    def holds_of(
        self, control: Sequence[str], held: str | None, lately: str | None, eagerness: float
    ) -> Iterator[tuple[str, Hold]]:
        """It has moods of a few seconds. In each, it leaves the control alone or favours one of its sides.

        At first it is likely to keep up what is `held`, and to favour the side that brought it here `lately`.
        """
        tick = self.begin
        if held and self.random.random() < _CHANCE_TO_GO_ON:
            tick = min(tick + self._ticks(self.manner.press), self.end)
            yield held, Hold(self.begin, tick)
        while tick < self.end:
            mood_end = tick + self._ticks((_MOOD_SECONDS / 2, _MOOD_SECONDS))
            favoured = self.random.choice(control) if self.random.random() < eagerness else None
            if lately and self.random.random() < _CHANCE_TO_GO_ON:
                favoured = lately
            lately = None
            while favoured and tick < min(mood_end, self.end):
                name, first, tick = self._next_hold(control, favoured, tick)
                if name and first < self.end:
                    yield name, Hold(first, min(tick, self.end))
            tick = max(tick, mood_end)

    def _next_hold(self, control: Sequence[str], favoured: str, tick: int) -> tuple[str | None, int, int]:
        if len(control) == 1:
            first = tick + self._ticks(self.manner.rest)
            return favoured, first, first + self._ticks(self.manner.press)
        is_single_minded = self.random.random() < self.manner.single_mindedness
        name = favoured if is_single_minded else self.random.choice([*control, None])
        return name, tick, tick + self._ticks(self.manner.direction)

    def aims(self, taped: Sequence[PointerMove]) -> Iterator[PointerMove]:
        if not taped:
            return
        for tick in range(self.begin, self.end, self.rate):
            yield self.random.choice(taped)._replace(tick=tick)

    def turns(self, taped: Sequence[PointerMove]) -> Iterator[PointerMove]:
        """Every other second or so, it turns for a moment as the person once did, or the other way."""
        if not taped:
            return
        for first in range(self.begin, self.end, self.rate):
            move, sign = self.random.choice(taped), self.random.choice((-1, 0, 0, 1))
            if sign:
                for tick in range(first, min(first + self._ticks((0.05, 0.4)), self.end)):
                    yield PointerMove(tick, sign * move.x, sign * move.y)

    def _ticks(self, seconds: tuple[float, float]) -> int:
        """Short lengths are as likely as long ones are, by ratio."""
        least, most = map(math.log, seconds)
        return max(round(self.rate * math.exp(self.random.uniform(least, most))), 1)
