import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.feel import Feel, changes_in_feel, first_tick
from runbox_desktop.core.tracks import NO_TRACKS, Track, Tracks
from tests import kit


def feel(tracks=None, **fields):
    made = {
        name: Track(name, "flag" if isinstance(values[0], bool) else "number", np.arange(len(values)), np.array(values))
        for name, values in (tracks or {}).items()
    }
    return Feel(kit.run_of(**fields), {}, Tracks(made, 0, max(map(len, tracks.values())) - 1) if made else NO_TRACKS)


def changed(a, b, **amounts):
    return [each.what for each in changes_in_feel(a, b, amounts)]


def test_position_covers_coordinates_and_measured_and_ticks_cover_timing_and_length():
    then, now = feel(), feel(events=kit.jump(139.17, end=55), frames=113)
    assert changed(then, now) == ["frames", "measured", "tick of land 2", "x of land 2"]
    assert changed(then, now, position=0.5) == ["frames", "tick of land 2"]
    assert changed(then, now, ticks=1, position=0.49) == ["measured", "tick of land 2", "x of land 2"]
    assert changed(then, now, ticks=2, position=0.5) == []


def test_a_lost_event_is_a_change_at_any_tolerance():
    changes = changes_in_feel(feel(), feel(events=kit.jump()[:2]), {"ticks": 999, "position": 999})
    assert [each[:3] for each in changes] == [("measured", pytest.approx(138.67), None), ("count of land", 2, 1)]
    assert first_tick(changes) == 53


def test_tracks_are_held_to_their_own_tolerance_or_their_points():
    then = feel({"hero.x": [0.0, 1, 2, 3], "up": [False, True, True, True]})
    now = feel({"hero.x": [0.0, 1, 2.5, 3], "up": [False, False, True, True], "new": [1.0]})
    assert [each[:5] for each in changes_in_feel(then, now, {})] == [
        ("track hero.x", 2, 2.5, 0.001, 2),
        ("track up", True, False, 0, 1),
    ]
    assert changed(then, now, hero=0.5, ticks=1) == []
    assert changed(then, feel()) == ["track hero.x", "track up"]


EVENT = st.fixed_dictionaries({"frame": st.integers(0, 3), "name": st.sampled_from("ab"), "x": st.integers(0, 3)})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(EVENT, max_size=5), st.lists(EVENT, max_size=5), st.randoms())
def test_with_no_tolerance_events_change_just_when_they_diverge(a, b, random):
    assert changed(feel(events=a), feel(events=random.sample(a, len(a)))) == []
    then, now = feel(events=a), feel(events=b)
    assert bool(changed(then, now)) == bool(then.run.divergence_from(now.run, ()))


def test_a_points_tolerance_is_for_its_axes_alone():
    then = feel({"hero.y": [0.0, 1], "hero.speed": [1.0, 1], "hero.x": [False, True]})
    now = feel({"hero.y": [0.0, 4], "hero.speed": [1.0, 4], "hero.x": [False, False]})
    assert changed(then, now, hero=5) == ["track hero.speed", "track hero.x"]


def test_what_can_no_longer_be_compared_is_a_change():
    assert changed(feel(tick_rate=60), feel(tick_rate=30)) == ["tick_rate"]
    assert changed(feel(), feel(measure={"abortOn": "hurt"})) == ["measure"]
    assert changed(feel({"x": [0.0, 1, 2]}), feel({"x": [0.0, 1]})) == ["last tick of the tracks"]
    assert changed(feel({"x": [0.0, 1, 2]}), feel({"x": [0.0, 1]}), ticks=1) == []
