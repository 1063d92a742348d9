"""Real processes in hand. Each game says what it has, in its title or in a file, and the test waits on that."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from runbox_desktop.demo import platformer
from runbox_desktop.demo.playing import PlayedPlatformer
from runbox_desktop.games.godot.saves import home_variable
from runbox_desktop.games.linked.link import Link
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.record import ByHand, _request
from runbox_desktop.services.by_hand import choosing, pairs
from tests import kit
from tests.by_hand.fakes import until
from tests.games.godot import small_game

_GODOT_PLAYER = """extends Node2D
const JUMP = 5
@export var speed := 60.0
var heard := 0
var pad_stage := 0
func _ready():
	FileAccess.open("user://save", FileAccess.WRITE).store_string("played")
func _input(event):
	if event is InputEventKey and event.keycode >= KEY_F5 and event.keycode <= KEY_F8:
		heard += 1
	if event is InputEventKey and event.keycode == KEY_P and event.pressed:
		pad_stage = 1
func _physics_process(delta):
	position.x += Input.get_action_strength("ui_right") * speed * delta
	position.y = JUMP
	if Input.is_action_just_pressed("ui_select"):
		heard += 1
	if pad_stage in [1, 2]:
		var button := InputEventJoypadButton.new()
		button.button_index = JOY_BUTTON_BACK if pad_stage == 1 else JOY_BUTTON_Y
		button.pressed = true
		Input.call("parse_input_event", button)
		pad_stage += 1
	var where := "start" if position.x == 0 else "from" if roundi(position.x * 6) == roundi(speed) else "away"
	get_window().title = "speed %d jump %d heard %d at %s" % [speed, JUMP, heard, where]
"""
_PYTHON_GAME = """import json, os, sys, time
from pathlib import Path
from runbox_desktop.record import ByHand, Recorder, tuning

values = tuning(speed=10, start=0)
of_another_module = tuning(speed=10)
x = values["start"]
if "--play" in sys.argv:
    hand = ByHand(values)
    while True:
        with open("said", "a") as said:
            label = hand.update()
            speeds = {values["speed"], of_another_module["speed"], tuning(speed=10)["speed"]}
            print(json.dumps([*speeds, x, label]), file=said)
        for key in Path().glob("*.key"):
            key.unlink()
            assert hand.press(key.stem)
        time.sleep(0.01)
with Recorder(tick_rate=60) as run:
    for _ in range(4):
        run.track(x=x)
        run.advance()
        x += values["speed"]
"""


@pytest.fixture
def keyboard(xdotool_program, display):
    def at_title(title, *commands):
        """Waits until a window has this title, and then gives it the keyboard."""
        find = ["search", "--sync", "--onlyvisible", "--name", f"^{re.escape(title)}", "windowfocus", "--sync"]
        # A search fails if any window closes meanwhile, as the game's does when it is started again.
        until(lambda: subprocess.run([xdotool_program, *find], timeout=60).returncode == 0)
        for command, key in map(str.split, commands):
            subprocess.run([xdotool_program, command, key], check=True, timeout=60)

    return at_title


def record_unseen(runbox, monkeypatch, *arguments):
    with monkeypatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        runbox("record", *arguments)


@pytest.fixture
def godot_game(godot_program, keyboard, project, tmp_path, monkeypatch):
    monkeypatch.setenv(home_variable(), str(tmp_path / "person"))

    def write(tape):
        tuning = {"speed": "Player:speed", "jump": "Player:JUMP"}
        small_game.write(project, {"player.gd": _GODOT_PLAYER}, tuning=tuning, tape=tape)

    return write


def test_godot_swaps_in_place_restarts_for_a_constant_and_never_hears_our_keys(
    godot_game, keyboard, sit, runbox, project, tmp_path, monkeypatch
):
    # On a fast computer the first side is in hand for less than a second.
    monkeypatch.setattr(pairs, "LEAST_SECONDS", 0.0001)
    godot_game(small_game.WALK)
    record_unseen(runbox, monkeypatch, "small")
    record_unseen(runbox, monkeypatch, "small", "--set", "speed=120", "--label", "fast")
    files = small_game.own_files(project)
    sitting = sit("small")
    sitting.hand.compare(sitting.pair("stock", "fast"))
    sitting.until(lambda: len(sitting.hand.live) == 2)
    assert (sitting.hand.swaps_live, sitting.hand.live) == (True, {"speed": True, "jump": False})
    keyboard("speed 60 jump 5 heard 0 at start", "keydown Right")
    keyboard("speed 60 jump 5 heard 0 at away", "keyup Right", "key F6")
    keyboard("speed 120 jump 5 heard 0 at away")
    sitting.until(lambda: sitting.hand.status.may_choose)
    keyboard("speed 120", "key F7", "key p")
    keyboard("speed 60 jump 5 heard 0 at away")
    assert sitting.choices == ["fast"]
    sitting.tune(speed=90, jump=8)
    keyboard("speed 90 jump 8 heard 0 at start")
    sitting.close()
    assert small_game.own_files(project) == files
    assert not list((tmp_path / "person").rglob("save"))


def test_godot_is_led_to_the_tapes_from_and_then_hears_the_person(godot_game, keyboard, sit):
    godot_game("version = 2\nticks = 60\nfrom = 20\n[hold]\nui_right = [[10, 40]]\n")
    sitting = sit("small")
    sitting.tune(speed=120)
    sitting.until(lambda: sitting.hand.status.in_hand)
    keyboard("speed 120 jump 5 heard 0 at from", "keydown Right")
    keyboard("speed 120 jump 5 heard 0 at away", "keyup Right", "key F5")
    keyboard("speed 120 jump 5 heard 0 at from")


_ON_A_SLOW_DISPLAY = """extends Node2D
var has_drawn := false
var ticks_since_picture := 0
func _ready():
	RenderingServer.frame_post_draw.connect(_on_drawn)
func _physics_process(_delta):
	ticks_since_picture += 1
func _on_drawn():
	if has_drawn and ticks_since_picture >= 3:
		get_window().title = "keeps up"
	has_drawn = true
	ticks_since_picture = 0
	OS.delay_msec(50)
"""


def test_godot_keeps_real_time_after_the_tapes_from_on_a_display_with_a_third_of_its_rate(
    godot_program, keyboard, sit, project
):
    small_game.write(project, {"player.gd": _ON_A_SLOW_DISPLAY}, tuning={}, tape="ticks = 60\nfrom = 20\n")
    sit("small").tune()
    keyboard("keeps up")


def test_love_takes_values_live_from_the_tapes_from(
    love_program, keyboard, sit, runbox, project, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "data").mkdir()
    shutil.copytree(Path(__file__).parents[2] / "examples/love", project, dirs_exist_ok=True)
    runbox("init")
    (project / "tapes/hop/jump.toml").write_text(
        "version = 2\nticks = 8\nfrom = 4\n[hold]\nright = [[0, 8]]\nspace = [[5, 6]]\n"
    )
    with (project / "main.lua").open("a") as script:
        script.write("""
        local draw, pressed = love.draw, love.keypressed
        function love.load() love.filesystem.write("save", "played") end
        function love.keypressed(key) assert(key ~= "f5") if key == "q" then love.event.quit() end pressed(key) end
        function love.draw()
          draw()
          if os.getenv("RUNBOX_BY_HAND") then
            assert(runbox.tuning({ gravity = 1 }).gravity == tuning.gravity)
            love.window.setTitle(("gravity %d at %s"):format(tuning.gravity, x == 50 and "from" or "away"))
          end
        end""")
    sitting = sit("hop")
    sitting.tune()
    sitting.until(lambda: sitting.hand.live.get("gravity"))
    keyboard("gravity 1200 at from", "keydown Right")
    keyboard("gravity 1200 at away", "keyup Right")
    sitting.tune(gravity=900)
    keyboard("gravity 900 at away", "key F5")
    keyboard("gravity 900 at from", "key q")
    until(lambda: sitting.ended)
    assert sitting.ended == ("The game was closed.", False)
    assert not list((tmp_path / "data").rglob("save"))


def write_command_game(project, source):
    (project / "game.py").write_text(source)
    command = [sys.executable, "game.py"]
    (project / "runbox.toml").write_text(
        f"version = 1\n[games.g]\nrecord = {json.dumps(command)}\nplay = {json.dumps([*command, '--play'])}\n"
        "[games.g.tuning]\nspeed = 10\nstart = 0\n"
    )


def has_said(project, text):
    return (project / "said").exists() and text in (project / "said").read_text()


@pytest.mark.slow
def test_a_python_game_takes_live_what_it_reads_on_every_tick(sit, project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    write_command_game(project, _PYTHON_GAME)
    sitting = sit("g")
    sitting.tune()
    sitting.until(lambda: len(sitting.hand.live) == 2)
    assert sitting.hand.live == {"speed": True, "start": False}
    sitting.tune(speed=15)
    sitting.until(lambda: has_said(project, '[15, 0, "Your tuning in hand'))
    (project / "F6.key").touch()
    sitting.until(lambda: has_said(project, "no pair to swap"))
    sitting.tune(speed=15, start=3)
    sitting.until(lambda: has_said(project, "[15, 3, "))


_GAME_THAT_NEVER_FALLS_SILENT = """import time
from runbox_desktop.record import ByHand
hand = ByHand({})
for _ in range(30_000):
    hand.update()
    hand.press("f8")
    time.sleep(0.003)
"""


@pytest.mark.slow
def test_a_game_that_never_falls_silent_can_be_stopped(sit, project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    write_command_game(project, _GAME_THAT_NEVER_FALLS_SILENT)
    sitting = sit("g")
    sitting.tune()
    sitting.until(lambda: "no pair" in sitting.hand.status.note)
    sitting.close()
    assert sitting.ended == ("", False)


_GAME_WITHOUT_HELPER = """import os, sys, time
if "--play" not in sys.argv:
    open(os.environ["RUNBOX_RUN_DIR"] + "/result.json", "w").write('{"frames": 1, "passed": true, "events": []}')
    sys.exit()
print(os.getpid(), file=open("pids", "a"), flush=True)
print(os.environ["RUNBOX_TUNING"], file=open("said", "a"), flush=True)
time.sleep(100)
"""


def test_a_game_without_a_helper_is_restarted_for_each_change_and_ends_with_the_session(sit, project):
    write_command_game(project, _GAME_WITHOUT_HELPER)
    sitting = sit("g")
    for speed in (11, 12):
        sitting.tune(speed=speed)
        sitting.until(lambda speed=speed: has_said(project, f'"speed": {speed}'))
    sitting.close()
    assert len((project / "pids").read_text().split()) == 2
    assert kit.all_end(project / "pids")


@pytest.mark.slow
def test_play_pair_says_that_a_game_without_a_helper_needs_the_window(runbox, project, monkeypatch):
    monkeypatch.setattr(choosing, "LINK_SECONDS", 0)
    write_command_game(project, _GAME_WITHOUT_HELPER)
    runbox("sweep", "g", "--over", "speed=1,2")
    assert "ask A B --by-hand" in runbox.refusal("play", "g", "--pair", "speed 1", "speed 2")


def test_the_helper_does_nothing_in_a_game_that_is_not_linked():
    hand = ByHand({})
    assert (hand.update(), hand.press("F6"), list(hand.lead_in())) == ("", False, [])


@pytest.mark.parametrize(("jump", "first_tick"), [(Hold(54, 112), 70), (Hold(0, 30), 20), (Hold(54, 112), 1)])
def test_the_sample_is_led_to_the_tapes_from(jump, first_tick, tmp_path, monkeypatch):
    (tmp_path / "tape").write_text(Tape(180, {"right": [Hold(4, 166)], "jump": [jump]}, first_tick).as_json)
    monkeypatch.setattr(_request, "_GIVEN_OUT", [])
    with closing(Link()) as link:
        for name, value in {**link.variables, "RUNBOX_BY_HAND": "1", "RUNBOX_TAPE": str(tmp_path / "tape")}.items():
            monkeypatch.setenv(name, value)
        game = PlayedPlatformer()
    tape = platformer.SampleTape((range(4, 166),), (range(jump.first, jump.release),))
    assert game.hero == platformer.play(platformer.PlatformerTuning(), tape=tape).states[first_tick - 1]
    with pytest.raises(SystemExit):
        until(game.hand.update)


def test_the_sample_in_hand_moves_as_its_recording_does_and_has_walls_both_ways():
    game, tape = PlayedPlatformer(), platformer.TAPES["pit-jump"]
    for tick, recorded in enumerate(platformer.play(platformer.PlatformerTuning()).states[1:], 1):
        game.step(tape.controls(tick).direction, tape.controls(tick).holds_jump)
        assert game.hero == recorded
    for _ in range(130):
        game.step(-1, holds_jump=False)
        assert game.hero.x > platformer.LEDGES[0].right or game.hero.x <= platformer.START_X
    assert game.picture().shape == (360, 640, 3)
