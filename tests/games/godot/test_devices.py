"""Keys, the mouse and sticks: what a person does is what a replay gives, and a replay does not hear the person."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from runbox_desktop.core.tracks.tracks import first_differences
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import PLAYED_NAMES
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.recording import playing
from runbox_desktop.services.recording.playing import play_take
from tests.games.godot.small_game import SmallRun, record, scene, write

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="xdotool plays the person.")

HEARER = """extends Node2D
var shots := 0
var wheel := 0
var look := 0.0
var stick := 0.0
var tilt := 0.0
var typed := ""
var ticks := 0
func _input(event):
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		look += event.relative.x
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		wheel += 1
	if event is InputEventKey and event.pressed and event.unicode:
		typed += char(event.unicode)
func _physics_process(delta):
	ticks += 1
	position.x += Input.get_action_strength("ui_dash") + 100 * int(Input.is_key_pressed(KEY_D))
	stick = Input.get_joy_axis(0, JOY_AXIS_LEFT_X)
	tilt = Input.get_action_strength("ui_right")
	look_at(get_global_mouse_position())
	shots += int(Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT))
	if Input.is_key_pressed(KEY_C):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	if Input.is_key_pressed(KEY_Q):
		get_tree().quit()
"""
BUTTON = "extends Button\nvar clicks := 0\nfunc _pressed():\n\tclicks += 1\n"
DASH = '[input]\nui_dash={"deadzone": 0.5, "events": [Object(InputEventKey,"device":-1,"physical_keycode":69)]}\n'
STRETCHED = '[display]\nwindow/size/window_width_override=480\nwindow/size/window_height_override=360\nwindow/stretch/mode="canvas_items"\n'  # noqa: E501


def write_hearer(project, tape="ticks = 60\n"):
    main = scene(
        ("Main", "Node2D"),
        ("Player", "Node2D", "player.gd"),
        ("Start", "Button", "button.gd", "offset_right = 60.0", "offset_bottom = 40.0", "focus_mode = 0"),
    )
    tracks = {name: f"Player:{name}" for name in ("shots", "wheel", "look", "stick", "tilt", "typed", "rotation")}
    tracks |= {"hero": "Player:global_position", "clicks": "Start:clicks"}
    files = {"main.tscn": main, "player.gd": HEARER, "button.gd": BUTTON}
    write(project, files, tuning={}, tracks=tracks, tape=tape, settings=DASH + STRETCHED)


def play(project, take, steps=()):
    """Whenever the game reports its progress, xdotool does the next step."""
    waiting = list(steps)

    def act(_done, _total):
        if waiting:
            # At the first report, the window may not have the game's title yet.
            find = ["search", "--onlyvisible", "--name", "Small|Godot", "windowfocus"]
            subprocess.run(["xdotool", *find, *waiting.pop(0).split()], check=True, timeout=30)

    harness = harness_for("small", ProjectFile(project).game("small"), project, lambda _: None)
    folder = project / ".runbox" / take.label / "go" / "run"
    play_take(harness, take, folder, Watch(ticks=act))
    return folder


@only_on_linux
def test_all_that_a_person_does_is_taped_and_replays_the_same(godot_program, display, xdotool_program, project):
    write_hearer(project)
    steps = [
        "mousemove --window %1 31 22 click 1",
        "mousemove --window %1 301 200 mousedown 3 keydown e",
        "mouseup 3 keyup e keydown d click --repeat 2 --delay 1 4",
        "keyup d keydown c",
        "keyup c",
        "mousemove_relative 40 0",
        "keydown q",
    ]
    folder = play(project, Take("go", {}, "played", 1, taping=True), steps)
    played = SmallRun(folder)
    assert [played.last(name) for name in ("clicks", "shots", "wheel")] == [1, 20, 2]
    assert (played.last("hero.x"), played.last("look") > 0) == (2020, True)

    friendly, raw = (Tape.of(json.loads((folder / name).read_text()), folder) for name in PLAYED_NAMES)
    mouse = {"mouse:left", "mouse:right", "mouse:wheel_up"}
    assert set(friendly.holds) == {"ui_dash", "key:D", "key:C", "key:Q", *mouse}
    assert set(raw.holds) == {"key:E", "key:D", "key:C", "key:Q", *mouse}
    for label, tape, pictures, ignored in (("friendly", friendly, False, ["typed"]), ("raw", raw, True, [])):
        (project / "again.toml").write_text(tape.as_toml)
        take = Take("go", {}, label, 1, pictures=pictures, tape=Tape.read(project / "again.toml"))
        replayed = SmallRun(play(project, take))
        assert (first_differences(played.tracks, replayed.tracks, 0, ignored), replayed.run.frames) == (
            {},
            played.run.frames,
        )


@only_on_linux
def test_a_filmed_replay_does_not_hear_the_person(godot_program, display, xdotool_program, project):
    write_hearer(project, "ticks = 100\n[hold]\nui_dash = [[70, 80]]\n[pointer]\nat = [[5, 100, 100]]\n")
    alone = SmallRun(play(project, Take("go", {}, "alone", 1, pictures=False)))
    steps = ["keydown d keydown e keydown Right", "mousemove --window %1 3 3 mousedown 3 click 1", "keyup e keydown q"]
    disturbed = SmallRun(play(project, Take("go", {}, "disturbed", 1), steps))
    assert Path(alone.run.tracks.path).read_bytes() == Path(disturbed.run.tracks.path).read_bytes()
    assert alone.last("hero.x") == 10


PAUSING = """func _notification(what):
	match what:
		NOTIFICATION_APPLICATION_FOCUS_OUT, Node.NOTIFICATION_WM_WINDOW_FOCUS_OUT:
			get_tree().paused = true
"""


@only_on_linux
def test_the_keyboard_can_be_taken_back_at_the_first_report_of_a_filmed_replay(
    godot_program, display, xdotool_program, project, monkeypatch
):
    write(
        project,
        {"player.gd": HEARER + PAUSING},
        tuning={},
        tape="ticks = 60\n[hold]\nui_dash = [[0, 60]]\n",
        settings=DASH,
    )
    root = subprocess.check_output(["xdotool", "search", "--maxdepth", "0", "--name", ""], text=True, timeout=30)
    monkeypatch.setattr(playing, "_MOST_TRIES", 1)
    run = SmallRun(play(project, Take("go", {}, "filmed", 1), [f"windowfocus {root.strip()}"]))
    assert run.last("hero.x") == 60


def test_a_game_that_is_closed_before_its_first_tick_is_not_told_to_check_a_tape(godot_program, display, project):
    closing = (
        "extends Node2D\nfunc _ready():\n\tget_tree().root.propagate_notification(NOTIFICATION_WM_CLOSE_REQUEST)\n"
    )
    write(project, {"player.gd": closing}, tuning={})
    with pytest.raises(GameFault, match="closed before it had started"):
        play(project, Take("go", {}, "played", 1, taping=True))


def taped_and_replayed(project, each_tick):
    """The hearer also runs these lines on each tick, and quits at tick 25."""
    write_hearer(project)
    with (project / "player.gd").open("a") as script:
        script.write(each_tick + "\tif ticks == 25:\n\t\tget_tree().quit()\n")
    folder = play(project, Take("go", {}, "played", 1, taping=True))
    tape = Tape.of(json.loads((folder / PLAYED_NAMES[0]).read_text()), folder)
    replayed = play(project, Take("go", {}, "again", 1, pictures=False, tape=tape))
    return tape, SmallRun(folder), SmallRun(replayed)


@only_on_linux
def test_a_stick_replays_with_its_dead_zone_as_it_was_played(godot_program, display, project):
    tape, played, replayed = taped_and_replayed(
        project,
        "\tif OS.get_environment('RUNBOX_TAPING') and ticks in [5, 10, 15, 20]:\n"
        "\t\tvar event := InputEventJoypadMotion.new()\n"
        "\t\tevent.axis_value = {5: 0.6, 10: 0.81, 15: -0.7, 20: 0.0}[ticks]\n"
        '\t\tInput.call("parse_input_event", event)\n',
    )
    assert tape.holds == {"pad:left_x+": [(5, 10, 0.6), (10, 15, 0.81)], "pad:left_x-": [(15, 20, 0.7)]}
    assert first_differences(played.tracks, replayed.tracks) == {}
    assert (replayed.at("stick", 7), replayed.at("tilt", 7), replayed.at("stick", 15)) == approx((0.6, 0.2, -0.7))


@only_on_linux
def test_a_click_that_the_game_sends_to_itself_is_heard_once_in_a_replay(godot_program, display, project):
    tape, played, replayed = taped_and_replayed(
        project,
        "\tif ticks in [5, 10]:\n"
        "\t\tvar event := InputEventMouseButton.new()\n"
        "\t\tevent.button_index = MOUSE_BUTTON_WHEEL_UP\n"
        "\t\tevent.pressed = ticks == 5\n"
        "\t\tInput.parse_input_event(event)\n",
    )
    assert (tape.holds, played.last("wheel"), replayed.last("wheel")) == ({}, 1, 1)


def test_a_replay_has_the_window_that_the_tape_had(headless, runbox, project):
    script = "extends Node2D\nfunc _ready():\n\tposition = get_viewport_rect().size\n"
    write(project, {"player.gd": script}, tuning={}, tape="ticks = 2\nwindow = [300, 200]\n")
    run = record(runbox)
    assert (run.last("hero.x"), run.last("hero.y")) == (300, 200)


def test_an_unknown_key_is_named(headless, runbox, project):
    write(project, tape='ticks = 9\n[hold]\n"key:Shfit" = [[1, 2]]\n')
    assert "“key:Shfit”, which is no key" in runbox("record", "small", code=1)["failures"][0]["message"]
