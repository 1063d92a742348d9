"""The rules of editing a tape, and writing the result into its file's text."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_box import GoalBox, with_box
from runbox_desktop.games import tape_editing as rules
from runbox_desktop.games.tape import Hold, PointerMove, Tape
from runbox_desktop.games.tape_editing import Bar, bars_of
from runbox_desktop.games.tape_text import tape_in_text, text_with

PATH = Path("go.toml")
TEXT = """# The leap over the pit
ticks = 100  # long enough

[goal]
end = [
    "hero.x > 700",  # past the edge
    "on_floor",
]

[hold]
jump = [
    [10, 20],  # a hop
    [40, 60],  # the leap
]
ui_accept = [[10, 20], [40, 60]]
right = [5, 120]
"pad:left_x+" = [[30, 33, 0.25], [33, 38, 0.5], [38, 45]]
"mouse:wheel_up" = [[7, 7], [7, 7], [50, 50]]
crouch = [[70, 80], [2, 4], [75, 85]]
"""
TAPE = tape_in_text(TEXT, PATH)
HOP, LEAP = bars_of(TAPE, "jump")
NAMES = st.sampled_from([*TAPE.shown, "dash"])
TICKS = st.integers(-20, 140)
BAR_RULES = [rules.moved, rules.with_press_at, rules.with_release_at]


def edited(data, tape):
    name, kind = data.draw(NAMES), data.draw(st.sampled_from(["bar", "bar", "draw", "delete", "start", "end"]))
    bars = bars_of(tape, name)
    if kind in ("start", "end"):
        result = (rules.starting_at if kind == "start" else rules.ending_at)(tape, data.draw(TICKS))
        assert result.holds == tape.holds
        return result
    if kind == "draw" or not bars:
        result = rules.drawn(tape, name, data.draw(TICKS), data.draw(TICKS))
        assert set(bars) <= set(bars_of(result, name))
    else:
        bar = data.draw(st.sampled_from(bars))
        if kind == "delete":
            result = rules.without(tape, bar)
        else:
            result = data.draw(st.sampled_from(BAR_RULES))(tape, bar, data.draw(st.integers(-60, 140)))
        assert len(bars_of(result, name)) == len(bars) - (kind == "delete")
        assert set(bars) - {bar} <= set(bars_of(result, name))
    assert all(result.holds[other] == tape.holds[other] for other in tape.shown if other != name)
    return result


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_any_edits_touch_only_their_own_press_and_are_read_back_as_they_were_made(data):
    tape = TAPE
    for _ in range(data.draw(st.integers(1, 6))):
        tape = edited(data, tape)
    text = text_with(tape, TEXT, PATH)
    assert tape_in_text(text, PATH).mark == tape.mark
    assert all(comment in text for comment in ("# The leap over the pit", "# long enough", "# past the edge"))


def test_a_press_stops_a_tick_short_of_its_neighbour_and_takes_its_hidden_twin_along():
    tape = rules.moved(TAPE, LEAP, -35)
    assert tape.holds["jump"] == tape.holds["ui_accept"] == [Hold(10, 20), Hold(21, 41)]
    assert bars_of(rules.moved(TAPE, HOP, -99), "jump")[0] == Bar("jump", 0, 10)
    assert bars_of(rules.with_release_at(TAPE, HOP, 0), "jump")[0] == Bar("jump", 10, 11)


def test_a_sticks_tilts_are_one_bar():
    (bar,) = bars_of(TAPE, "pad:left_x+")
    assert rules.moved(TAPE, bar, 2).holds[bar.name] == [(32, 35, 0.25), (35, 40, 0.5), (40, 47, 1)]
    assert rules.with_press_at(TAPE, bar, 35).holds[bar.name] == [(35, 38, 0.5), (38, 45, 1)]


def test_only_what_was_edited_changes_in_the_text():
    tape = rules.with_goal(rules.moved(TAPE, LEAP, -4), Goal(end=("hero.x > 650", "on_floor")))
    assert text_with(tape, TEXT, PATH) == TEXT.replace("[40, 60]", "[36, 56]").replace("700", "650")
    text = text_with(rules.without(tape, HOP), TEXT, PATH)
    assert "jump = [\n    [36, 56],  # the leap\n]" in text


def test_a_list_that_ends_in_a_line_of_comment_takes_another_item():
    text = 'ticks = 50\n[goal]\nend = [\n "a > 1"\n # old\n]\n[hold]\njump = [\n [1, 2]\n # old\n]\n'
    tape = rules.with_goal(rules.drawn(tape_in_text(text, PATH), "jump", 20, 12), Goal(end=("a > 1", "b > 1")))
    assert tape_in_text(text_with(tape, text, PATH), PATH) == tape


def test_a_condition_and_a_move_that_stay_keep_their_comments():
    text = """ticks = 50
[goal]
end = [
    "on_floor",  # landed
    "hero.x > 700",  # past the pit
]
[pointer]
at = [
    [5, 10, 10],  # Start
    [30, 1, 2],  # aim
]
"""
    tape = tape_in_text(text, PATH)
    goal = with_box(tape.goal, GoalBox("hero", {"x": (720, 760)}))
    written = text_with(tape._replace(goal=goal, pointer_at=tape.pointer_at[:1]), text, PATH)
    wanted = text.replace('700",  # past the pit\n', '720",  # past the pit\n    "hero.x < 760",\n')
    assert written == wanted.replace("    [30, 1, 2],  # aim\n", "")


@pytest.mark.parametrize(
    "text",
    ["ticks = 50", "ticks = 50\nhold = { a = [[1, 2]] }\n", "ticks = 50\nhold.a = [[1, 2]]\ngoal.end = 'on_floor'\n"],
)
def test_any_layout_takes_a_start_a_new_input_and_a_goal(text):
    tape = rules.drawn(rules.starting_at(tape_in_text(text, PATH), 5), "key:Shift", 20, 12)
    for goal in (Goal(end=("hero.x > 1",)), None):
        read = tape_in_text(text_with(rules.with_goal(tape, goal), text, PATH), PATH)
        assert (read.first_tick, read.holds["key:Shift"], read.goal) == (5, [Hold(12, 20)], goal)


def test_a_play_replaces_all_from_its_tick_on():
    before = Tape(100, {"jump": [Hold(10, 20), Hold(60, 70)], "right": [Hold(5, 90)]}, 8, goal=TAPE.goal)
    before = before._replace(pointer_at=[PointerMove(1, 2, 3), PointerMove(55, 4, 5)])
    played = Tape(130, {"right": [Hold(50, 58)], "left": [Hold(80, 99)]})
    holds = {"jump": [Hold(10, 20)], "right": [Hold(5, 58)], "left": [Hold(80, 99)]}
    assert rules.played_on(before, 50, played) == Tape(130, holds, 8, [(1, 2, 3)], [], goal=TAPE.goal)
