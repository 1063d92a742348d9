import random

import pytest
from scipy import stats

from runbox_desktop.core import intervals


def test_our_t_is_scipys():
    for freedom in (1, 1.01, 1.3, 1.742, 2, 2.5, 3.9, 5, 9.5, 30, 1000, 1e6, 1e9):
        assert intervals.student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


def test_welch_keeps_its_fraction_of_a_degree_of_freedom():
    assert intervals.mean_difference([60, 62], [70, 73], paired=False) == pytest.approx((10.5, 1.53, 19.47), abs=0.005)
    dice = random.Random(1)
    for _ in range(30):
        a, b = ([dice.gauss(0, spread) for _ in range(dice.randint(2, 9))] for spread in (1, 5))
        expected = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
        assert intervals.mean_difference(a, b, paired=False)[1:] == pytest.approx(tuple(expected), abs=1e-3)
