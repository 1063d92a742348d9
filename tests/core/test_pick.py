"""The knockout rule."""

import random

import pytest

from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.core.verdicts.verdict import Judged, new_verdict


def start_of(names):
    return new_verdict(kind="pick", source="window", runs=tuple(Judged(key=f"g/s/{n}", label=n) for n in names))


def choice(start, a, b, answer):
    runs = {run.label: run for run in start.runs}
    return new_verdict(kind="choice", source="window", runs=(runs[a], runs[b]), answer=answer, pick=start.id)


def pick_of(names, *choices):
    start = start_of(names)
    return Pick.of(start, [choice(start, *each) for each in choices])


def left(pick):
    return "".join(run.label for run in pick.left)


def test_the_first_two_meet_and_the_winner_goes_to_the_back():
    pick = pick_of("pqr", ("p", "q", "b"))
    assert (left(pick), pick.progress, pick.finished, pick.winner) == ("rq", "choice 2 of 2", False, None)


def test_the_sides_that_they_were_shown_on_do_not_matter():
    assert left(pick_of("pqr", ("q", "p", "a"))) == "rq"


def test_after_no_difference_the_earlier_goes_on():
    assert left(pick_of("pqr", ("q", "p", "tie"))) == "rp"


def test_no_difference_in_the_final_leaves_no_winner():
    pick = pick_of("pqr", ("p", "q", "a"), ("r", "p", "tie"))
    assert (pick.finished, pick.winner) == (True, None)
    assert [(each.run.label, each.outcome) for each in pick.placings] == [
        ("p", "no different from “r”"),
        ("r", "no different from “p”"),
        ("q", "lost to “p”"),
    ]


def test_a_choice_out_of_turn_or_given_twice_does_not_count():
    pick = pick_of("pqrs", ("r", "s", "a"), ("p", "q", "a"), ("p", "q", "b"))
    assert (left(pick), len(pick.choices)) == ("rsp", 1)


def test_a_choice_after_the_end_changes_nothing():
    assert pick_of("pq", ("p", "q", "a"), ("p", "q", "b")).winner.label == "p"


@pytest.mark.parametrize("seed", range(25))
def test_a_steady_taste_finds_its_favourite_in_one_choice_fewer_than_there_are_runs(seed):
    dice = random.Random(seed)
    names = [f"{each:03}" for each in dice.sample(range(1000), dice.randint(2, 20))]
    start, choices = start_of(names), []
    while not (pick := Pick.of(start, choices)).finished:
        a, b = dice.sample([run.label for run in pick.left[:2]], 2)
        choices.append(choice(start, a, b, "a" if a > b else "b"))
    first, *rest = pick.placings
    assert (len(choices), first.run.label, first.outcome) == (len(names) - 1, max(names), "the winner")
    assert [each.run.label for each in rest] == [name for name in names if name != max(names)]
    assert all(other.label < each.run.label for each in pick.placings for other in each.chosen_over)
