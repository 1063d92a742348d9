import random
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from runbox_desktop.core import intervals
from runbox_desktop.sources.simulation.figures import differences, figures_of, shown
from runbox_desktop.sources.simulation.records import Batch, Episode
from runbox_desktop.sources.simulation.results import CANCELLED


def batch(scores, first_seed=0):
    episodes = tuple(
        Episode(
            at,
            "s",
            str(first_seed + at),
            "truncated" if score is None else "completed",
            1,
            "won" if (score or 0) > 50 else "lost",
            {"gold": score or 0},
            None,
        )
        for at, score in enumerate(scores)
    )
    return Batch(Path(), "", datetime.now(UTC), "finished", 1, len(scores), 9, ("s",), (), "", episodes, "")


def test_intervals_match_published_values():
    assert intervals.share(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert intervals.share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    # Student's sleep data, paired and by Welch.
    a = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert intervals.mean_difference(a, b, paired=True) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-3)
    assert intervals.mean_difference(a, b, paired=False) == pytest.approx((1.58, -0.2055, 3.3655), abs=1e-3)


@pytest.mark.parametrize("paired", [True, False])
def test_no_real_difference_is_within_the_noise_about_19_times_in_20(paired):
    dice = random.Random(1)
    sides = ([[dice.random() < 0.3 for _ in range(60)] for _ in range(2)] for _ in range(1000))
    assert 930 <= sum(intervals.share_difference(a, b, paired=paired).within_noise for a, b in sides) <= 975


def test_a_truncated_game_is_in_no_share_and_no_metric():
    assert [(each.name, each.games, each.estimate.value) for each in figures_of(batch([10, 90, None]))] == [
        ("lost", 2, 0.5),
        ("won", 2, 0.5),
        ("gold", 2, 50),
    ]


def test_pairing_by_seed_shows_what_the_noise_would_hide():
    scores = random.Random(2).sample(range(100), 40)
    better = [score + 1 + at % 2 for at, score in enumerate(scores)]
    paired, unpaired = (differences(batch(scores), batch(better, seed))[-1] for seed in (0, 1000))
    assert (paired.estimate.value, paired.pairs, paired.reading) == (1.5, 40, "higher in B")
    assert (unpaired.estimate.value, unpaired.pairs, unpaired.reading) == (pytest.approx(1.5), None, "within the noise")


@pytest.mark.parametrize("paired", [True, False])
def test_rounding_dust_and_a_few_games_that_agree_are_noise(paired):
    assert intervals.mean_difference([0.3] * 9, [0.1 + 0.2] * 9, paired=paired).within_noise
    assert intervals.mean_difference([0, 0], [1, 1], paired=paired).within_noise
    assert not intervals.mean_difference([0] * 9, [1] * 9, paired=paired).within_noise


def test_small_means_and_near_certain_shares_keep_their_digits():
    assert [shown(0.0102, False), shown(0.0142, False), shown(0.9999, True), shown(1.0, True)] == [
        "0.0102",
        "0.0142",
        "99.99 %",
        "100.0 %",
    ]


def test_games_that_were_never_played_are_no_difference():
    whole = batch(list(range(40)))
    unplayed = (each._replace(status="failed", reason=CANCELLED, metrics={}) for each in whole.episodes[10:])
    found = differences(whole, replace(whole, episodes=(*whole.episodes[:10], *unplayed)))
    assert [(each.name, each.pairs, each.estimate.within_noise) for each in found] == [
        ("lost", 10, True),
        ("gold", 10, True),
    ]
