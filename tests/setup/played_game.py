"""A small Godot game behind a menu, whose autoload stands in for a person while it is being taped.

It sends its keys through `call`, which no stand-in sees, so they are not known to be the game's own.
"""

from tests.games.godot.small_game import scene, write

MENU = """extends Node
func _process(_delta):
	if Input.is_action_just_pressed("ui_accept"):
		get_tree().change_scene_to_file("res://main.tscn")
"""
PLAYER = """extends Node2D
@export var speed := 100.0
@export var unused := 5.0
func _physics_process(delta):
	position.x += Input.get_action_strength("ui_right") * (speed + 30) * delta
func _draw():
	draw_circle(Vector2(20, 100), 10, Color.WHITE)
"""
PERSON = """extends Node
const KEYS := {3: [4194309, true], 5: [4194309, false], 50: [4194321, true], 70: [4194321, false]}
var ticks := 0
func _physics_process(_delta):
	ticks += 1
	if not OS.get_environment("RUNBOX_TAPING"):
		return
	if ticks in KEYS:
		var event := InputEventKey.new()
		event.keycode = KEYS[ticks][0]
		event.physical_keycode = KEYS[ticks][0]
		event.pressed = KEYS[ticks][1]
		Input.call("parse_input_event", event)
	if ticks == 75:
		get_tree().quit()
"""


def write_played(folder, files=None, **more):
    usual = {"menu.tscn": scene(("Menu", "Node", "menu.gd")), "menu.gd": MENU, "player.gd": PLAYER, "person.gd": PERSON}
    write(folder, usual | (files or {}), main="menu.tscn", settings='[autoload]\nPerson="*res://person.gd"\n', **more)
    (folder / "tapes/small/go.toml").unlink()
