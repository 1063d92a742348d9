"""Apply changes what a run tuned, in the place where that run had it, and nothing else."""

import pytest

from runbox_desktop.games.godot.game import GodotGame
from tests.games.godot.small_game import WALK, WALKER, own_files, record, scene, write
from tests.games.web.small_page import harness_in

MAIN, PLAYER = ("Main", "Node2D"), ("Player", "Node2D", "player.gd")


def with_lines(*lines):
    return WALKER.replace("func", "\n".join([*lines, "func"]), 1)


@pytest.mark.usefixtures("headless")
def test_a_formula_and_nodes_that_differ_are_left_alone_unless_they_were_tuned(runbox, project):
    enemies = ("Boss", "Node2D", "enemy.gd", "pace = 90.0"), ("Slime", "Node2D", "enemy.gd", "pace = 20.0")
    files = {
        "main.tscn": scene(MAIN, PLAYER, *enemies),
        "enemy.gd": "extends Node2D\n@export var pace := 50.0\n",
        "player.gd": with_lines("@onready var jump: float = 2.0 * speed"),
    }
    write(project, files, tuning={"speed": "Player:speed", "pace": "res://enemy.gd:pace", "jump": "Player:jump"})
    before = own_files(project)
    assert record(runbox, "--set", "speed=80", "--label", "win").run.tuning == {"speed": 80}
    assert record(runbox, "--from", "win", "--label", "again").run.tuning == {"speed": 80}
    runbox("tuning", "win", "--apply")
    assert own_files(project) == before | {project / "player.gd": files["player.gd"].replace("60.0", "80.0").encode()}


@pytest.mark.usefixtures("headless")
def test_a_run_of_another_scene_is_applied_to_that_scene(runbox, project):
    files = {
        "main.tscn": scene(MAIN, (*PLAYER, "speed = 100.0")),
        "cave.tscn": scene(MAIN, (*PLAYER, "speed = 40.0")),
        "tapes/small/cave.toml": WALK + '[start]\nscene = "res://cave.tscn"\n',
    }
    write(project, files)
    record(runbox, "cave", "--set", "speed=50", "--label", "win")
    record(runbox, "go")
    runbox("tuning", "win", "--apply")
    assert (project / "main.tscn").read_text() == files["main.tscn"]
    assert (project / "cave.tscn").read_text() == files["cave.tscn"].replace("40.0", "50.0")


@pytest.mark.usefixtures("headless")
def test_a_player_that_only_another_scene_spawns_has_its_value_read(runbox, project):
    level = """extends Node2D
func _ready():
	var hero = load("res://hero.tscn").instantiate()
	hero.name = "Player"
	add_child(hero)
"""
    files = {
        "main.tscn": scene(MAIN),
        "level.tscn": scene((*MAIN, "level.gd")),
        "level.gd": level,
        "hero.tscn": scene(("Hero", "Node2D", "player.gd")),
    }
    write(project, files, tape=WALK + '[start]\nscene = "res://level.tscn"\n')
    record(runbox)
    assert harness_in(project).present() == {"speed": 60}


def test_a_value_that_is_right_does_not_follow_one_that_changes(project):
    files = {"player.gd": with_lines("const WALK = 120.0", "const RUN = 2.5 * WALK")}
    write(project, files, tuning={"walk": "res://player.gd:WALK", "run": "res://player.gd:RUN"})
    harness_in(project).edits_to({"walk": 100.0, "run": 300.0}).make()
    assert (project / "player.gd").read_text() == with_lines("const WALK = 100.0", "const RUN = 3.0 * WALK")


@pytest.mark.usefixtures("headless")
def test_a_value_that_is_saved_during_a_recording_is_not_stated_for_a_play_without_it(runbox, project, monkeypatch):
    write(project)
    finish = GodotGame.finish

    def save_and_finish(game):
        (project / "player.gd").write_text(WALKER.replace("60.0", "120.0"))
        return finish(game)

    monkeypatch.setattr(GodotGame, "finish", save_and_finish)
    run = record(runbox)
    assert (run.run.tuning["speed"], run.last("hero.x")) == (120, pytest.approx(60))
