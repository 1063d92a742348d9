import math

import pytest

from runbox_desktop.games.adapter.protocol import Fault, observation_of
from runbox_desktop.sources.simulation.records import Episode
from runbox_desktop.sources.simulation.summary import summarise


@pytest.mark.parametrize(
    "change",
    [
        {"done": 0},
        {"state_hash": ""},
        {"state_hash": "x" * 129},
        {"actions": []},
        {"actions": ["a"]},
        {"actions": [{"id": "a"}, {"id": "a"}]},
        {"actions": [{"id": str(each)} for each in range(257)]},
        {"actions": [{"id": "a", "scores": {"s": math.inf}}]},
        {"metrics": {"gold": math.nan}},
        {"metrics": {"gold": 2e15}},
        {"metrics": {"gold": True}},
        {"metrics": {"__proto__": 1}},
        {"metrics": {str(each): 1 for each in range(33)}},
        {"outcome": ""},
    ],
)
def test_an_observation_that_breaks_a_rule_is_a_fault(change):
    sound = {"done": False, "state_hash": "h", "actions": [{"id": "a"}]}
    observation_of(sound, None)
    with pytest.raises(Fault, match="It must be"):
        observation_of(sound | change, None)


def test_names_past_the_limits_are_summed_as_other():
    episodes = [Episode(at, "a", "1", "completed", 1, f"o{at}", {f"m{at}": at}, None) for at in range(130)]
    tally = summarise(episodes, ["a"], 0)["strategies"]["a"]
    assert (len(tally["outcomes"]), tally["outcomes"]["other"]) == (129, 2)
    assert tally["metrics"]["other"] == {"count": 98, "min": 32, "max": 129, "mean": 80.5}
