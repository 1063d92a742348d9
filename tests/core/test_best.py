import random
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from runbox_desktop.core.verdicts.best import current_best, is_best
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Judged, new_verdict
from runbox_desktop.services.recording.finishing import read_run
from tests import kit

MARKS = {"+": "liked", "-": "rejected"}


@pytest.fixture
def runs(project):
    return {name: read_run(kit.write_run(project, f"g/s/{name}")) for name in "abcde"}


def verdicts_of(story, runs):
    """In a story, "a>b" is a choice, "a=b" a tie, "+a" a like and "-a" a rejection."""
    log = []
    for at, step in enumerate(story.split()):
        named = tuple(Judged.of(runs[name]) for name in step if name in runs)
        if step[0] in MARKS:
            fields = {"kind": "mark", "mark": MARKS[step[0]]}
        else:
            fields = {"kind": "choice", "answer": "a" if ">" in step else "tie"}
        moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=at)
        log.append(new_verdict(id=str(at), at=moment, source="window", runs=named, **fields))
    return Verdicts(log)


def test_a_loss_stands_until_the_person_says_otherwise(runs):
    for story, starred, best in (
        ("a>b b>c", "a", "a"),
        ("b>c a>b", "a", "a"),
        ("a>b b>c c>d b>e", "a", "a"),
        ("a>b c>d", "ac", "c"),
        ("a>b b>c b>a", "b", "b"),
        ("a>b b>c a=b", "b", "b"),
        ("a>b b>c c>a", "b", "b"),
        ("a>b +b b>c", "ab", "b"),
        ("+b a>b b>c", "a", "a"),
        ("a>b b>c -a", "b", "b"),
    ):
        verdicts = verdicts_of(story, runs)
        assert "".join(name for name, run in runs.items() if is_best(verdicts, run)) == starred, story
        assert current_best(verdicts, runs.values()) is runs[best], story


def test_the_order_of_consistent_choices_does_not_change_the_best(runs):
    dice = random.Random(1)
    for _ in range(100):
        steps = {"a>b", "b>c", "c>d", "d>e", *map(">".join, dice.sample(list(combinations(runs, 2)), 3))}
        story = " ".join(dice.sample(sorted(steps), len(steps)))
        assert current_best(verdicts_of(story, runs), runs.values()) is runs["a"], story


def test_any_choices_leave_a_best(runs):
    dice = random.Random(2)
    for _ in range(300):
        story = " ".join(">".join(dice.sample("abcde", 2)) for _ in range(dice.randint(1, 12)))
        assert current_best(verdicts_of(story, runs), runs.values()), story
