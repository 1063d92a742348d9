"""The rules of playing by hand, with a game that has no process."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from runbox_desktop.games.protocol import InHand, NeedsRestart
from runbox_desktop.services.by_hand import choosing, pairs
from runbox_desktop.services.by_hand.pairs import TimeInHand
from runbox_desktop.verdicts.store import Store
from tests.by_hand.fakes import Toy, until


@pytest.fixture
def toy(project, runbox, monkeypatch):
    toy = Toy(project, monkeypatch)
    monkeypatch.setattr(choosing, "_SAVED_SECONDS", 0)
    runbox("record", "toy")
    runbox("record", "toy", "--set", "speed=20", "--label", "fast")
    return toy


@pytest.fixture
def sitting(toy, sit):
    return sit("toy")


def play_both_sides(toy):
    until(lambda: toy.shows("F6 swap"))
    toy.press("swap")
    until(lambda: toy.shows("F7"))


def test_only_a_value_that_is_shown_to_equal_a_restart_is_set_on_the_running_game(sitting, toy):
    sitting.tune()
    sitting.until(lambda: len(sitting.hand.live) == 3)
    assert sitting.hand.live == {"speed": True, "start": False, "unused": False}
    sitting.tune(speed=30)
    sitting.until(lambda: toy.values["speed"] == 30)
    assert toy.starts == 1
    sitting.tune(speed=30, start=5)
    sitting.until(lambda: toy.values["start"] == 5)
    assert (toy.starts, toy.takes[-1].tuning["speed"]) == (2, 30)


def test_a_value_that_turns_out_to_need_a_restart_gets_one(sitting, toy):
    sitting.tune()
    sitting.until(lambda: sitting.hand.live.get("speed"))
    sitting.tune(speed=95)
    sitting.until(lambda: toy.starts == 2 and toy.shows("Restarted"))
    assert (toy.takes[-1].tuning["speed"], sitting.hand.live["speed"]) == (95, False)


@pytest.mark.parametrize(("change", "starts"), [("speed=30", 1), ("start=5", 3), ("speed=95", 3)])
def test_a_blind_swap_is_the_same_both_ways_and_names_nothing(sitting, toy, runbox, change, starts):
    runbox("record", "toy", "--set", change, "--label", "secret")
    sitting.hand.compare(sitting.pair("stock", "secret", blind=True))
    sitting.until(lambda: sitting.hand.swaps_live is not None)
    name, value = change.split("=")
    toy.press("swap")
    sitting.until(lambda: toy.shows("2 in hand"))
    assert toy.values[name] == int(value)
    toy.press("swap")
    sitting.until(lambda: toy.shows("1 in hand"))
    assert (toy.starts, toy.values) == (starts, {"speed": 10, "start": 0, "unused": 0})
    assert {label.splitlines()[0] for label in toy.labels} == {"1 in hand", "2 in hand"}
    assert {take.label for take in toy.takes} == {"by hand"}


@pytest.mark.parametrize("speed", [10, 20])
def test_known_values_restart_a_blind_side_whether_or_not_they_are_its_own(sitting, toy, speed):
    sitting.hand.compare(sitting.pair("stock", "fast", blind=True))
    sitting.until(lambda: toy.shows("1 in hand"))
    sitting.tune(speed=speed)
    sitting.until(lambda: toy.shows("Your tuning"))
    assert toy.starts == 2


def test_a_side_that_was_swapped_away_while_the_game_loaded_has_not_been_played(sitting, toy):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    play_both_sides(toy)
    toy.hear(InHand(kind="in_hand", turn=toy.turn))
    toy.press("better")
    sitting.until(lambda: toy.shows("each side") or sitting.choices)
    assert sitting.choices == []


def test_a_choice_is_for_the_side_that_the_game_had_and_is_acknowledged_once_stored(sitting, toy):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    sitting.until(lambda: sitting.hand.swaps_live)
    play_both_sides(toy)
    toy.answers_changes = False
    for button in ("swap", "better", "better"):
        toy.press(button)
    sitting.until(lambda: sitting.choices and not sitting.hand.status.may_choose)
    assert not sitting.hand.status.note
    sitting.hand.saved()
    sitting.until(lambda: sitting.hand.status.note == "Saved.")
    toy.press("better")
    sitting.until(lambda: "each side" in sitting.hand.status.note)
    assert sitting.choices == ["fast"]


def test_no_choice_counts_before_both_sides_are_played_or_with_other_values_in_hand(sitting, toy):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    sitting.until(lambda: toy.shows("A in hand"))
    toy.press("same")
    sitting.until(lambda: toy.shows("each side"))
    play_both_sides(toy)
    sitting.tune(start=7)
    sitting.until(lambda: toy.shows("Your tuning"))
    toy.press("better")
    sitting.until(lambda: toy.shows("neither side"))
    assert sitting.choices == []


def test_the_time_of_each_side_adds_up_and_a_restart_is_left_out():
    time_in_hand = TimeInHand()
    for side, now in ((0, 0), (1, 0.5), (None, 2), (0, 10)):
        time_in_hand.switch(side, now)
    assert (pairs.LEAST_SECONDS, time_in_hand.is_enough(10.4), time_in_hand.is_enough(10.5)) == (1, False, True)


def test_a_game_that_cannot_take_a_swap_is_restarted(sitting, toy):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    sitting.until(lambda: sitting.hand.swaps_live)
    toy.answers_changes = False
    toy.press("swap")
    toy.hear(NeedsRestart(kind="needs_restart", turn=1))
    sitting.until(lambda: toy.shows("B in hand"))
    assert (toy.starts, toy.values["speed"], sitting.hand.swaps_live) == (2, 20, False)


def test_a_game_that_is_edited_while_it_is_played_gives_no_choice(sitting, toy):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    play_both_sides(toy)
    toy.drift = 1
    toy.press("better")
    sitting.until(lambda: sitting.refusals)
    assert sitting.choices == []


def test_a_tape_that_is_edited_while_the_game_is_played_gives_no_choice(sitting, toy, project):
    sitting.hand.compare(sitting.pair("stock", "fast"))
    play_both_sides(toy)
    (project / "tapes/toy").mkdir(parents=True)
    (project / "tapes/toy/go.toml").write_text("ticks = 4\nfrom = 2\n")
    toy.press("better")
    sitting.until(lambda: sitting.refusals or sitting.choices)
    assert sitting.choices == []


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"seed": 2}, "their seed"),
        ({"source": {"commit": "b"}}, "their commit"),
        ({"tape": "b"}, "their tape"),
        ({"tuning": {"speed": 20, "level": 2}}, "level, which runbox.toml does not list"),
    ],
)
def test_a_pair_that_differs_in_more_than_its_tuning_is_refused(toy, runbox, project, fields, reason):
    for path in project.rglob("result.json"):
        result = json.loads(path.read_text()) | {"source": {"commit": "a"}, "tape": "a"}
        path.write_text(json.dumps(result | fields if result["label"] == "fast" else result))
    assert reason in runbox.refusal("play", "toy", "--pair", "stock", "fast")
    assert reason in runbox.refusal("ask", "stock", "fast", "--by-hand", "--queue")
    assert toy.starts == 0


def test_a_pair_that_the_game_now_plays_otherwise_is_refused(toy, runbox):
    toy.drift = 1
    assert "has changed since" in runbox.refusal("play", "toy", "--pair", "stock", "fast")
    assert toy.starts == 0


def test_flags_that_do_not_go_together_are_refused(toy, runbox):
    assert "--pair" in runbox.refusal("play", "toy", "--blind")
    assert "--set" in runbox.refusal("play", "toy", "--pair", "stock", "fast", "--set", "speed=1")


def format_of_the_store():
    with closing(sqlite3.connect(Store().path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("shuffle", [0, 1])
def test_play_pair_stores_the_choice_and_replies_in_the_sides_that_were_asked(toy, runbox, monkeypatch, shuffle):
    monkeypatch.setattr(choosing.secrets, "randbits", lambda _: shuffle)
    runbox("verdict", "prefer", "stock", "fast")
    assert format_of_the_store() == 1

    def prefer_the_second():
        try:
            play_both_sides(toy)
            toy.press("better")
            until(lambda: not toy.is_open)
        finally:
            toy.crash()

    with ThreadPoolExecutor(1) as person:
        person.submit(prefer_the_second)
        reply = runbox("play", "toy", "--pair", "stock", "fast", "--blind")
    assert (reply["answer"], toy.values["speed"], reply["by_hand"]) == (*[("b", 20), ("a", 10)][shuffle], True)
    (choice,) = [each for each in runbox("verdict", "list")["choices"] if each["blind"]]
    assert (choice["winner"], choice["blind"], choice["by_hand"]) == (reply["winner"], True, True)
    assert (format_of_the_store(), toy.is_open) == (3, False)


def test_a_game_that_ends_is_no_answer(toy, runbox):
    with ThreadPoolExecutor(1) as person:
        person.submit(lambda: (until(lambda: toy.labels), toy.crash()))
        reply = runbox("play", "toy", "--pair", "stock", "fast", code=1)
    assert (reply["answer"], reply["reason"]) == (None, "The game exited with code 1.")
    assert runbox("verdict", "list")["choices"] == []
