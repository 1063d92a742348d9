"""Godot itself starts the game with the values that the files were read as, and with those that they were given."""

import json
import os
import subprocess

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.godot.program import find_godot
from tests.games.godot.files_kit import Game, node, root, scene

SUMS = [
    *("-2 ** 2", "2 ** 3 ** 2", "2 * -3 + 1", "-7 / 2", "-7 % 4", "8 / 2 * 2", "9 - 3 - 2", "1 + 2 << 3", "1 - -K * 2"),
    *("-V.x + 1", "2 * V.y - V.x", "1 + In.K * 2", "7 / 2 as float", "deg_to_rad(30) / PI", "K * 0.5", "0x10 + 1_0"),
    *("2 + sqrt(4) * 3", "-sqrt(4) + 1", "(2 + K) * 2.0", "10 - V.x - 1", "2.0 ** -1"),
    *("-K ** 2", "2 * 3 ** 2", "1 << 2 + 1", "2 + 7 % 4 * 2", "12 / -K / 2", "2 ** 2 * 3"),
]
PLAYER = """extends RigidBody2D
const K = 3
const V = Vector2(1.5, 4)
class In:
	const K = 5
@export var push := Vector2.UP
@export var unset: float
@onready var weight = ProjectSettings.get_setting("physics/2d/default_gravity") * 2
"""
REPORT = """
func _ready():
	var values = {}
	for name in OS.get_cmdline_user_args():
		values["Player:" + name] = get_indexed(name)
	print("VALUES ", JSON.stringify(values))
	get_tree().quit()
"""


def values_in_godot(game, names):
    try:
        program = find_godot(None)
    except Refusal:
        pytest.skip("Godot 4 was not found: name it in the variable GODOT")
    command = [program, "--headless", "--quit-after", "5", "--path", game.folder, "--", *names]
    homes = dict.fromkeys(("XDG_DATA_HOME", "APPDATA"), str(game.folder / ".home"))
    result = subprocess.run(command, capture_output=True, text=True, timeout=50, env=os.environ | homes)
    assert "VALUES " in result.stdout, result.stderr
    return json.loads(result.stdout.partition("VALUES ")[2].splitlines()[0])


@pytest.mark.engine
def test_godot_agrees_before_and_after_the_edits(tmp_path):
    game = Game(tmp_path)
    sums = "".join(f"var sum_{at} = {code}\n" for at, code in enumerate(SUMS))
    player = node("Player", script="player.gd", type="RigidBody2D")
    game.write({"player.gd": PLAYER + sums + REPORT, "main.tscn": scene(root("Main"), player, uses=["player.gd"])})
    names = [f"sum_{at}" for at in range(len(SUMS))] + ["push:y", "unset", "mass", "constant_force:x"]
    read = {f"Player:{name}": game.value(f"Player:{name}") for name in [*names, "weight"]}
    assert values_in_godot(game, [*names, "weight"]) == pytest.approx(read)

    wanted = {f"Player:{name}": 12 + at for at, name in enumerate(names)}
    game.apply(wanted | {"setting:physics/2d/default_gravity": 50})
    assert values_in_godot(game, [*names, "weight"]) == pytest.approx(wanted | {"Player:weight": 100})
