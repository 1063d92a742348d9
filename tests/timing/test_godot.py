import pytest

from tests.games.godot import small_game

pytestmark = pytest.mark.engine

JUMPER = """extends Node2D
@export var speed := 17.0
var air := 0
func _physics_process(_delta):
	if air <= 0 and position.x > 40 and position.x < 50:
		position.y = 100
		return
	if air <= 0 and Input.is_action_just_pressed("ui_accept"):
		air = int(speed)
	air -= 1
	position.x += 1
"""
TAPE = """ticks = 80
from = 10
[goal]
end = ["hero.x > 60"]
never = ["hero.y > 50"]
[hold]
ui_accept = [[37, 39]]
"""


def test_a_godot_jump_has_the_leeway_that_its_numbers_give_and_is_retimed_into_it(runbox, project):
    small_game.write(project, {"player.gd": JUMPER}, tape=TAPE)
    (press,) = runbox("leeway", "small", "go", "--set", "speed=13")["presses"]
    assert (press["tick"], press["earliest"], press["latest"]) == (37, 37, 40)
    run = small_game.record(runbox, "--set", "speed=11", "--retime")
    assert (run.run.passed, run.run.unknown["retimed"]) == (True, [{"action": "ui_accept", "tick": 37, "by": 2}])
    assert [run.at("input.ui_accept", tick) for tick in (28, 29)] == [False, True]
    assert not run.warnings
