import random

import numpy as np
import pytest

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.tracks.measure import MeasureRule, measure
from runbox_desktop.core.tracks.named_measures import work_out
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.core.tracks.tracks import Track, Tracks, first_differences


def tracks_of(**columns):
    def track(name, values):
        ticks = np.array([tick for tick, value in enumerate(values) if value is not None], np.int64)
        known = [value for value in values if value is not None]
        if isinstance(known[0], str):
            return Track(name, "state", ticks, np.array([known.index(each) for each in known]), known)
        is_flag = isinstance(known[0], bool)
        return Track(name, "flag" if is_flag else "number", ticks, np.array(known, bool if is_flag else float))

    return Tracks(
        {name: track(name, values) for name, values in columns.items()}, 0, max(map(len, columns.values())) - 1
    )


TRACKS = tracks_of(
    up=[False, True, True, False, True, False], vy=[0, -4, -2, 0, 3, None], pose=["a", "a", "b", None, "c", "b"]
)
EVENTS = [Event(1, "jump", 10, 0, {}), Event(4, "land", 25, 0, {}), Event(5, "bump", None, None, {})]


def value(start, end, **more):
    return work_out(NamedMeasure.model_validate({"from": start, "to": end, **more}), EVENTS, TRACKS, {})


@pytest.mark.parametrize(
    ("start", "end", "more", "expected"),
    [
        ("jump", "land", {}, 3),
        ("up:on", "up:off", {}, 2),
        ("up:on", "jump", {}, 0),
        ("up:on", "up:on", {}, 3),
        ("jump", "vy:rise", {}, 2),
        ("pose=b", "pose=c", {}, 2),
        ("jump", "land", {"track": "vy", "take": "change"}, 7),
        ("jump", "land", {"track": "vy", "take": "min"}, -4),
        ("jump", "land", {"track": "vy", "take": "max"}, 3),
        ("jump", "land", {"track": "vy", "take": "range"}, 7),
        ("jump", "land", {"track": "vy", "take": "mean"}, -0.75),
        ("jump", "land", {"axis": "x"}, 15),
    ],
)
def test_values(start, end, more, expected):
    assert value(start, end, **more).value == expected


@pytest.mark.parametrize(
    ("end", "more", "reason"),
    [
        ("bump", {"track": "vy", "take": "change"}, "vy has no value at an end"),
        ("land", {"abortOn": "up:off"}, "aborted by up:off at tick 3"),
        ("vy:fall", {}, "no vy:fall after the jump"),
        ("gone:on", {}, "no track gone"),
        ("vy:on", {}, "vy is a number"),
    ],
)
def test_no_value_has_a_reason(end, more, reason):
    found = value("jump", end, **more)
    assert found.value is None
    assert reason in found.reason


@pytest.mark.parametrize("seed", range(40))
def test_events_pair_as_the_runs_own_measure_pairs_them(seed):
    dice = random.Random(seed)
    names = ("jump", "land", "death")
    events = [Event(tick, dice.choice(names), dice.random(), 0, {"id": dice.randrange(2)}) for tick in range(25)]
    by = dice.choice((None, "id"))
    named = work_out(
        NamedMeasure.model_validate({"from": "jump", "to": "land", "axis": "x", "by": by}), events, None, {}
    )
    own = measure(events, MeasureRule(by=by))
    assert (named.value, named.spans) == (own.value, own.spans)


@pytest.mark.parametrize("seed", range(40))
def test_the_first_difference_is_the_first_tick_whose_readouts_differ(seed):
    dice = random.Random(seed)

    def column(usual, odd):
        return [usual] + [dice.choice([usual] * 12 + [odd, None, None]) for _ in range(14)]

    a, b = (tracks_of(n=column(1, 2), f=column(True, False), s=column("x", "y")) for _ in range(2))
    offset, expected = dice.randrange(-3, 4), {}
    for name in "nfs":
        for tick in range(max(offset, 0), min(14, 14 + offset) + 1):
            pair = a.by_name[name].at(tick), b.by_name[name].at(tick - offset)
            if None not in pair and pair[0] != pair[1]:
                expected.setdefault(name, tick)
    assert first_differences(a, b, offset) == expected
