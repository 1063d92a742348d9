"""Reading and changing the values that scripts declare."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.games.godot.files.values import changes_for, set_again
from tests.games.godot.files_kit import Game, node, root, scene


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


@pytest.mark.parametrize("form", ["plain", "windows"])
@pytest.mark.parametrize(
    ("code", "old", "present", "value", "new"),
    [
        ('@export var speed := «»\n"""\n@export var speed := 80.0\n"""', "120.0", 120.0, 180, "180.0"),
        ("# var speed = 1\nvar s = 'var speed = 2' # żółć 🎮\nvar speed = «» # 3", "4.0", 4.0, -5.5, "-5.5"),
        ("var speed := «»: set = _set_speed", "4.0", 4.0, 5, "5.0"),
        ("var speed: float = «»:\n\tset(v):\n\t\tspeed = v", "4", 4.0, 5, "5"),
        ("var speed: float = «»", "4", 4.0, 5.5, "5.5"),
        ("static var speed := «»", "4.0", 4.0, 5, "5.0"),
        ("var a = 1; var speed = «»; var b = 2", "4", 4, 5.0, "5"),
        ("var speed := «» * \\\n\t60", "140.0", 8400.0, 9000, "150.0"),
        ("var speed := «»", "1.0 * 3", 3.0, 1, "1.0"),
        ("const TILE = 16\nconst speed = TILE * «» + 0.0", "2", 32.0, 40, "2.5"),
        ("const speed = «» / 2", "7", 3, 4, "8"),
        ("const speed = «»", "-7 % 4 + 2 * 3 - 1", 2, 2, "-7 % 4 + 2 * 3 - 1"),
        ("var speed = deg_to_rad(«»)", "30", math.radians(30), math.radians(45), "45"),
        ("var speed = «»", "deg_to_rad(30)", math.radians(30), 0.5, "0.5"),
        ("const speed = «»", "-1_000", -1000, 12, "12"),
        ("const speed = «»", "0x1F", 31, 255, "0xFF"),
        ("@export_range(\n\t1.0, 400.0\n)\nvar speed := «»", "1e2", 100.0, 1e-5, "1e-05"),
        ("var speed: float«»", "", 0.0, 2.5, " = 2.5"),
        ("var speed: float = «»", "7 / 2 as float", 3.0, 2.5, "2.5"),
        ("var speed: float = «»", "randf()", None, 2.5, "2.5"),
        ("var speed = «»", 'ProjectSettings.get_setting("physics/2d/default_gravity")', 980.0, 5, "5.0"),
        ("class In:\n\tvar speed = 1\nvar speed = «»\nfunc f():\n\tvar speed = 3", "2", 2, 9, "9"),
        ("func f():\n\tconst speed := «»", "30.0", 30.0, 9, "9.0"),
        ("var speed = «»\nfunc f():\n\tif ) oops\n", "2", 2, 9, "9"),
        ("var speed := «»", "false", False, True, "true"),
        ("var speed := «»", '&"a"', "a", 'b "c"', '&"b \\"c\\""'),
    ],
)
def test_only_the_characters_of_a_declared_value_change(game, form, code, old, present, value, new):
    whole = f"extends Node2D\n{code}\n"
    if form == "windows":
        whole = "\ufeff" + whole.replace("\n", "\r\n")
    game.with_player(whole.replace("«»", old))
    assert (game.value("Player:speed"), type(game.value("Player:speed"))) == (present, type(present))
    game.apply({"Player:speed": value})
    assert game.text("player.gd") == whole.replace("«»", new)


@pytest.mark.parametrize(
    ("code", "old", "present", "new"),
    [
        ("[Export] public float Speed = «»;\n/*\n[Export] public float Speed = 80.0f;\n*/", "120.0f", 120, "5.0f"),
        ("[Export] float Other = 1f, Speed = «»;", "2f", 2, "5.0f"),
        ("const float Tile = 16; public float Speed { get; set; } = «»;", "Tile * 2", 32, "5.0f"),
        ("double Speed = «»;", "1.5", 1.5, "5.0"),
        ("public int Speed => «»;", "3", 3, "5"),
        ("public float Speed { get; set; }«»", "", 0, " = 5.0f;"),
        ("void Step() { const float Speed = «»; }", "-1f", -1, "5.0f"),
    ],
)
def test_c_sharp_keeps_its_types(game, code, old, present, new):
    whole = f"class Helper {{ int Speed = 9; }}\npublic partial class Player : Node2D\n{{\n{code}\n}}\n"
    game.with_player(whole.replace("«»", old), script="Player.cs")
    assert game.value("Player:Speed") == present
    game.apply({"Player:Speed": 5})
    assert game.text("Player.cs") == whole.replace("«»", new)


@pytest.mark.parametrize(
    "use",
    [
        "position.x += SPEED * delta",
        "var v := SPEED * 2\n\tvelocity.x = move_toward(v, 0, SPEED)",
        "if 3 < SPEED: pass",
    ],
)
def test_a_whole_number_becomes_a_fraction_where_its_uses_mean_the_same(game, use):
    game.with_player(f"const SPEED = 100\nfunc f(delta):\n\t{use}\n")
    assert game.apply({"res://player.gd:SPEED": 112.5}) == ["player.gd"]


@pytest.mark.parametrize(
    "use", ["position.x = SPEED / 3", "for i in SPEED: pass", "var n := SPEED + 1; print(n % 2)", "var n: int = SPEED"]
)
def test_a_fraction_is_refused_with_the_line_that_needs_a_whole_number(game, use):
    game.with_player(f"const SPEED = 100\nfunc f(delta):\n\t{use}\n")
    assert "res://player.gd, line 3, may need it whole" in game.refusal("Player:SPEED", 112.5)


@pytest.mark.parametrize(
    ("code", "value", "said"),
    [
        ("var speed: int = 3", 3.5, "has a whole number"),
        ("var speed := randi()", 3, "what type"),
        ("var speed := 1.0", "fast", "has a number"),
        ("var speed := 1", True, "has a number"),
        ("var speed := 1.0", math.inf, "can't hold"),
        ("var speed := Vector2.ONE", 2, "Name one axis"),
        ("var speed: float:\n\tget: return 2.0", 3, "getter"),
        ("var speed = 1 ? 2 : 3", 5, "could not be read"),
        ("var sped = 1", 3, "does not declare speed"),
        ("func a():\n\tconst speed = 1\nfunc b():\n\tconst speed = 2", 3, "writing a.speed or b.speed"),
    ],
)
def test_a_value_that_has_no_place_is_left_out_with_the_reason(game, code, value, said):
    game.with_player(code + "\n")
    assert said in game.refusal("Player:speed", value)


def test_the_other_values_are_edited_when_one_is_left_out(game):
    game.with_player("var a = 1\n")
    changes = changes_for(game.project, {"Player:b": 2, "Player:a": 2}, {})
    assert (list(changes.unplaced), changes.edits[0].after) == (["Player:b"], "var a = 2\n")


def test_a_number_inside_another_value_is_not_edited_twice(game):
    game.with_player("func f():\n\tvar a = 1.0 + 2.0\n")
    changes = changes_for(game.project, {"res://player.gd:f.a": 9, "res://player.gd:@2:16": 5}, {})
    assert (list(changes.unplaced), changes.edits[0].after) == (
        ["res://player.gd:@2:16"],
        "func f():\n\tvar a = 7.0 + 2.0\n",
    )


def test_namesakes_are_chosen_by_their_function_or_class(game):
    code = "const K = 0\nclass In:\n\tconst K = {}\nfunc a(x):\n\tif x:\n\t\tconst L = 2\n\telse:\n\t\tconst L = {}\n"
    game.with_player(code.format(1, 3))
    game.apply({"res://player.gd:In.K": 7, "res://player.gd:a.L#2": 8})
    assert game.text("player.gd") == code.format(7, 8)


def test_values_that_rest_on_each_other_are_all_as_stated(game):
    game.with_player("const A = 10.0\nconst B = 2 * A\nvar c := A + 1\n")
    assert changes_for(game.project, {"Player:A": 20, "Player:c": 11}, {}).followers == {"Player:c": 21}
    game.apply({"Player:B": 60, "Player:A": 20, "Player:c": 21})
    assert game.text("player.gd") == "const A = 20.0\nconst B = 3 * A\nvar c := A + 1\n"


def test_axes_of_a_vector_are_changed_together(game):
    game.with_player("var a := Vector2.UP * 2\nvar b := Vector3(1, 2.5, -3)\n")
    game.apply({"Player:a:x": 1.5, "Player:a:y": 4, "Player:b:z": 2})
    assert game.text("player.gd") == "var a := Vector2(1.5, 4)\nvar b := Vector3(1, 2.5, 2.0)\n"


def test_inherited_scripts_and_the_constants_of_other_classes_are_followed(game):
    game.write({"actor.gd": 'class_name Actor extends "base.gd"\nconst TILE = 8\n', "base.gd": "var hp = Actor.TILE\n"})
    game.with_player("extends Actor\n")
    assert game.value("Player:hp") == 8
    assert game.apply({"res://player.gd:hp": 3}) == ["base.gd"]


def test_a_script_that_is_built_into_a_scene_is_edited_there(game):
    script = '[sub_resource type="GDScript" id="s"]\nscript/source = "var a = \\"é\\"\nvar speed = 2.0\n"'
    before = scene(script, root("Main"), node("Player", 'script = SubResource("s")'))
    game.write({"main.tscn": before})
    game.apply({"Player:speed": 3, "Player:a": 'x"'})
    assert game.text("main.tscn") == before.replace("2.0", "3.0").replace("é", 'x\\\\\\"')


@pytest.mark.parametrize(
    ("code", "where"),
    [
        ("func _ready():\n\tspeed = 9", "res://player.gd, line 3"),
        ("func _ready():\n\tspeed *= 32", None),
        ("func _set_speed(v):\n\tspeed = v", None),
        ("func f(speed):\n\tspeed = 2", None),
        ("func f():\n\tvar speed\n\tspeed = 2 # speed = 3", None),
    ],
)
def test_a_later_assignment_is_found_and_stops_no_edit(game, code, where):
    game.with_player(f"var speed := 4.0: set = _set_speed\n{code}\n")
    assert set_again(game.project, "Player:speed") == where
    assert game.apply({"Player:speed": 4}) == []
    assert game.apply({"Player:speed": 5}) == ["player.gd"]


def test_an_assignment_by_the_level_is_found(game):
    game.with_player("@export var speed := 4.0\n")
    game.write({"level.gd": "var speed\nfunc _ready():\n\tspeed = 1\n\t$Player.speed = 90.0\n"})
    assert set_again(game.project, "Player:speed") == "res://level.gd, line 4"


SUMS = st.recursive(
    st.integers(-9, 99).map(str) | st.sampled_from(["0.5", "1.25", "-3.0"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from([" + ", " - ", " * "]), inner).map("".join) | inner.map("({})".format)
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SUMS, st.integers(-400, 400).map(lambda each: each / 8))
def test_any_sum_is_worked_out_and_gives_exactly_the_new_value(tmp_path_factory, code, value):
    game = Game(tmp_path_factory.mktemp("sum"))
    game.write({"a.gd": f"const K: float = {code}\n"})
    assert game.value("res://a.gd:K") == eval(code)
    game.apply({"res://a.gd:K": value})
    assert eval(game.text("a.gd").partition("=")[2]) == value
