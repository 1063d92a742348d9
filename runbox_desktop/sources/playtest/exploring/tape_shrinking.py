"""Cutting a tape down to few presses and ticks, for as long as a budget lasts.

A *test* plays a tape, and says whether it still does what is wanted. The ticks before the tape's `from` stay.

Invariants:

- The tape in hand has always passed the test, or is the given one.
- It never gains a press or a tick, and each change takes one away, so the search ends.
- If the budget lasts, no single press of the result can be left out.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from runbox_desktop.games.tape import Hold, PointerMove, Tape, merged

_SHORTEST_LOOP_TICKS = 20
_LOOPS_TO_TRY = 3


class BudgetSpent(Exception):
    """A test raises this in place of playing."""


TapeTest = Callable[[Tape], Sequence[Hashable] | None]
"""None if the tape fails. Otherwise, for each tick from the tape's `from`, a value that is equal where the player is
in the same state at the same position."""


class ShrunkTape(NamedTuple):
    tape: Tape
    is_shortest: bool
    """The budget lasted."""


def shrink_tape(tape: Tape, test: TapeTest) -> ShrunkTape:
    """What is likeliest to gain much is tried first."""
    shrinker = _Shrinker(tape, test)
    with suppress(BudgetSpent):
        if shrinker.passes(tape):
            shrinker.cut_loops()
            shrinker.drop_inputs()
            shrinker.thin_presses()
            while shrinker.cut_loops():
                shrinker.thin_presses()
            return ShrunkTape(shrinker.tape, is_shortest=True)
    return ShrunkTape(shrinker.tape, is_shortest=False)


def presses_in(tape: Tape) -> list[tuple[str, Hold]]:
    """Those from the tape's `from` on, in the order of their ticks."""
    presses = [(name, hold) for name, holds in tape.holds.items() for hold in holds]
    own = [each for each in presses if tape.first_tick <= each[1].first < tape.ticks]
    return sorted(own, key=lambda each: each[1].first)


def without_ticks(tape: Tape, begin: int, end: int) -> Tape:
    """What comes after them comes so much earlier."""

    def moved(tick: int) -> int:
        return min(tick, begin) + max(tick - end, 0)

    def moves(own: Sequence[PointerMove]) -> list[PointerMove]:
        return [each._replace(tick=moved(each.tick)) for each in own if not begin <= each.tick < end]

    holds = {}
    for name, own in tape.holds.items():
        outside = [each for each in own if each.first < begin or each.release > end]
        holds[name] = merged([Hold(moved(first), moved(release), tilt) for first, release, tilt in outside], name)
    pointer_at, pointer_by = moves(tape.pointer_at), moves(tape.pointer_by)
    return tape._replace(ticks=moved(tape.ticks), holds=holds, pointer_at=pointer_at, pointer_by=pointer_by)


class _Shrinker:
    def __init__(self, tape: Tape, test: TapeTest) -> None:
        self.tape = tape
        self._test = test
        self._trail: Sequence[Hashable] = ()

    def passes(self, tape: Tape) -> bool:
        """One that does is taken in hand."""
        trail = self._test(tape)
        if trail is None:
            return False
        self.tape = tape._replace(holds={name: holds for name, holds in tape.holds.items() if holds})
        self._trail = trail
        return True

    def cut_loops(self) -> bool:
        """Leaves out the ticks between two that find the player in the same state. Returns whether any went."""
        before = self.tape
        while any(self.passes(without_ticks(self.tape, *loop)) for loop in self._loops()):
            pass
        return self.tape is not before

    def _loops(self) -> list[tuple[int, int]]:
        first_at: dict[Hashable, int] = {}
        spans = []
        for ticks, state in enumerate(self._trail, self.tape.first_tick + 1):
            spans.append((first_at.setdefault(state, ticks), ticks))
        # The longest come first.
        loops: list[tuple[int, int]] = []
        for begin, end in sorted(spans, key=lambda span: span[0] - span[1]):
            is_like_another = any(abs(begin - a) + abs(end - b) < _SHORTEST_LOOP_TICKS for a, b in loops)
            if end - begin < _SHORTEST_LOOP_TICKS or len(loops) == _LOOPS_TO_TRY:
                break
            if not is_like_another:
                loops.append((begin, end))
        return loops

    def drop_inputs(self) -> None:
        """Leaves out the pointer, and then each input as a whole."""
        first_tick = self.tape.first_tick
        still = self.tape._replace(
            pointer_at=[each for each in self.tape.pointer_at if each.tick < first_tick],
            pointer_by=[each for each in self.tape.pointer_by if each.tick < first_tick],
        )
        if len(still.pointer_at) + len(still.pointer_by) < len(self.tape.pointer_at) + len(self.tape.pointer_by):
            self.passes(still)
        for name in dict.fromkeys(name for name, _ in presses_in(self.tape)):
            self.passes(_without(self.tape, [each for each in presses_in(self.tape) if each[0] == name]))

    def thin_presses(self) -> None:
        """Leaves out ever smaller blocks of presses, and then single presses and gaps until none can go."""
        size = len(presses_in(self.tape)) // 2
        while size > 1:
            self._drop_blocks(size)
            size //= 2
        while True:
            before = self.tape
            self._drop_blocks(1)
            for name, gap in list(_gaps_in(self.tape)):
                self.passes(
                    self.tape._replace(holds={**self.tape.holds, name: merged([*self.tape.holds[name], gap], name)})
                )
            if self.tape == before:
                return

    def _drop_blocks(self, size: int) -> None:
        """From the end, as a late press has the least that depends on it."""
        end = len(presses_in(self.tape))
        while end > 0:
            begin = max(end - size, 0)
            self.passes(_without(self.tape, presses_in(self.tape)[begin:end]))
            end = begin


def _without(tape: Tape, presses: Sequence[tuple[str, Hold]]) -> Tape:
    gone = set(presses)
    holds = {name: [each for each in own if (name, each) not in gone] for name, own in tape.holds.items()}
    return tape._replace(holds=holds)


def _gaps_in(tape: Tape) -> Iterator[tuple[str, Hold]]:
    for name, holds in tape.holds.items():
        for before, after in pairwise(holds):
            if tape.first_tick <= before.release < after.first and before.strength == after.strength:
                yield name, Hold(before.release, after.first, after.strength)
