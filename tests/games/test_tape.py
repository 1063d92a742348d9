"""Tapes as files, as changes of input, and as what a person did."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.linked.inputs import changes_of, input_tracks, tape_of
from runbox_desktop.games.protocol import InputChange
from runbox_desktop.games.tape import Hold, PointerMove, Tape

SAMPLE = Path(__file__).parents[1] / "released" / "3" / "project" / "tapes" / "hop" / "cave.toml"
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def parsed(text):
    return Tape.of(tomllib.loads(text), Path("tape.toml"))


def test_a_released_tape_of_version_2_is_read_whole_and_written_as_it_was():
    tape = Tape.read(SAMPLE)
    assert (tape.first_tick, tape.window, tape.start.scene) == (330, (1280, 720), "res://cave.tscn")
    assert (tape.holds["mouse:wheel_up"], tape.pointer_by) == ([Hold(20, 20)] * 2, [PointerMove(400, 5, -1.5)])
    assert tape.as_toml == SAMPLE.read_text()


def test_a_tape_of_version_1_keeps_its_mark_and_takes_the_new_keys():
    holds = "[hold]\nright = [[4, 60, 0.5]]\njump = [11, 12]\n"
    assert parsed("version = 1\nticks = 91\n" + holds).mark == "91 ticks, 968e953e"
    more = ("from = 3\n", "window = [99, 99]\n", "pointer.at = [0, 1, 2]\n", "pointer.by = [0, 1, 2]\n", "")
    assert len({parsed(f"version = 1\nticks = 91\n{line}{holds}").mark for line in more}) == len(more)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("from = 60", "from is not below ticks"),
        ("[hold]\nfrom = 5", "from is under [hold]"),
        ("[hold]\njump = [[5, 5]]", "hold.jump has [5, 5]"),
        ("[hold]\njump = [[nan, 5]]", "hold.jump has"),
        ("[hold]\njump = [[1, 9, 0.5], [4, 6]]", "two strengths at tick 4"),
        ("[pointer]\nat = [[1, 2]]", "Write [tick, x, y]"),
        ("[pointer]\nby = [[1, inf, 0]]", "Write [tick, x, y]"),
        ("[pointer]\nto = []", "is not a field"),
        ("window = [0, 5]", "width and height"),
        ("[start]\nscene = '--quit'", "Write a scene"),
        ("version = 99", "upgrade"),
    ],
)
def test_a_wrong_tape_is_refused_with_the_fix(lines, message):
    with pytest.raises(Refusal) as refusal:
        parsed("ticks = 60\n" + lines)
    assert message in str(refusal.value)


@st.composite
def plays(draw):
    """What a person may do: presses and releases of a few inputs, several in one tick too."""
    names = st.sampled_from(["key:A", "key:Page Down", 'key:"', "mouse:left", "pad:a"])
    tick, held, heard = 0, set(), []
    for wait, name in draw(st.lists(st.tuples(st.integers(0, 3), names), max_size=40)):
        tick += wait
        held ^= {name}
        heard.append(InputChange(tick=tick, name=name, strength=float(name in held)))
    return heard


def held_on_each_tick(changes, ticks):
    held, result = set(), []
    for tick in range(ticks):
        for change in (each for each in changes if each.tick == tick):
            held = held | {change.name} if change.strength else held - {change.name}
        result.append(held)
    return result


@quick
@given(plays())
def test_what_a_person_held_is_what_the_written_tape_holds_on_every_tick(heard):
    tape = tape_of(heard, 130, lambda _: True)
    assert parsed(tape.as_toml) == tape._replace(pointer_at=[], pointer_by=[])
    assert held_on_each_tick(changes_of(tape), 130) == held_on_each_tick(heard, 130)


def test_a_key_becomes_its_actions_unless_the_game_reads_it_and_the_pointer_is_kept_at_clicks():
    heard = [
        *(InputChange(tick=tick, name="pointer:at", x=tick, y=1) for tick in (1, 2, 9)),
        InputChange(tick=3, name="key:D", strength=1, actions=["right"]),
        InputChange(tick=4, name="mouse:left", strength=1, actions=["shoot"]),
        InputChange(tick=5, name="mouse:left"),
        InputChange(tick=5, name="key:Right", strength=1, actions=["right", "ui_right"]),
        InputChange(tick=6, name="key:D"),
    ]
    tape = tape_of(heard, 10, lambda name: name == "mouse:left")
    assert tape.holds == {"mouse:left": [Hold(4, 5)], "right": [Hold(3, 10)], "ui_right": [Hold(5, 10)]}
    assert tape.pointer_at == [PointerMove(2, 2, 1)]
    assert input_tracks(tape._replace(first_tick=2))["input.mouse:left"] == [False, False, True] + [False] * 5
