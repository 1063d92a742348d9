"""Repeats and freezes, from how much each picture differs from the one before."""

from fractions import Fraction

import pytest

from runbox_desktop.core.timing.clip_timing import ClipTiming
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.stutter import picture_faults
from runbox_desktop.core.timing.timebase import Timebase
from tests.kit import run_of


def faults(is_new, end="land", **fields):
    events = [{"frame": 20, "name": "jump", "x": 0}, {"frame": 100, "name": end, "x": 300}]
    run = run_of(frames=120, events=events, **fields)
    timebase = Timebase.of(run, ClipTiming(range(121), Fraction(1, 60), Fraction(60), Fraction(2)), GameSetting())
    return [each.code for each in picture_faults(run, timebase, [200 * is_new(at) for at in range(121)])]


@pytest.mark.parametrize("held", range(2, 31))
def test_no_length_of_hold_goes_unnoticed(held):
    assert faults(lambda at: at % held == 0)


def test_a_run_that_the_app_filmed_tick_by_tick_can_freeze_but_has_no_late_pictures():
    notes = {"version": 1, "warnings": [], "drawn": True}
    assert faults(lambda at: at % 6 == 0, runbox_notes=notes) == []
    assert faults(lambda at: at < 50, runbox_notes=notes) == ["frozen-picture"]
    assert faults(lambda at: at % 6 == 0, runbox_notes={"version": 1, "warnings": []}) == ["repeated-pictures"]


@pytest.mark.parametrize("span", [{"measure": {"axis": "frame"}}, {"end": "death"}])
def test_a_span_moves_if_its_events_are_in_two_places_whatever_it_measures(span):
    assert faults(lambda at: True, **span) == []
    assert faults(lambda at: at % 6 == 0, **span) == ["repeated-pictures"]
    assert faults(lambda at: at < 50, **span) == ["frozen-picture"]
