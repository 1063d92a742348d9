import math

from runbox_desktop.services.previews.patience import Patience


def test_a_tape_that_has_grown_gets_as_much_longer_before_it_counts_as_a_hang():
    patience = Patience()
    assert patience.seconds_for("jump", 100) == math.inf
    patience.note("jump", 100, 1)
    assert [patience.seconds_for("jump", ticks) for ticks in (10, 100, 5000)] == [20, 20, 1000]
    patience.note("jump", 5000, 4)
    assert (patience.seconds_for("jump", 5000), patience.seconds_for("dash", 100)) == (80, math.inf)
