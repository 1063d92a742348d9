"""The searches, against exhaustive ones."""

import random
from itertools import product
from statistics import median

import pytest

from runbox_desktop.core.presses.leeway import find_bands, tightest
from runbox_desktop.core.presses.presses import Move, Presses, cost_of, shifted
from runbox_desktop.core.presses.retiming import Attempt, find_nearest
from runbox_desktop.games.moved_tape import presses_of, with_timing
from runbox_desktop.games.tape import Hold, Tape, merged
from runbox_desktop.presentation.timing_words import tightest_text
from tests.timing import pits

TWO = Presses({"a": [(40, 45)], "b": [(50, 52)]}, 0, 200)


def reaching(timings):
    return lambda asked: [each in timings for each in asked]


class Runner:
    def __init__(self, jumps, air, gaps, *, tells_loss):
        self.tape = Tape(170, {"right": [Hold(0, 170)], "jump": [Hold(tick, tick + 2) for tick in jumps]})
        self.presses, self.played = presses_of(self.tape), []
        self._air, self._gaps, self._tells_loss = air, gaps, tells_loss

    def __call__(self, timing):
        assert self.presses.allows(timing)
        self.played.append(timing)
        xs, fell_at = pits.play(with_timing(self.tape, self.presses, timing).holds, 170, self._air, self._gaps)
        if xs[-1] > 125:
            return Attempt(0)
        return Attempt(1, 125 - xs[-1], fell_at if self._tells_loss else None)

    def least_cost(self):
        """Only for one jump, or for moves of a few ticks."""
        for cost in range(40):
            allowed = filter(self.presses.allows, self.presses.timings_that_cost(cost))
            if any(not self(timing).misses for timing in allowed):
                return cost
        return None


def test_a_band_ends_at_a_gap_of_one_tick():
    good = {(by, 0) for by in range(-9, 9) if by != 3} | {(0, by) for by in range(-40, 40)}
    a, b = find_bands(TWO, reaching(good), 1000)
    assert (a.earliest, a.latest, a.ticks, b.earliest, b.latest) == (31, 42, 12, 20, 80)


@pytest.mark.parametrize("seed", range(20))
def test_a_band_is_the_exhaustive_one_or_says_that_it_is_a_part(seed):
    chance = random.Random(seed)
    good = {shifted((0, 0), index, by) for index in (0, 1) for by in range(-35, 36) if chance.random() < 0.9}
    asked = []
    budget = chance.choice((5, 20, 200))
    bands = find_bands(TWO, lambda timings: asked.extend(timings) or reaching(good)(timings), budget)
    assert len(set(asked)) == len(asked) <= budget
    for index, band in enumerate(bands):
        bad = [by for by in range(-31, 32) if by and (abs(by) == 31 or shifted((0, 0), index, by) not in good)]
        earliest = band.press.tick + max(by for by in bad if by < 0) + 1
        latest = band.press.tick + min(by for by in bad if by > 0) - 1
        assert earliest <= band.earliest <= band.latest <= latest
        assert not band.is_complete or (band.earliest, band.latest) == (earliest, latest)
        assert band.is_complete or budget < 200


def test_a_press_stays_in_the_run_and_clear_of_its_neighbours():
    presses = Presses({"a": [(2, 12), (20, 22), (30, 33)], "b": [(11, 50)], "c": [(45, 46)]}, 10, 40)
    bands = find_bands(presses, lambda timings: [True] * len(timings), 1000)
    assert [(each.press.tick, each.earliest, each.latest) for each in bands] == [
        (11, 10, 39),
        (20, 13, 27),
        (30, 23, 39),
    ]
    assert presses.allows((0, 9, 2))
    assert not presses.allows((0, 9, 1))


def test_the_tightest_is_told_only_as_far_as_it_is_known():
    good = {(by, 0) for by in range(-30, 30)} | {(0, by) for by in range(-4, 4)}
    early, late = (find_bands(TWO, reaching(good), budget) for budget in (4, 20))
    assert tightest(late).press.names == ("b",)
    assert tightest_text(late, early) == "b: 8 ticks, was at least 3"
    assert tightest_text(early) == "a: at least 3 ticks"


def test_the_actions_of_one_key_and_the_tilts_of_one_push_move_together():
    stick = [Hold(5, 8, 0.5), Hold(8, 12)]
    tape = Tape(60, {"jump": [Hold(20, 24)], "ui_accept": [Hold(20, 24), Hold(40, 41)], "pad:left_x+": stick})
    presses = presses_of(tape)
    assert [each.actions for each in presses.all] == [("pad:left_x+",), ("jump",), ("ui_accept",)]
    assert with_timing(tape, presses, (1, -2, 0)).holds == {
        "jump": [Hold(18, 22)],
        "ui_accept": [Hold(18, 22), Hold(40, 41)],
        "pad:left_x+": [Hold(6, 9, 0.5), Hold(9, 13)],
    }
    assert presses.moves_in((0, -2, 0)) == (Move("jump", 20, -2),)


@pytest.mark.parametrize("seed", range(10))
def test_an_allowed_timing_gives_a_tape_with_the_same_presses(seed):
    chance = random.Random(seed)
    firsts = chance.sample(range(60), 8)
    holds = merged([Hold(first, first + chance.randrange(6)) for first in firsts], "")
    tape = Tape(60, {"key:A": holds}, first_tick=10)
    presses = presses_of(tape)
    timings = [tuple(chance.randint(-2, 2) for _ in presses.all) for _ in range(50)]
    for timing in filter(presses.allows, [presses.as_taped, *timings]):
        moved = with_timing(tape, presses, timing).holds["key:A"]
        assert merged(moved, "") == moved
        assert [each for each in moved if each.first < 10] == [each for each in holds if each.first < 10]


def test_every_timing_of_a_cost_is_listed_once():
    presses = Presses({"a": [(40, 41)], "b": [(50, 51)], "c": [(60, 61)]}, 0, 200)
    expected = [each for each in product(range(-4, 5), repeat=3) if cost_of(each) == 4]
    assert sorted(presses.timings_that_cost(4)) == expected


@pytest.mark.parametrize("seed", range(30))
def test_in_a_game_with_no_pattern_it_is_the_nearest_or_says_that_it_may_not_be(seed):
    chance = random.Random(seed)
    good = {(chance.randint(-7, 7), chance.randint(-7, 7)) for _ in range(6)}
    least = min(map(cost_of, good))

    def play(timing):
        return Attempt(0) if timing in good else Attempt(chance.randint(1, 2), chance.random() * 9)

    quick = find_nearest(TWO, play, 60, thorough=False)
    assert quick.tried <= 60
    assert quick.sure_below <= least
    assert quick.timing is None or quick.timing in good
    assert not quick.is_sure or cost_of(quick.timing) == least
    thorough = find_nearest(TWO, play, 4000, thorough=True)
    assert (thorough.is_sure, cost_of(thorough.timing)) == (True, least)


@pytest.mark.parametrize("tells_loss", [False, True])
def test_where_one_press_has_to_move_it_finds_the_nearest_in_12_timings_at_the_median(tells_loss):
    counts = []
    for air, off_by, is_early in product((14, 18, 22), range(1, 11, 2), (False, True)):
        runner = Runner([70 - air - off_by if is_early else 60 + off_by], air, [(60, 70)], tells_loss=tells_loss)
        found = find_nearest(runner.presses, runner, 240, thorough=False)
        assert len(set(runner.played)) == len(runner.played) == found.tried
        assert cost_of(found.timing) == off_by == runner.least_cost()
        counts.append(found.tried)
    assert median(counts) <= 12


@pytest.mark.parametrize("tells_loss", [False, True])
def test_two_jumps_that_both_miss_are_both_moved(tells_loss):
    runner = Runner([32, 103], 15, [(40, 50), (100, 110)], tells_loss=tells_loss)
    found = find_nearest(runner.presses, runner, 80, thorough=False)
    assert (found.timing, runner.least_cost()) == ((0, 3, -3), 6)


def test_a_band_of_one_tick_is_found_between_too_early_and_too_late():
    def play(timing):
        if timing[0] == 7:
            return Attempt(0)
        return Attempt(1, lost_at=90 if timing[0] < 7 else 48)

    assert find_nearest(TWO, play, 20, thorough=False).timing == (7, 0)


def test_a_loss_before_any_press_could_come_needs_no_search():
    found = find_nearest(TWO, lambda _: Attempt(1, lost_at=5), 4000, thorough=False)
    assert (found.timing, found.is_sure, found.tried) == (None, True, 1)


def test_a_search_that_runs_out_says_so():
    found = find_nearest(TWO, lambda _: Attempt(1), 25, thorough=False)
    assert (found.timing, found.is_sure, found.tried) == (None, False, 25)
