import random
from datetime import datetime

from runbox_desktop.core.text import tuning_words
from runbox_desktop.presentation.short_names import label_forms, time_forms


def test_every_form_of_a_label_tells_two_tunings_apart():
    chance = random.Random(1)
    for _ in range(100):
        tuning = {name: chance.choice([600, -0.5, 2170, 1e-7, True]) for name in ("jump_force", "g", "gravity")}
        other = tuning | {chance.choice(list(tuning)): 601}
        forms, others = label_forms(tuning_words(tuning)), label_forms(tuning_words(other))
        assert len(forms) > 1
        assert not set(forms) & set(others)


def test_names_give_way_before_values_and_other_labels_stay_whole():
    assert label_forms("jump_force 600, gravity 2170")[-2:] == ["jf 600 g 2170", "600, 2170"]
    assert label_forms("snappy, stride 3") == ["snappy, stride 3"]


def test_the_shortest_time_is_the_clock_on_the_newest_day_and_else_the_date():
    newest = datetime(2025, 3, 14, 10, 28).astimezone()
    assert [time_forms(newest.replace(day=day, minute=5), newest)[-1] for day in (14, 9)] == ["10:05", "9 Mar"]
