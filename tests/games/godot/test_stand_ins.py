"""What a run's copy of a script is changed to."""

import random

import pytest

from runbox_desktop.games.godot.stand_ins import STAND_INS_PATH, own_functions, rewritten
from runbox_desktop.games.godot.syntax import parse_gdscript

CHANGED = {
    "var a := Time.get_ticks_msec() - 5": "var a := S.get_ticks_msec() - 5",
    "var b = RandomNumberGenerator.new().randi()": "var b = S.new_generator().randi()",
    "randomize()": "S.keep_seed()",
    "dice[0].rng.randomize()": "S.seeded(dice[0].rng).randomize()",
    "Input.mouse_mode = Input.MOUSE_MODE_CAPTURED": "S.input().mouse_mode = Input.MOUSE_MODE_CAPTURED",
    "look_at(-get_global_mouse_position())": "look_at(-S.pointer_of(self).get_global_mouse_position())",
    "f('é', get_viewport().get_mouse_position().x)": "f('é', S.pointer_of(get_viewport()).get_mouse_position().x)",
    "$A/B.get_local_mouse_position()": "S.pointer_of($A/B).get_local_mouse_position()",
    "FileAccess.open(p, FileAccess.WRITE).store_8(1)": "S.open_file(p, FileAccess.WRITE).store_8(1)",
    "config.save(folder + name)": "config.save(S.to_write_by(config, folder + name))",
    "next().save(f(a, b), c)": "next().save(S.to_write_by(null, f(a, b)), c)",
    "ResourceSaver.save(it, p)": "S.save_resource(it, p)",
    "ResourceSaver.save(it)": "S.save_resource(it)",
    "ProjectSettings.save()": "S.leave_undone()",
    "image().save_png(str(Time.get_ticks_msec()))": "image().save_png(S.to_write(str(S.get_ticks_msec())))",
    "(a as B).get_local_mouse_position()": "S.pointer_of((a as B)).get_local_mouse_position()",
    "return (a).get_local_mouse_position()": "return S.pointer_of((a)).get_local_mouse_position()",
    "DisplayServer.window_set_mode(3)": "S.leave_window(3)",
}
KEPT = [
    "print('Time.get_ticks_msec()')",
    "pass # randomize()",
    "game.Time.get_ticks_msec()",
    "var c = Input.MOUSE_MODE_CAPTURED",
    "super.randomize()",
    "var shuffled := deck.randomize()",
    "game.save()",
    "game.save([1, 2])",
]


def script(*lines):
    return "".join(["extends Node2D\nfunc f():\n", *(f"\t{line}\n" for line in lines)]).encode()


def changed(source):
    result = rewritten(source, frozenset(own_functions(source))).source
    return result.replace(f'preload("{STAND_INS_PATH}")'.encode(), b"S")


@pytest.mark.parametrize("line", [*CHANGED, *KEPT])
def test_only_real_calls_go_to_a_stand_in(line):
    assert changed(script(line)) == script(CHANGED.get(line, line))


def test_any_script_of_such_lines_keeps_its_lines_and_still_parses():
    chance = random.Random(1)
    for _ in range(40):
        lines = chance.choices([*CHANGED, *KEPT], k=8)
        ending = chance.choice([b"\n", b"\r\n"])
        source = script(*lines).replace(b"\n", ending)
        assert changed(source) == script(*(CHANGED.get(line, line) for line in lines)).replace(b"\n", ending)
        assert not parse_gdscript(rewritten(source).source).has_error


@pytest.mark.parametrize("left", ["a", "a.b", "a.b()", "a.b[0]", "$A.b", "-a.b", "a.b * c.d", "await a.b"])
def test_what_stands_before_an_operator_is_no_part_of_the_call(left):
    calls = {
        "Time.get_ticks_msec()": "S.get_ticks_msec()",
        "get_global_mouse_position().x": "S.pointer_of(self).get_global_mouse_position().x",
        "get_viewport().get_mouse_position()": "S.pointer_of(get_viewport()).get_mouse_position()",
        "c.d[0].get_local_mouse_position()": "S.pointer_of(c.d[0]).get_local_mouse_position()",
        "Input.mouse_mode": "S.input().mouse_mode",
    }
    for operator in ("-", "*", "<", "==", "and", "if x else"):
        for call, expected in calls.items():
            assert changed(script(f"v = {left} {operator} {call}")) == script(f"v = {left} {operator} {expected}")


def test_a_function_of_the_game_is_not_taken_for_godots():
    source = (
        script("randomize()", "aim.get_mouse_position()")
        + b"func randomize():\n\tpass\nfunc get_mouse_position():\n\tpass\n"
    )
    assert changed(source) == source


def test_each_kind_of_cause_has_its_first_line():
    source = script("pass", "randomize()", "Time.get_ticks_usec()", "randomize()")
    assert rewritten(source).causes == {"generator": 4, "clock": 5}
