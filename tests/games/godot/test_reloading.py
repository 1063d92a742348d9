"""Loading the scene of a running Godot game again."""

import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.protocol import InputChange
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take
from tests.games.godot import small_game

pytestmark = [pytest.mark.engine, pytest.mark.usefixtures("headless")]

PLAYER = """extends Node2D
@export var stats: Resource
func _ready():
	Purse.visits.append(randf())
	get_tree().create_timer(0.1).timeout.connect(func(): position.y += 7)
func _physics_process(_delta):
	position.x += Input.get_action_strength("ui_right") + randf() + Time.get_ticks_msec() / 1e4
	stats.set_meta("steps", stats.get_meta("steps", 0) + 1)
	Purse.coins += 1
	if Purse.coins == 12:
		Purse.add_child(Node.new())
		get_tree().root.add_child(Node.new())
		Engine.time_scale = 0.5
		get_tree().paused = true
func all():
	var left = [Purse.coins, Purse.visits, Purse.get_child_count(), get_tree().root.get_child_count()]
	return str(left + [stats.get_meta("steps"), Engine.time_scale])
"""
WORLD = """[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[sub_resource type="Resource" id="stats"]
[node name="Main" type="Node2D"]
[node name="Player" type="Node2D" parent="."]
script = ExtResource("1")
stats = SubResource("stats")
"""
PURSE = "extends Node\nvar coins := 0\nvar visits := []\n"
SAVES = """extends Node2D
func _physics_process(_delta):
	if Input.is_action_pressed("ui_right"):
		FileAccess.open("user://save.txt", FileAccess.WRITE).store_string("further")
"""
DIES = """extends Node2D
func _physics_process(_delta):
	position.x += 1
	if position.x == 5:
		get_tree().create_timer(0.02).timeout.connect(get_tree().change_scene_to_file.bind("res://main.tscn"))
func levels():
	return get_tree().root.get_child_count()
"""
HOLD_RIGHT = [InputChange(tick=3, name="ui_right", strength=1)]


def harness_in(project):
    return harness_for("small", ProjectFile(project).game("small"), project, lambda _: None)


def running(project):
    folder = project / ".runbox" / "small" / "go" / "run"
    folder.mkdir(parents=True)
    take = Take("go", {}, "", 1, pictures=False, with_view=False, may_reload=True)
    return harness_in(project).run(take, folder, Watch())


@pytest.mark.parametrize("rate", [60, 120])
def test_a_game_plays_the_same_after_a_reload_whatever_the_last_play_left(project, rate):
    small_game.write(
        project,
        {"main.tscn": WORLD, "player.gd": PLAYER, "purse.gd": PURSE},
        tuning={},
        tracks={"hero": "Player:global_position", "all": "Player:all()"},
        tape='ticks = 60\n[start]\nset = { "Player:position" = [100, 0] }\n',
        settings=f'[autoload]\nPurse="*res://purse.gd"\n[physics]\ncommon/physics_ticks_per_second={rate}\n',
    )
    with running(project) as game:
        first = game.play(21, HOLD_RIGHT).rows
        assert first[0]["hero.x"] > 100
        assert first[-1]["all"].endswith("12, 0.5]")
        for first_tick in (0, 8):
            assert game.reload(first_tick)
            assert game.play(21, HOLD_RIGHT).rows == first[first_tick:]
        game.catch_up()


@pytest.mark.parametrize("ticks", [4, 5, 6])
def test_a_change_of_scene_that_is_under_way_leaves_no_second_level(project, ticks):
    small_game.write(project, {"player.gd": DIES}, tuning={}, tracks={"levels": "Player:levels()"})
    with running(project) as game:
        first = game.play(ticks, []).rows
        assert game.reload(0)
        assert game.play(4, []).rows == first[:4]


def test_a_game_that_has_saved_is_not_reloaded(project):
    small_game.write(project, {"player.gd": SAVES}, tuning={})
    with running(project) as game:
        game.play(5, [])
        assert game.reload(0)
        game.play(5, HOLD_RIGHT)
        assert not game.reload(0)


@pytest.mark.parametrize(("line", "can_reload"), [("static var lives := 3", False), ("# static var lives", True)])
def test_a_game_with_a_static_variable_is_not_reloaded(project, line, can_reload):
    small_game.write(project, {"player.gd": f"extends Node2D\n{line}\n"}, tuning={})
    assert harness_in(project).can_reload() == can_reload
