import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.gate.changes import changes_in_feel
from runbox_desktop.core.gate.feel import Feel, first_tick
from runbox_desktop.core.gate.tolerances import Tolerances
from runbox_desktop.core.tracks.tracks import NO_TRACKS, Track, Tracks
from tests import kit


def feel(tracks=None, **fields):
    made = {
        name: Track(name, "flag" if isinstance(values[0], bool) else "number", np.arange(len(values)), np.array(values))
        for name, values in (tracks or {}).items()
    }
    return Feel(kit.run_of(**fields), {}, Tracks(made, 0, max(map(len, tracks.values())) - 1) if made else NO_TRACKS)


def changed(a, b, **amounts):
    return [each.what for each in changes_in_feel(a, b, Tolerances(amounts))]


def test_position_covers_coordinates_and_measured_and_ticks_cover_timing_and_length():
    then, now = feel(), feel(events=kit.jump(139.17, end=55), frames=113)
    assert changed(then, now) == ["frames", "measured", "tick of land 2", "x of land 2"]
    assert changed(then, now, position=0.5) == ["frames", "tick of land 2"]
    assert changed(then, now, ticks=1, position=0.49) == ["measured", "tick of land 2", "x of land 2"]
    assert changed(then, now, ticks=2, position=0.5) == []


def test_a_lost_event_is_a_change_at_any_tolerance():
    changes = changes_in_feel(feel(), feel(events=kit.jump()[:2]), Tolerances({"ticks": 999, "position": 999}))
    assert [each[:3] for each in changes] == [("measured", pytest.approx(138.67), None), ("count of land", 2, 1)]
    assert first_tick(changes) == 53


def test_tracks_are_held_to_their_own_tolerance_or_their_points():
    then = feel({"hero.x": [0.0, 1, 2, 3], "up": [False, True, True, True]})
    now = feel({"hero.x": [0.0, 1, 2.5, 3], "up": [False, False, True, True], "new": [1.0]})
    assert [each[:5] for each in changes_in_feel(then, now, Tolerances({}))] == [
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


@pytest.mark.parametrize(
    ("then", "now", "changes"),
    [(None, 120, ["tick_rate"]), (120, None, ["tick_rate"]), (None, 60, []), (60, None, []), (None, None, [])],
)
def test_an_unstated_tick_rate_is_60(then, now, changes):
    assert changed(feel(tick_rate=then), feel(tick_rate=now)) == changes


def checked(*names):
    return feel(checks=[{"name": name, "ok": True} for name in names])


def test_a_removed_check_is_a_change_and_a_new_one_is_not():
    assert changed(checked("alive", "landed"), checked("landed")) == ["check alive"]
    assert changed(checked("alive", "alive"), checked("alive")) == ["count of check alive"]
    assert changed(checked("alive"), checked("landed", "alive")) == []


def hit(**fields):
    return feel(events=[{"frame": 5, "name": "hit", **fields}])


def test_fields_that_are_spelled_alike_are_each_compared_and_named_as_written():
    assert changed(hit(v=1, V=2), hit(v=9, V=2)) == ["v of hit 1"]
    assert changed(hit(v=1, V=2), hit(V=9, v=1)) == ["V of hit 1"]
    assert changed(hit(v=1, V=2), hit(v=3, V=4), v=5) == ["V of hit 1"]
    assert changed(hit(v=1, V=1), hit(V=1)) == ["v of hit 1"]
    assert changed(hit(air_time=1), hit(air_time=2)) == ["air_time of hit 1"]
    assert changed(hit(air_time=1), hit(airTime=1)) == []
    assert changed(hit(air_time=1), hit(air_time=2), airTime=1) == []


FIELDS = st.dictionaries(st.sampled_from(["v", "V", "v_", "air_time", "airTime"]), st.integers(0, 2), min_size=1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(FIELDS, st.data())
def test_a_change_of_any_one_field_is_found_under_its_name(fields, data):
    name = data.draw(st.sampled_from(sorted(fields)))
    assert changed(hit(**fields), hit(**fields | {name: 7})) == [f"{name} of hit 1"]


def test_an_axis_may_have_a_tolerance_of_its_own():
    then, now = hit(x=0, y=0), hit(x=0.4, y=0.4)
    assert changed(then, now, y=0.5) == ["x of hit 1"]
    assert changed(then, now, position=1, y=0.1) == ["y of hit 1"]
    assert Tolerances({"y": 0.5, "yy": 1}).unused_in(then) == {"yy"}


@pytest.mark.parametrize(
    ("track", "general"), [("position", "position"), ("position.x", "position"), ("ticks", "ticks")]
)
def test_the_general_tolerances_do_not_reach_a_track_of_their_name(track, general):
    then, now = feel({track: [0.0, 1]}), feel({track: [0.0, 4]})
    assert changed(then, now, **{general: 5}) == [f"track {track}"]
    assert changed(then, now, **{f"track.{general}": 5}) == []
    assert Tolerances({f"track.{general}": 5}).unused_in(then) == set()


def test_tracks_that_go_on_after_the_approved_ones_are_a_change():
    assert changed(feel({"x": [0.0, 1]}), feel({"x": [0.0, 1, 2, 3]})) == ["last tick of the tracks"]
    assert changed(feel({"x": [0.0, 1]}), feel({"x": [0.0, 1], "new": [0.0, 1, 2, 3]})) == []


def held_at(ticks):
    ticks = np.array(sorted(ticks), np.int64)
    track = Track("held", "state", ticks, np.zeros(len(ticks), np.int32), ["key"])
    return Feel(kit.run_of(frames=8), {}, Tracks({"held": track}, 0, 7))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(st.integers(0, 7)), st.sets(st.integers(0, 7)))
def test_with_no_tolerance_a_state_is_the_same_just_when_the_same_cells_are_empty(then, now):
    assert bool(changed(held_at(then), held_at(now))) == (then != now)


def test_a_states_cells_may_stop_within_its_tolerance():
    assert changed(held_at(range(5)), held_at(range(4)), ticks=1) == []
    assert changed(held_at(range(5)), held_at(range(3)), ticks=1) == ["track held"]


def filmed(zoom=2.0, left=0.0):
    matrix = [zoom, 0, 0, -zoom * left, 0, zoom, 0, 0, 0, 0, 0, 1]
    found = feel({f"p.{at}": [float(each)] for at, each in enumerate(matrix)}, view={"projection": "p", "camera": "c"})
    return found._replace(tracks=found.tracks.with_projection("p"))


def test_a_projection_is_compared_and_moves_as_far_as_its_camera_may():
    assert changed(filmed(), filmed()) == []
    assert changed(filmed(), filmed(zoom=3.0), c=5) == ["track p.0"]
    assert changed(filmed(), filmed(left=0.4)) == ["track p.3"]
    assert changed(filmed(), filmed(left=0.4), c=0.5) == []
    assert changed(filmed(), filmed(left=0.6), c=0.5) == ["track p.3"]
    assert changed(filmed(), filmed(zoom=3.0), p=1) == []
    assert changed(filmed(), feel(view={})) == ["track p.0"]
    assert changed(feel(view={"scale": 2}), filmed()) == ["view"]
