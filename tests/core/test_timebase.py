from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.timing.clip_timing import ClipTiming
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.timing.transport import Transport
from tests.kit import run_of

UNSET = GameSetting()


def timebase(count, rate=60, setting=UNSET, **fields):
    rate = Fraction(rate)
    return Timebase.of(run_of(events=[], **fields), ClipTiming(range(count), 1 / rate, rate, count / rate), setting)


def codes(each):
    return [warning.code for warning in each.warnings]


@settings(derandomize=True, deadline=None)
@given(
    st.integers(3, 400),
    st.integers(1, 6),
    st.integers(0, 9),
    st.integers(-2, 2),
    st.integers(-5, 3000),
    st.integers(1, 240),
)
def test_a_tick_shows_the_last_picture_at_or_before_it_whatever_the_rate(pictures, stride, start, extra, tick, rate):
    count = pictures + extra
    each = timebase(count, rate, frames=pictures * stride, capture_stride=stride, capture_start=start)
    assert each.picture_at(tick) == max((i for i in range(count) if start + i * stride <= tick), default=0)


@pytest.mark.parametrize("rate", [30, 60, 144, 240])
def test_timestamps_rounded_to_milliseconds_still_name_their_tick(rate):
    clip = ClipTiming(
        [round(i * 1000 / rate) for i in range(500)], Fraction(1, 1000), Fraction(rate), Fraction(500, rate)
    )
    each = Timebase.of(run_of(frames=600, capture_stride=1), clip, UNSET)
    assert [each.picture_at(tick) for tick in range(500)] == list(range(500))
    assert codes(each) == ["clip-out-of-sync"]


def test_a_stride_is_inferred_only_when_none_is_stated():
    assert (timebase(38, 20).stride, codes(timebase(38, 20))) == (3, ["stride-inferred"])
    stated = timebase(38, 20, capture_stride=1)
    assert (stated.by_count, stated.picture_at(7), codes(stated)) == (False, 2, ["clip-rate"])


def test_the_tick_rate_comes_from_the_file_then_the_setting_then_the_clip():
    assert timebase(112, 50, GameSetting(30), tick_rate=144).tick_rate == 144
    assert timebase(112, 50, GameSetting(30)).tick_rate == 30
    assert (timebase(112, "60000/1001").tick_rate, codes(timebase(112, "60000/1001"))) == (60, [])
    assert timebase(56, 25, capture_stride=2).tick_rate == 50
    assert (timebase(112, 25).tick_rate, codes(timebase(112, 25))) == (60, ["clip-rate"])


def test_one_setting_gives_the_right_start_for_every_stride():
    setting = GameSetting(capture_start="stride")
    assert timebase(112, setting=setting).tick_of(0) == 1
    assert timebase(37, 20, setting, capture_stride=3).tick_of(0) == 3
    assert timebase(112, setting=setting, capture_start=0).tick_of(0) == 0


def test_a_capture_that_begins_late_is_not_out_of_sync():
    late = timebase(100, frames=200, capture_start=100)
    assert (late.stride, late.picture_at(150), codes(late)) == (1, 50, [])


def transport(*timebases):
    each = Transport()
    each.fit([(timebase, 0) for timebase in timebases])
    return each


def test_a_step_lands_on_a_picture_of_the_coarsest_run():
    each = transport(timebase(130, frames=130), timebase(37, 20, capture_stride=3, capture_start=1))
    assert each.last == 130
    for start, count, end in (
        (0, 1, 1),
        (1, 1, 4),
        (5, 1, 7),
        (5, -1, 4),
        (4, 10, 34),
        (4, -10, 1),
        (1, -1, 1),
        (125, 10, 130),
    ):
        each.seek(start, Fraction(0))
        each.step(count)
        assert each.tick == end


@pytest.mark.parametrize(("speed", "tick"), [("1/10", 6), ("1", 60), ("4", 240)])
def test_play_keeps_real_time(speed, tick):
    each = transport(timebase(600, frames=600))
    each.speed = Fraction(speed)
    each.play(Fraction(0))
    for moment in range(1, 101):
        each.advance(Fraction(moment, 100))
    assert each.tick == tick


def test_play_stops_at_the_end_or_goes_round():
    each = transport(timebase(112))
    each.play(Fraction(0))
    each.advance(Fraction(2))
    assert (each.tick, each.playing) == (111, False)
    each.looping = True
    each.play(Fraction(2))
    each.advance(Fraction(4))
    assert (each.tick, each.playing) == (8, True)


def test_play_ends_on_the_last_picture_unless_the_clip_stopped_early():
    assert transport(timebase(112)).bounds == (0, 111)
    assert transport(timebase(38, 20, capture_stride=3)).bounds == (0, 111)
    assert transport(timebase(112), timebase(130, frames=130)).bounds == (0, 129)
    assert transport(timebase(112), Timebase.of(run_of(), None, UNSET)).bounds == (0, 111)
    assert transport(timebase(60, capture_stride=1)).bounds == (0, 112)


@pytest.mark.parametrize(("late", "reached"), [(0, 2), (3, 4), (8, 9), (40, 9)])
def test_after_a_late_picture_play_skips_a_few_ticks_before_it_slows_down(late, reached):
    each = transport(timebase(600, frames=600))
    each.play(Fraction(0))
    each.advance(Fraction(1, 60))
    each.skip_ahead(Fraction(1 + late, 60))
    each.advance(Fraction(1 + max(late, 1), 60))
    assert each.tick == reached
