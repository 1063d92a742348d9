"""Which tick a picture is of, when its count and its timestamps both have a say."""

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.timing.clip_timing import ClipTiming, spread_out
from runbox_desktop.core.timing.placing import GameSetting, choice_key
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.presentation.wording import picture_remarks
from tests.kit import run_of

UNSET = GameSetting()
RATES = st.sampled_from([30, 50, 60, 120, 144])


def placed(slots, rate=60, setting=UNSET, **fields):
    """Each picture is stamped at its slot / rate, in whole milliseconds."""
    stamps = spread_out([round(slot * 1000 / rate) for slot in slots])
    timing = ClipTiming(stamps, Fraction(1, 1000), Fraction(rate), Fraction(stamps[-1], 1000) + Fraction(1, rate))
    return Timebase.of(run_of(events=[], **{"frames": 120, **fields}), timing, setting)


def codes(timebase):
    return {each.code for each in timebase.warnings}


@settings(derandomize=True, deadline=None)
@given(RATES, st.integers(1, 4), st.integers(40, 300), st.integers(1, 8), st.integers(), st.booleans())
def test_dropped_pictures_shift_nothing_and_are_counted(rate, stride, count, dropped, seed, stated):
    lost = random.Random(seed).sample(range(1, count - 1), dropped)
    ticks = [at * stride for at in range(count) if at not in lost]
    each = placed(ticks, rate, frames=count * stride, tick_rate=rate, capture_stride=stride if stated else None)
    assert list(each.ticks) == ticks
    assert each.doubts_at(0) == []
    assert [one.message.split()[0] for one in each.warnings if one.code == "pictures-missing"] == [str(dropped)]


@settings(derandomize=True, deadline=None)
@given(RATES, st.lists(st.floats(0.3, 3), min_size=20, max_size=200))
def test_exactly_one_picture_a_tick_is_placed_by_count_whatever_a_wall_clock_said(rate, gaps):
    slots = [sum(gaps[:at]) for at in range(len(gaps))]
    assert list(placed(slots, rate, frames=len(gaps), tick_rate=rate).ticks) == list(range(len(gaps)))


def test_a_changing_rate_is_no_stride():
    ticks = [*range(30), *range(30, 120, 3)]
    assert (list((each := placed(ticks, tick_rate=60)).ticks), each.stride, each.choices) == (ticks, 1, ())


def test_gaps_count_at_the_wrong_rate_too():
    ticks = [*range(30), *range(32, 120)]
    assert list(placed(ticks, 25, tick_rate=60).ticks) == ticks


@pytest.mark.parametrize(("count", "tick_rate"), [(60, 60), (61, 60), (40, 60), (41, None), (61, None)])
def test_a_stride_or_an_early_stop_is_in_doubt_until_a_person_says_which(count, tick_rate):
    fields = {"tick_rate": tick_rate}
    stride = 120 // (count - count % 2)
    unsure = placed(range(count), **fields)
    assert (unsure.tick_of(10), unsure.doubts_at(50)) == (10 * stride, ["The clip may have stopped early"])
    key = choice_key(run_of(events=[], frames=120, **fields))
    early = placed(range(count), setting=GameSetting(place_by="count", runs={key: "timestamps"}), **fields)
    assert (early.tick_of(10), early.doubts_at(10), codes(early)) == (10, [], {"clip-stopped-early"})
    strided = placed(range(count), setting=GameSetting(place_by="count", runs={"other": "timestamps"}), **fields)
    assert (strided.tick_of(10), strided.doubts_at(10)) == (10 * stride, [])


def test_a_stride_that_is_stated_or_that_the_rate_bears_out_is_in_no_doubt():
    chosen = GameSetting(place_by="timestamps")
    for each in (placed(range(40), setting=chosen, capture_stride=3), placed(range(40), 20), placed(range(41), 20)):
        assert (each.tick_of(10), each.choices, each.doubts_at(0)) == (30, (), [])


def test_a_count_that_only_comes_near_a_stride_is_out_of_sync():
    each = placed(range(58), tick_rate=60)
    assert (each.tick_of(50), each.doubts_at(0)) == (50, ["Clip out of sync"])


def test_a_true_slower_recording_is_placed_by_time_and_says_which_pictures_lie_between_ticks():
    each = placed(range(51), 25, frames=121, tick_rate=60)
    assert (each.picture_at(60), each.doubts_at(60), codes(each)) == (25, [], {"clip-rate"})
    assert [picture_remarks(each, tick, each.picture_at(tick)) for tick in (60, 63)] == [
        [],
        ["picture of about tick 63"],
    ]


def test_one_gap_in_a_count_that_fits_exactly_is_a_doubt():
    each = placed([*range(50), *range(51, 121)], tick_rate=60)
    assert (each.tick_of(60), each.doubts_at(60)) == (60, ["The clip fits two ways"])


@pytest.mark.parametrize("twin", [49, 51])
def test_a_picture_with_its_neighbours_timestamp_keeps_its_place(twin):
    slots = sorted([*range(50), twin, *range(51, 120)])
    assert list(placed(slots, 20, frames=360, capture_stride=3).ticks) == list(range(0, 360, 3))


def test_a_whole_clip_with_a_gap_that_would_take_it_past_the_end_is_placed_by_count():
    timebase = placed([0, *range(3, 63)], rate=30, capture_stride=2)
    assert (list(timebase.ticks), codes(timebase)) == (list(range(0, 121, 2)), set())


@pytest.mark.parametrize(("count", "first", "in_doubt"), [(39, 6, True), (41, 0, False), (40, 0, False)])
def test_timestamps_that_begin_late_matter_only_if_as_many_pictures_are_missing(count, first, in_doubt):
    timing = ClipTiming(range(count), Fraction(1, 20), Fraction(20), Fraction(count, 20), lead=Fraction(1, 10))
    timebase = Timebase.of(run_of(events=[], frames=120, capture_stride=3), timing, UNSET)
    assert (timebase.ticks[0], "clip-ambiguous" in codes(timebase)) == (first, in_doubt)
