"""`discover` and `tape` on small Godot games."""

import pytest

from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot.saves import home_variable
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, harness_of
from runbox_desktop.services.setup.taping import tape_scenario
from tests.games.godot.small_game import SmallRun, own_files, record, scene, write
from tests.setup.played_game import MENU, PERSON, PLAYER, write_played

SPAWNER = """extends Node2D
const WIND := 12.0
const UNREAD := 9.0
func _ready():
	add_child(preload("res://player.tscn").instantiate())
"""
MANY_KINDS = """extends Node2D
const SPEED = 60.0
@export var stats: Resource
@export var left_over := 100.0
var plain := 24.0
func _physics_process(delta):
	const FALL := 6.0
	var wanted := Input.get_axis("ui_left", "ui_right") * SPEED
	position.x += (wanted + sign(wanted) * (stats.push + $Legs.stride + plain + get_parent().WIND)) * delta
	position.y += FALL * delta
	$Legs.state = "run" if wanted else "idle"
"""
PLAYER_SCENE = scene(("Player", "Node2D", "player.gd", 'stats = ExtResource("s")'), ("Legs", "Node", "legs.gd"))
STATS = '[gd_resource type="Resource" format=3]\n[ext_resource type="Script" path="res://stats.gd" id="1"]\n'


def test_a_player_that_is_spawned_behind_a_menu_is_found_with_numbers_of_every_kind(godot_program, runbox, project):
    files = {
        "menu.tscn": scene(("Menu", "Node", "menu.gd")),
        "menu.gd": MENU,
        "main.tscn": scene(("Main", "Node2D", "main.gd")),
        "main.gd": SPAWNER,
        "player.tscn": PLAYER_SCENE.replace(
            "\n", '\n[ext_resource type="Resource" path="res://stats.tres" id="s"]\n', 1
        ),
        "player.gd": MANY_KINDS,
        "legs.gd": 'extends Node\n@export var stride := 36.0\nvar state := "idle"\n',
        "stats.gd": "extends Resource\n@export var push := 1.0\n",
        "stats.tres": STATS + '[resource]\nscript = ExtResource("1")\npush = 48.0\n',
    }
    tape = "ticks = 60\n[hold]\nui_accept = [[3, 5]]\nui_right = [[20, 50]]\n"
    write(project, files, tuning={}, tracks={"hero": ".:global_position"}, tape=tape, main="menu.tscn")
    before = own_files(project)
    found = runbox("discover", "small", "go")
    assert own_files(project) == before
    assert found["player"] == "res://player.tscn"
    assert found["tracks"] == {"hero": "res://player.tscn:global_position", "state": "res://player.tscn:Legs:state"}
    assert found["numbers"][0] == {"name": "speed", "property": "res://player.gd:SPEED", "value": 60, "effect": 7.5}
    effects = {each["name"]: each["effect"] for each in found["numbers"]}
    assert list(effects) == ["speed", "push", "stride", "plain", "wind", "fall", "left_over"]
    assert effects["left_over"] == 0


def test_write_follows_the_body_below_a_still_root_and_adds_the_live_number(godot_program, runbox, project):
    nodes = (("Player", "Node2D", "player.gd"), ("Player/Ball", "RigidBody2D", "gravity_scale = 0.0"))
    files = {
        "main.tscn": scene(("Main", "Node2D"), *nodes, ("Player/Run", "Node", "run.gd")),
        "player.gd": "extends Node2D\n@export var speed := 100.0\n",
        "run.gd": 'extends Node\nconst PACE := 60.0\nfunc _physics_process(_delta):\n\t$"../Ball".linear_velocity.x = '
        'Input.get_action_strength("ui_right") * PACE\n',
    }
    write(project, files)
    effects = {each["name"]: each["effect"] for each in runbox("discover", "small", "go", "--write")["numbers"]}
    assert (effects["speed"], max(effects, key=effects.get)) == (0, "pace")
    assert ProjectFile(project).game("small").tracks["hero"] == "Player/Ball:global_position"
    assert record(runbox, "--set", "pace=120").last("hero.x") == pytest.approx(60, abs=1)


def test_a_tape_that_moves_nothing_says_so(godot_program, runbox, project):
    write(project, tape="ticks = 20\n[hold]\nui_up = [[5, 9]]\n")
    assert "Nothing in the game moves" in runbox.refusal("discover", "small", "go")


def test_taping_sets_a_game_up_from_copied_saves(godot_program, display, runbox, project, tmp_path, monkeypatch):
    monkeypatch.setenv(home_variable(), str(tmp_path / "person"))
    below = {"APPDATA": "Godot", "HOME": "Library/Application Support/Godot"}.get(home_variable(), "godot")
    real = tmp_path / "person" / below / "app_userdata/Small/x.txt"
    real.parent.mkdir(parents=True)
    real.write_text("40")
    loading = 'func _ready():\n\tposition.x = float(FileAccess.get_file_as_string("user://x.txt"))\n'
    touching = '\tif ticks == 9:\n\t\tInput.call("parse_input_event", InputEventMIDI.new())\n'
    files = {"player.gd": PLAYER + loading, "person.gd": PERSON + touching}
    write_played(project, files, tuning={}, tracks={"hero": "Guessed:global_position"})
    report = runbox("tape", "small", "go", "--saves")
    tape = Tape.read(project / "tapes/small/go.toml")
    assert (report["first_divergence"], tape.holds["ui_right"], tape.first_tick) == (None, [(50, 70, 1)], 20)
    assert not any(name.startswith("key:") for name in tape.holds)
    assert {each.name for each in (project / "tapes/small/go.saves").iterdir()} == {"x.txt", ".gdignore"}
    assert list(ProjectFile(project).game("small").tuning) == ["speed"]
    run = SmallRun(project / ".harness-out" / report["runs"][0]["key"])
    assert run.at("hero.x", 0) == 40
    assert "input-not-taped" in run.warnings


class Stopped(Exception):
    pass


def test_a_play_outlasts_a_cancelled_check_and_an_untracked_difference_is_told(godot_program, display, runbox, project):
    aiming = 'func _process(_delta):\n\t$Gun.rotation = float(OS.get_environment("RUNBOX_TAPING") != "")\n'
    main = scene(("Main", "Node2D"), ("Player", "Node2D", "player.gd"), ("Player/Gun", "Node2D"))
    write_played(project, {"player.gd": PLAYER + aiming, "main.tscn": main})
    (project / "tapes/small/go.saves").mkdir()

    def stop_after_the_play(step, _share):
        if step.startswith("Checking"):
            raise Stopped

    opened = Project.at(project)
    harness = harness_of(opened, ProjectFile(project), "small")
    with pytest.raises(Stopped):
        tape_scenario(opened, harness, harness.start().take("go", {}), GameSetting(), Progress(), stop_after_the_play)
    assert Tape.read(project / "tapes/small/go.toml").holds["key:Right"] == [(50, 70, 1)]
    assert not (project / "tapes/small/go.saves").exists()
    assert runbox("tape", "small", "go", "--force", code=1)["first_divergence"]["tracks"] == ["Player/Gun"]
