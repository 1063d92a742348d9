"""Following a path through scenes, resources and settings."""

import pytest

from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.values import changes_for
from tests.games.godot.files_kit import PROJECT, Game, node, root, scene

SCRIPT = "extends Node2D\n@export var speed := 60.0\n@export var stats: Resource\n"
STATS = (
    '[gd_resource type="Resource"]\n[ext_resource path="res://stats.gd" id="1"]\n[resource]\nscript = ExtResource("1")'
)


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path)
    player = scene(root("Player", script="player.gd"), node("Legs", type="Timer"), uses=["player.gd"])
    game.write({"player.gd": SCRIPT, "player.tscn": player, "main.tscn": scene(root("Menu"))})
    game.write({"stats.gd": "extends Resource\n@export var pace := 1.0\n", "stats.tres": STATS})
    return game


def level(*nodes):
    return scene(root("Level"), *nodes, uses=["player.tscn", "player.gd", "stats.tres"])


def player(*lines, name="Player"):
    return node(name, *lines, instance="player.tscn")


@pytest.mark.parametrize("path", ["Player:speed", "World/Player:speed", "res://player.tscn:speed"])
def test_a_spawned_player_is_found_by_its_scene(game, path):
    assert game.apply({path: 300}) == ["player.gd"]


def test_a_player_behind_a_menu_is_found_unless_levels_disagree(game):
    game.write({"one.tscn": level(player("speed = 90.0"))})
    assert game.apply({"/root/Level/Player:speed": 100}) == ["one.tscn"]
    game.write({"two.tscn": level(player())})
    assert "Several scenes have Player" in game.refusal("Player:speed", 5)
    origin = Origin((("res://one.tscn", "Player"), ("res://player.tscn", "")), "res://player.gd")
    assert game.apply({"@Node2D@4:speed": 5}, {"@Node2D@4:speed": origin}) == ["one.tscn"]


def test_a_node_that_only_a_script_makes_is_found_by_its_origin(game):
    assert "No scene has the node Made" in game.refusal("Made:speed", 5)
    assert game.apply({"Made:speed": 5}, {"Made:speed": Origin((), "res://player.gd")}) == ["player.gd"]


@pytest.mark.parametrize("path", ["res://player.gd:speed", "res://player.tscn:speed"])
def test_a_path_from_a_file_takes_in_the_scenes_that_override_it(game, path):
    game.write({"main.tscn": level(player("speed = 90.0"))})
    assert (game.value(path), game.apply({path: 90})) == (90, [])
    game.write({"two.tscn": level(player())})
    assert game.value(path) is None
    assert game.apply({path: 70}) == ["main.tscn", "player.gd"]


def test_one_of_two_nodes_gets_a_line_of_its_own(game):
    game.write({"main.tscn": level(player(name="Left"), player(name="Right"))})
    game.apply({"Left:speed": 5})
    assert game.text("main.tscn") == level(player("speed = 5.0", name="Left"), player(name="Right"))


def test_the_same_player_in_two_levels_is_changed_in_both(game):
    game.write({"main.tscn": level(player()), "two.tscn": level(player())})
    assert game.apply({"Player:speed": 5}) == ["player.gd"]


def test_two_paths_to_one_constant_can_not_differ(game):
    game.with_player("const K = 1\n")
    changes = changes_for(game.project, {"Player:K": 2, "res://player.gd:K": 3}, {})
    assert "are one value" in changes.unplaced["res://player.gd:K"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_line_is_added_for_a_property_at_godots_default(game, ending):
    def body(*lines):
        return level(node("Body", "z_index = 1 ; note", *lines, type="RigidBody2D"), player()).replace("\n", ending)

    game.write({"main.tscn": body()})
    assert (game.value("Body:mass"), game.value("Body:scale:y")) == (1, 1)
    game.apply({"Body:mass": 2, "Body:scale:y": 0.5})
    assert game.text("main.tscn") == body("mass = 2.0", "scale = Vector2(1, 0.5)")
    assert "no property mas" in game.refusal("Body:mas", 2)


def test_editable_children_inherited_scenes_and_unique_names(game):
    legs = node("Legs", "unique_name_in_owner = true", "wait_time = 3", parent="Player", type=None)
    game.write({"fast.tscn": scene(root("Fast", "speed = 99.0", instance="player.tscn"), uses=["player.tscn"])})
    game.write({"main.tscn": scene(root("Main"), node("Player", instance="fast.tscn"), legs, uses=["fast.tscn"])})
    assert game.apply({"%Legs:wait_time": 0.5, "Player:speed": 7}) == ["fast.tscn", "main.tscn"]
    assert game.apply({"res://player.tscn:Legs:wait_time": 2}) == ["main.tscn", "player.tscn"]


def test_the_position_of_a_3d_node_is_in_its_transform(game):
    game.with_player("", "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 4, 5, 6)", type="Node3D")
    game.apply({"Player:position:y": 2.5})
    assert "0, 0, 1, 4, 2.5, 6)" in game.text("main.tscn")


@pytest.mark.parametrize("path", ["Player:stats:pace", "res://stats.tres:pace", "res://player.tscn:stats:pace"])
def test_a_resource_gets_the_line_and_its_script_stays(game, path):
    game.write({"main.tscn": level(player('stats = ExtResource("stats.tres")'))})
    game.apply({path: 2})
    assert (game.text("stats.tres"), game.value("res://stats.gd:pace")) == (STATS + "\npace = 2.0", 2)


def test_an_embedded_and_a_preloaded_resource(game):
    shape = '[sub_resource type="CircleShape2D" id="c"]'
    shaped = node("Player", 'shape = SubResource("c")', script="player.gd")
    game.write({"main.tscn": scene(shape, root("Main"), shaped, uses=["player.gd"])})
    game.write({"player.gd": 'const STATS = preload("stats.tres")\n'})
    assert game.apply({"Player:shape:radius": 4, "Player:STATS:pace": 3}) == ["main.tscn", "stats.tres"]
    assert f"{shape}\nradius = 4.0\n" in game.text("main.tscn")


def test_a_uid_wins_over_the_path_of_a_file_that_has_moved(game):
    text = game.text("player.tscn").replace('path="res://player.gd"', 'uid="uid://b1" path="res://player.gd"')
    game.write({"moved.gd": "var speed = 1\n", "moved.gd.uid": "uid://b1\n", "player.tscn": text})
    assert game.apply({"res://player.tscn:speed": 2}) == ["moved.gd"]
    assert game.value("uid://b1:speed") == 2


def test_settings_are_added_or_changed_where_they_win(game):
    game.apply({"setting:physics/2d/default_gravity": 500, "setting:physics/3d/default_gravity_vector:x": 1})
    added = "\n[physics]\n\n2d/default_gravity=500.0\n3d/default_gravity_vector=Vector3(1, -1, 0)\n"
    assert game.text("project.godot") == PROJECT + added
    game.write({"override.cfg": "[physics]\n2d/default_gravity=7\ncommon/physics_ticks_per_second=120\n"})
    assert game.apply({"setting:physics/2d/default_gravity": 7.5}) == ["override.cfg"]
    assert game.project.tick_rate == 120
    assert "no setting physics/gravty" in game.refusal("setting:physics/gravty", 1)


def test_the_version_and_the_autoloads_are_read(game):
    assert game.project.version is None
    more = 'config/features=PackedStringArray("C#", "4.10", "Mobile")\n[autoload]\nG="*res://stats.gd"\n'
    game.write({"project.godot": PROJECT + more})
    assert (game.project.version, game.value("/root/G:pace")) == ((4, 10), 1)


def test_a_c_sharp_base_class_and_its_resource_are_followed(game):
    game.write({"Actor.cs": "public partial class Actor : Node2D {\n[Export] private bool _mortal = true;\n}"})
    game.with_player("public partial class Hero : Actor { [Export] Resource Stats; }", script="Hero.cs")
    hero = node("Player", 'Stats = ExtResource("stats.tres")', script="Hero.cs")
    game.write({"main.tscn": scene(root("Main"), hero, uses=["Hero.cs", "stats.tres"])})
    assert game.apply({"Player:_mortal": False, "Player:Stats:pace": 7}) == ["Actor.cs", "stats.tres"]
