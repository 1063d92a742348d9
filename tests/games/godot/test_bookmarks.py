"""Going back to a bookmark in a running Godot game, and hearing its errors while it runs."""

import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.running_game import ScriptError, Watch
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take
from tests.games.godot import small_game

pytestmark = [pytest.mark.engine, pytest.mark.usefixtures("headless")]

PLAYER = """extends Node2D
var steps := 0
var state: Callable = walk
var target: Node2D
var to_target: float:
	get:
		return target.position.x - position.x
func _physics_process(_delta):
	steps += 1
	state.call()
func walk():
	position.x += steps
	if steps == 8:
		state = fall
func fall():
	position.y += 1
	if steps == 40:
		queue_free()
"""
LIFT = """extends Node2D
func _ready():
	var to_and_fro := Animation.new()
	to_and_fro.length = 0.25
	to_and_fro.loop_mode = Animation.LOOP_PINGPONG
	to_and_fro.track_set_path(to_and_fro.add_track(Animation.TYPE_VALUE), ".:position:y")
	to_and_fro.track_insert_key(0, 0, 0.0)
	to_and_fro.track_insert_key(0, 0.25, 150.0)
	var library := AnimationLibrary.new()
	library.add_animation("move", to_and_fro)
	$Mover.add_animation_library("", library)
	$Mover.play("move")
"""
COIN = """extends Node2D
var is_taken := false
func _physics_process(_delta):
	var player = get_node_or_null("../Player")
	if not is_taken and player and player.steps >= 10:
		is_taken = true
		$Shine.free()
"""
THROUGH_A_DOOR = """extends Node2D
func _physics_process(_delta):
	position.x += 1
	if position.x == 10:
		get_node("../Floor").free()
func has_floor():
	return has_node("../Floor")
"""
WORLD = small_game.scene(
    ("Main", "Node2D"),
    ("Player", "Node2D", "player.gd"),
    ("Lift", "Node2D", "lift.gd"),
    ("Lift/Mover", "AnimationPlayer"),
    ("Coin", "Node2D", "coin.gd"),
    ("Coin/Shine", "Node2D"),
)
FAILS_AT_ONCE = 'extends Node2D\nfunc _physics_process(_delta):\n\tget_node_or_null("Coin").queue_free()\n'
SILENT = "[application]\nrun/disable_stderr=true\n"


def running(project):
    harness = harness_for("small", ProjectFile(project).game("small"), project, lambda _: None)
    folder = project / ".runbox" / "small" / "go" / "run"
    folder.mkdir(parents=True)
    return harness.run(Take("go", {}, "", 1, pictures=False, with_view=False), folder, Watch())


def rounded(played):
    return [{name: round(value, 2) for name, value in row.items()} for row in played.rows]


def test_variables_and_animations_go_back_also_once_the_player_is_gone(project):
    files = {"main.tscn": WORLD, "player.gd": PLAYER, "lift.gd": LIFT, "coin.gd": COIN}
    tracks = {"hero": "Player:global_position", "lift": "Lift:position"}
    small_game.write(project, files, tuning={}, tracks=tracks)
    with running(project) as game:
        game.play(5, [])
        game.remember()
        first = rounded(game.play(15, []))
        assert first[-1]["lift.y"] < first[-2]["lift.y"]
        game.go_back(0)
        assert rounded(game.play(15, [])) == first
        assert "hero.x" not in game.play(25, []).rows[-1]
        game.go_back(0)
        game.play(1, [])
        game.go_back(0)
        assert rounded(game.play(15, [])) == first
        game.catch_up()


def test_a_level_that_a_door_has_taken_away_is_loaded_again(project):
    world = small_game.scene(("Main", "Node2D"), ("Player", "Node2D", "player.gd"), ("Floor", "StaticBody2D"))
    tracks = {"hero": "Player:global_position", "floor": "Player:has_floor()"}
    small_game.write(project, {"main.tscn": world, "player.gd": THROUGH_A_DOOR}, tuning={}, tracks=tracks)
    with running(project) as game:
        game.play(5, [])
        game.remember()
        first = game.play(8, []).rows
        assert (first[0]["floor"], first[-1]["floor"]) == (True, False)
        game.go_back(0)
        game.play(1, [])
        game.go_back(0)
        assert game.play(8, []).rows == first


@pytest.mark.parametrize("settings", ["", SILENT])
def test_catching_up_hears_an_error_also_of_a_game_that_prints_none(project, settings):
    small_game.write(project, {"player.gd": FAILS_AT_ONCE}, tuning={}, settings=settings)

    def play_one_tick(game):
        game.play(1, [])
        game.catch_up()

    with running(project) as game, pytest.raises(ScriptError, match=r"player\.gd:3"):
        play_one_tick(game)
