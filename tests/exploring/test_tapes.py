import tomllib
from pathlib import Path
from random import Random

import pytest

from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.tape import Hold, PointerMove, Tape
from runbox_desktop.presentation.map_shapes import map_shapes
from runbox_desktop.presentation.place_map import MapMark, PlaceMap
from runbox_desktop.presentation.shapes import Box, Dot
from runbox_desktop.sources.playtest.exploring.maps import differences_of
from runbox_desktop.sources.playtest.exploring.pressing import MANNERS, Gamepad
from runbox_desktop.sources.playtest.exploring.tape_shrinking import BudgetSpent, presses_in, shrink_tape, without_ticks

TAPED = Tape(
    60, {"enter": [Hold(2, 4)], "left": [Hold(8, 50, 0.5)]}, 10, [PointerMove(12, 3, 4)], [PointerMove(14, 1, 0)]
)
GAMEPAD = Gamepad.of(["left", "right", "jump"], [TAPED])


def before(tape, tick):
    return [each for each in changes_of(tape) if each.tick < tick]


@pytest.mark.parametrize("seed", range(12))
def test_pressing_on_and_cutting_leave_the_earlier_ticks_alone_and_give_a_tape_that_can_be_stored(seed):
    random, tape = Random(seed), TAPED
    for _ in range(3):
        begin = random.randint(tape.first_tick, tape.ticks)
        longer = GAMEPAD.pressed_on(tape, begin, begin + 200, random.choice(list(MANNERS.values())), 60, random)
        assert before(longer, begin) == before(tape, begin)
        cut = random.randint(longer.first_tick, longer.ticks - 30)
        tape = without_ticks(longer, cut, cut + 25)
        assert (before(tape, cut), tape.ticks) == (before(longer, cut), longer.ticks - 25)
        assert changes_of(Tape.of(tomllib.loads(tape.as_toml), Path())) == changes_of(tape)


def test_shrinking_keeps_only_what_is_needed_and_the_lead_in():
    long = GAMEPAD.pressed_on(TAPED, 10, 900, MANNERS["mash"], 60, Random(1))
    needed = presses_in(long)[5]

    def test(tape):
        return [] if needed in presses_in(tape) else None

    short, is_shortest = shrink_tape(long, test)
    assert (presses_in(short), short.holds["enter"], short.pointer_at, is_shortest) == (
        [needed],
        [Hold(2, 4)],
        [],
        True,
    )


def test_shrinking_that_runs_out_of_budget_keeps_a_tape_that_passed():
    long = GAMEPAD.pressed_on(TAPED, 10, 900, MANNERS["mash"], 60, Random(1))
    passed = []

    def test(tape):
        if len(passed) == 3:
            raise BudgetSpent
        passed.append(tape)
        return []

    short, is_shortest = shrink_tape(long, test)
    assert (short.mark, is_shortest) == (passed[-1].mark, False)


def test_two_maps_are_compared_in_the_larger_squares_and_laid_out_alike():
    fine = PlaceMap(16, {"go": {(-1, 0): 3, (0, 0): 2, (1, 0): 1, (6, 0): 1, (9, 9): 0}}, [MapMark("go", 7, 1, "1")])
    coarse = PlaceMap(32, {"go": {(-1, 0): 1, (0, 0): 5}})
    assert (
        differences_of(fine, coarse, ("x", "y"))[0]
        == "Reached only in A: 1 square of the map, within x 96 to 128 and y 0 to 32."
    )
    assert differences_of(fine, fine, ("x", "y")) == ["Both reached the same squares of the map."]
    ours, theirs = (map_shapes(*pair, "a", 0, 0, 300, 200) for pair in ((fine, coarse), (coarse, fine)))
    (coloured,) = [each for each in ours if each.color == "a"]
    (mark,) = [each for each in ours if isinstance(each, Dot)]
    assert coloured.left < mark.x < coloured.left + coloured.width
    assert theirs == [each for each in ours if isinstance(each, Box) and each.color == "dim"]
