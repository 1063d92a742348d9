"""The measures that set-up writes, and a goal, on a Godot platformer whose right values can be worked out."""

import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from tests.games.godot.small_game import scene, write

PLAYER = """extends CharacterBody2D
@export var speed := 240.0
@export var jump := 600.0
func _ready():
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	add_child(shape)
	for box in [Rect2(0, 20, 4000, 20), Rect2(1130, -10, 2000, 60)]:
		var ground := StaticBody2D.new()
		var own := CollisionShape2D.new()
		own.shape = RectangleShape2D.new()
		own.shape.size = box.size
		ground.position = box.position
		ground.add_child(own)
		get_parent().add_child.call_deferred(ground)
func _physics_process(_delta):
	velocity.x = move_toward(velocity.x, Input.get_action_strength("ui_right") * speed, 60)
	velocity.y += 30
	if Input.is_action_just_pressed("ui_up") and is_on_floor():
		velocity.y = -jump
	move_and_slide()
"""
TAPE = "ticks = 110\n[hold]\nui_right = [[10, 90]]\nui_up = [[25, 30]]\n"


def test_a_jump_onto_a_ledge_is_measured_from_the_ground_that_it_left(godot_program, runbox, project):
    files = {"main.tscn": scene(("Main", "Node2D"), ("Player", "CharacterBody2D", "player.gd")), "player.gd": PLAYER}
    write(project, files, tape=TAPE + '[goal]\nend = ["hero.y < -40", "on_floor"]\nhappens = ["land"]\n')
    runbox("discover", "small", "go", "--write")
    (run,) = runbox("record", "small", "go")["runs"]
    shown = runbox("show", run["key"])
    values = {name: each["value"] for name, each in shown["measures"].items()}
    assert values.pop("length") == pytest.approx(4 * (values.pop("air") + 1), abs=0.1)
    assert values == pytest.approx({"height": 105, "to_top": 20, "to_speed": 4, "stopping": 6, "delay": 0}, abs=0.1)
    assert shown["passed"]
    assert ProjectFile(project).leads == {"small": "height"}
    (low,) = runbox("record", "small", "go", "--set", "jump=300")["runs"]
    assert "“hero.y < -40” is not true at the end" in runbox.text("show", low["key"])
