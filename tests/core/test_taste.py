import numpy as np
import pytest

from benchmarks.tuner import trial
from runbox_desktop.core.tuning.taste import Preference, Taste, next_pair


def snap(points):
    return points.clip(0, 1).round(1)


@pytest.mark.slow
def test_it_comes_nearer_than_random_pairs():
    ours, chance = (
        np.median([trial(seed, 2, 20, method).regret for seed in range(30)]) for method in ("window", "random")
    )
    assert ours < min(0.05, chance)


def test_it_finds_a_taste_at_the_end_of_the_range():
    made = []
    for _ in range(8):
        made.append(Preference(*sorted(next_pair(made, (0.3,), (), snap), reverse=True)))
    assert Taste(made, 1).suggestion(snap) >= (0.9,)


def test_the_challenger_that_is_prepared_holds_for_any_answer():
    made = [Preference((0.5, 0.5), (0.1, 0.9))]
    a, b = next_pair(made, (0.5, 0.5), (), snap, ahead=True)
    answers = (Preference(a, b), Preference(b, a), Preference(b, a, tie=True))
    assert len({next_pair([*made, each], (0.5, 0.5), (), snap, ahead=True)[1] for each in answers}) == 1


def test_answers_that_contradict_each_other_are_mixed():
    one = Preference((0.2,), (0.8,))
    assert not Taste([one] * 10, 1).is_mixed
    assert Taste([one, Preference(one.loser, one.winner)] * 5, 1).is_mixed
