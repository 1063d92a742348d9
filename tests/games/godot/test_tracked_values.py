"""What becomes of the values and signals of a Godot game."""

import json

import pytest

from tests.games.godot.small_game import record, write

pytestmark = pytest.mark.usefixtures("headless")

ODD = r"""extends Node2D
var state = preload("res://falling.gd").new()
var near := [self]
var long := "x".repeat(140000)
var typed := "a\u0001b\vc"
var pool := [preload("res://bullet.gd").new(), preload("res://bullet.gd").new()]
var ticks := 0
func _physics_process(_delta):
	ticks += 1
	position.x += 1
	var bullet = pool[ticks % 2]
	add_child(bullet)
	bullet.hit.emit()
	remove_child(bullet)
"""
ANIMATED = """extends Node2D
var animation := ""
var ticks := 0
func _physics_process(_delta):
	ticks += 1
	animation = "jump" if ticks in range(3, {end}) else ""
"""


def test_each_value_and_signal_is_recorded_as_it_was(runbox, project):
    files = {"player.gd": ODD, "falling.gd": "extends RefCounted\n", "bullet.gd": "extends Node\nsignal hit\n"}
    tracks = {name: f"Player:{name}" for name in ("state", "near", "long", "typed")}
    tape = "ticks = 6\n[hold]\nui_right = [[1, 2]]\n"
    write(project, files, tuning={}, tracks={"camera": "Player:position", **tracks}, tape=tape)
    with (project / "runbox.toml").open("a") as file:
        file.write('[games.small.events]\nhit = "res://bullet.gd:hit"\n')
    run = record(runbox)
    assert [event.tick for event in run.run.events] == list(range(6))
    assert (run.last("camera.x"), run.run.view.camera, run.last("view_camera.x")) == (6, "view_camera", 0)
    assert (run.last("state"), run.last("near"), run.last("typed")) == ("falling.gd", "[Player:<Node2D>]", "abc")
    assert run.last("long").startswith("x" * 200 + "… ")
    assert run.warnings == {}


def test_a_state_that_has_ended_is_nothing_and_the_same_as_the_earlier_add_on_had_it(runbox, project):
    write(project, {"player.gd": ANIMATED.format(end=6)}, tuning={}, tracks={"animation": "Player:animation"})
    run = record(runbox)
    assert [run.at("animation", tick) for tick in (1, 2, 4, 5, 59)] == [None, "jump", "jump", "(nothing)", "(nothing)"]

    runbox("approve", run.run.key)
    approved = project / "approved-runs" / "small" / "go"
    for name, key in (("result.json", "runbox_notes"), ("approved.json", "digests")):
        fields = json.loads((approved / name).read_text("utf-8"))
        del fields[key]
        (approved / name).write_text(json.dumps(fields), "utf-8")
    tracks = approved / "tracks.csv"
    tracks.write_text(tracks.read_text("utf-8").replace("(nothing)", ""), "utf-8")
    assert "same" in runbox.text("gate")
    (project / "player.gd").write_text(ANIMATED.format(end=9))
    assert "track animation" in runbox.text("gate", code=1)


@pytest.mark.parametrize("rate", [120, 180])
def test_a_game_with_several_ticks_to_a_frame_is_recorded_from_its_first(runbox, project, rate):
    write(project, settings=f"[physics]\ncommon/physics_ticks_per_second={rate}\n")
    run = record(runbox)
    assert (run.run.frames, run.last("hero.x"), run.warnings) == (60, pytest.approx(60 * 30 / rate), {})
