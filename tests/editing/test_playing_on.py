"""Play On from Here in a small Godot game, whose autoload stands in for the person."""

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.services.editing.playing_on import play_on
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, harness_of
from tests.games.godot.small_game import write

PERSON = """extends Node
const KEYS := {165: [4194322, true], 170: [4194322, false]}
var ticks := 0
func _physics_process(_delta):
	ticks += 1
	var player: Node2D = get_node("/root/Main/Player")
	if ticks in KEYS and is_equal_approx(player.position.x, 140 + int(FileAccess.get_file_as_string("user://x"))):
		var event := InputEventKey.new()
		event.keycode = KEYS[ticks][0]
		event.physical_keycode = KEYS[ticks][0]
		event.pressed = KEYS[ticks][1]
		Input.call("parse_input_event", event)
	if ticks == 180:
		get_tree().quit()
"""
PLAYER = """extends Node2D
func _ready():
	position.x = 7
func _physics_process(_delta):
	position.x += Input.get_action_strength("ui_right")
"""
TAPE = "ticks = 300\nfrom = 5\n[hold]\nui_right = [[10, 200]]\nui_up = [[160, 162]]\n"


def test_the_person_takes_over_where_the_tape_and_its_saves_have_led(godot_program, display, project):
    files = {"person.gd": PERSON, "player.gd": PLAYER, "tapes/small/go.saves/x": "7"}
    write(project, files, tuning={}, tape=TAPE, settings='[autoload]\nPerson="*res://person.gd"\n')
    opened = Project.at(project)
    harness = harness_of(opened, ProjectFile(project), "small")
    path = harness.tape_path("go")
    tape = play_on(opened, harness, harness.start().take("go", {}), Tape.read(path), 150, Progress(), lambda *_: None)
    assert tape.holds == {"ui_right": [Hold(10, 150)], "ui_up": [], "ui_down": [Hold(165, 170)]}
    assert (tape.first_tick, tape.ticks, path.read_text()) == (5, 180, TAPE)
