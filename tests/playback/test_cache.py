import random

import numpy as np
import pytest

from runbox_desktop.ui.playback.budget import share_out
from runbox_desktop.ui.playback.cache import PictureCache

SIZE = (10, 10)
BYTES = 300


def fill(cache):
    """Does as the decoder would, and returns how many pictures it had to decode."""
    decoded = 0
    while sweep := cache.next_sweep():
        decoded += sweep[1] - sweep[0] // 250 * 250 + 1
        for index in range(sweep[0], sweep[1] + 1):
            if size := cache.size_for(index):
                cache.put(index, np.zeros((size[1], size[0], 3), np.uint8))
    return decoded


@pytest.mark.parametrize("seed", range(3))
def test_the_cache_stays_within_its_budget_and_holds_the_playhead(seed):
    dice, cache = random.Random(seed), PictureCache(1000, range(0, 1000, 250))
    for _ in range(60):
        at, budget = dice.randrange(1000), dice.choice([20, 100, 400]) * BYTES
        cache.aim(at, dice.choice([1, -1]), dice.choice([SIZE, SIZE, (6, 6)]), budget)
        fill(cache)
        assert cache.is_sharp(at)
        assert cache.used == sum(each.nbytes for each in map(cache.get, range(1000)) if each is not None) <= budget


def test_stepping_back_does_not_decode_a_group_for_each_picture():
    cache, decoded = PictureCache(2000, range(0, 2000, 250)), 0
    for at in range(1999, -1, -1):
        cache.aim(at, -1, SIZE, 500 * BYTES)
        decoded += fill(cache)
    assert decoded < 2 * 2000


def test_what_one_slot_does_not_need_goes_to_the_other():
    assert share_out(100, [10, 500], [1, 1]) == [10, 90]
    assert share_out(100, [500, 500], [3, 1]) == [75, 25]
