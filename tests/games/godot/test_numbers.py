"""The numbers that a project's files offer."""

import math

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edits
from runbox_desktop.games.godot.files.bare_numbers import bare_numbers, naming_edit
from runbox_desktop.games.godot.files.numbers import autoload_numbers, numbers_of, setting_numbers, unique_names
from runbox_desktop.games.godot.files.offers import fields_of, likely_players, offers_of
from runbox_desktop.games.godot.files.slots import Slots
from tests.games.godot.files_kit import PROJECT, Game, node, root, scene

WALKER = """extends Node2D
enum Mode {WALK, RUN}
const SPEED := 100.0
@export var stats: Resource
@export var mode: Mode = Mode.RUN
@export_range (0, 90, 1, "radians_as_degrees")
var lean := 0.5
@export_group("More")
var push := Vector2(2.0 * 10, 3)
var timer: float

func _physics_process(delta):
	const FALL := 30.0
	var step := 2
	position.x += Input.get_axis("left", "right") * SPEED * delta
"""


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path)
    stats = (
        '[gd_resource]\n[ext_resource path="res://legs.gd" id="1"]\n[resource]\nscript = ExtResource("1")\nspeed = 2.0'
    )
    nodes = root("Player", 'stats = ExtResource("s.tres")', script="player.gd"), node("Legs", script="legs.gd")
    game.write({"player.gd": WALKER, "legs.gd": "@export var speed := 20.0\n", "s.tres": stats})
    game.write({"player.tscn": scene(*nodes, uses=["player.gd", "legs.gd", "s.tres"])})
    game.write({"main.tscn": scene(root("Main"), node("Player", instance="player.tscn"), uses=["player.tscn"])})
    return game


def written_by_init(game):
    player, _ = likely_players(game.project)[0]
    return fields_of([each for each in offers_of(game.project, player) if each.usual])


def test_every_number_of_a_node_has_a_lasting_path_that_can_be_edited(game):
    numbers = unique_names(numbers_of(game.project, "Player") + numbers_of(game.project, "Player/Legs"))
    assert [each[:3] for each in numbers] == [
        ("speed", "res://player.gd:SPEED", 100),
        ("s_speed", "res://s.tres:speed", 2),
        ("lean", "res://player.tscn:lean", 0.5),
        ("push_x", "res://player.gd:push:x", 20),
        ("push_y", "res://player.gd:push:y", 3),
        ("fall", "res://player.gd:FALL", 30),
        ("legs_speed", "res://player.tscn:Legs:speed", 20),
    ]
    assert numbers[2][3:] == ((0, math.pi / 2), "res://player.gd, line 7")
    game.apply({each.path: each.value * 1.5 for each in numbers})


def test_one_of_two_instances_keeps_its_own_path(game):
    twins = [node(name, instance="player.tscn") for name in ("Left", "Right")]
    game.write({"main.tscn": scene(root("Main"), *twins, uses=["player.tscn"])})
    assert "res://main.tscn:Left:lean" in [each.path for each in numbers_of(game.project, "Left")]
    game.apply({"res://main.tscn:Left:lean": 1})
    assert game.value("Right:lean") == 0.5


def test_autoloads_and_gravity_are_numbers(game):
    game.write({"project.godot": PROJECT + '[autoload]\nRules="*res://rules.gd"\n', "rules.gd": "var pace = 2\n"})
    game.with_player("", type="CharacterBody3D")
    numbers = autoload_numbers(game.project) + setting_numbers(game.project)
    assert [each[1:3] for each in numbers] == [("res://rules.gd:pace", 2), ("setting:physics/3d/default_gravity", 9.8)]


def test_init_takes_constants_children_and_resources(game):
    paths = {each["property"] for each in written_by_init(game)["tuning"].values()}
    constants = {"res://player.gd:SPEED", "res://player.gd:FALL"}
    assert paths == constants | {
        f"Player{end}" for end in (":stats:speed", "/Legs:speed", ":lean", ":push:x", ":push:y")
    }


def test_init_finds_a_player_that_the_main_scene_lacks(game):
    game.write({"main.tscn": scene(root("Menu", type="Node", script="legs.gd"), uses=["legs.gd"])})
    assert written_by_init(game)["tracks"] == {"hero": "res://player.tscn:global_position"}


def test_the_hero_is_the_body_below_a_root_that_stands_still(game):
    game.with_player("func f():\n\t$Ball.linear_velocity.x = Input.get_axis('a', 'b') * get_parent().PACE\n")
    nodes = root("Main", script="main.gd"), node("Player", script="player.gd")
    ball = node("Ball", parent="Player", type="RigidBody2D")
    game.write({"main.tscn": scene(*nodes, ball, uses=["main.gd", "player.gd"]), "main.gd": "const PACE = 5\n"})
    fields = written_by_init(game)
    assert (fields["tracks"]["hero"], list(fields["tuning"])) == ("Player/Ball:global_position", ["pace"])


FALLING = (
    "extends Node3D\n## Falls.\nvar gravity = 0\nfunc fall(delta): # é 7\n\tgravity += 25 * delta + [1][0] - -0.5\n"
)


def test_a_bare_number_is_tried_without_a_name(game):
    game.with_player(FALLING)
    numbers = [each for each in bare_numbers(game.folder / "player.gd") if each.is_worth_trying]
    assert [(FALLING[each.start : each.end], each.function) for each in numbers] == [("25", "fall"), ("-0.5", "fall")]
    game.apply({numbers[0].path_in(game.project): 27.5})
    assert game.text("player.gd") == FALLING.replace("25", "27.5")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_naming_a_bare_number_adds_a_constant_of_its_type(game, ending):
    game.with_player(FALLING.replace("\n", ending))
    number = bare_numbers(game.folder / "player.gd")[0]
    edit, path = naming_edit(game.project, number, number.name)
    named = FALLING.replace("25", "GRAVITY_AMOUNT").replace("Falls.\n", "Falls.\n\nconst GRAVITY_AMOUNT = 25\n")
    assert edit.after == named.replace("\n", ending)
    for name in ("two words", "PI"):
        with pytest.raises(Refusal, match=name):
            naming_edit(game.project, number, name)
    Edits([edit], []).make()
    assert game.value(path) == 25
    with pytest.raises(Refusal, match="has changed"):
        naming_edit(game.project, number, "OTHER")


def test_a_bare_number_in_c_sharp_is_named(game):
    game.with_player("class P : Node\n{\n    void F() { y += 2.5f; }\n}\n", script="P.cs")
    edit, _ = naming_edit(game.project, bare_numbers(game.folder / "P.cs")[0], "LIFT")
    assert edit.after == "class P : Node\n{\n    const float LIFT = 2.5f;\n    void F() { y += LIFT; }\n}\n"


def test_an_exported_variable_has_the_heading_that_the_inspector_shows(tmp_path):
    lines = ['@export_category("Moving")', "@export var a := 1", '@export_group("Jump")', "@export var b := 1"]
    lines += ["var c := 1", '@export_group("")', "@export var d := 1", '@export_group("Dash")']
    lines += ['@export_category("Camera")', "@export var e := 1"]
    game = Game(tmp_path)
    game.with_player("\n".join(lines) + "\n")
    members = Slots(game.project).target("res://player.gd:a", None).played[0].member.script.members
    assert [each.group for each in members.values()] == ["Moving", "Jump", "", "Moving", "Camera"]
