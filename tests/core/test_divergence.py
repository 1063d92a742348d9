import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.comparing.comparison import Comparison
from tests import kit
from tests.kit import run_of


def divergence(a, b, *ignored):
    runs = (run_of(events=[{"frame": 5, "name": "hit", **each} for each in side]) for side in (a, b))
    return Comparison.of(*runs, ignored).divergence


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"x": 101.950981}, {"x": 101.95092}),
        ({"x": 100}, {"x": 100.001}),
        ({"v": [1, {"w": 2.0004}]}, {"v": [1.0, {"w": 2}]}),
        ({"hp": "12"}, {"HP": 12}),
        ({"hp": None}, {}),
    ],
)
def test_dust_and_spelling_are_no_difference(a, b):
    assert divergence([a], [b]) is None


@pytest.mark.parametrize(
    ("field", "a", "b"),
    [
        ("height", 48, 96),
        ("what", "wall", "spike"),
        ("x", 100, 100.002),
        ("flag", False, True),
        ("id", 2**60, 2**60 + 1),
        ("v", [1, 2], [1, 2, 3]),
        ("v", {"w": 1}, {"w": 2}),
        ("hp", 0, None),
    ],
)
def test_any_field_counts_and_is_named_unless_it_is_ignored(field, a, b):
    assert divergence([{field: a}], [{field: b}]) == (5, "hit", field, a, b)
    assert divergence([{field: a}], [{field: b}], field.upper()) is None


def test_an_event_that_one_run_lacks_is_counted():
    assert divergence([{}], [{}, {}]) == (5, "hit", None, 1, 2)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=8), st.integers())
def test_order_and_dust_never_count_and_one_real_change_always_does(places, seed):
    dice = random.Random(seed)
    a = [{"x": x + 0.005, "y": y} for x, y in places]
    b = [{"x": each["x"] + dice.uniform(-9e-4, 9e-4), "y": each["y"]} for each in dice.sample(a, len(a))]
    assert divergence(a, b) is None
    dice.choice(b)["y"] += 0.5
    assert divergence(a, b).tick == 5


@pytest.mark.parametrize(("name", "twin"), [("v", "V"), ("x", "_x")])
def test_two_fields_that_are_spelled_alike_are_both_compared(name, twin):
    assert divergence([{name: 1, twin: 5}], [{name: 2, twin: 5}])[2:] == (name, 1, 2)


def test_a_swapped_comparison_is_the_one_from_b_to_a():
    a = kit.run_of(tuning={"g": 1, "h": 2}, claims={"reach": 9, "air": 3}, score=1)
    b = kit.run_of(
        "game/gap/2", events=kit.jump(90), frames=99, tuning={"g": 5}, claims={"reach": 7, "air": 4}, score=3
    )
    assert Comparison.of(a, b).swapped() == Comparison.of(b, a)
