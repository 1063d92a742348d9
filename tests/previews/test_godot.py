"""Previews of real Godot games: they equal the recording, and the processes that wait for them are kept in hand."""

import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot import process
from runbox_desktop.games.godot.waiting import MOST_WAITING
from runbox_desktop.services.previews import patience
from runbox_desktop.services.previews import previewer as previewing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from tests import kit
from tests.games.godot import small_game
from tests.games.godot.small_game import WALKER, scene

pytestmark = pytest.mark.engine

BALL = """extends RigidBody2D
@export var speed := 60.0
func _ready():
	var own := CollisionShape2D.new()
	own.shape = RectangleShape2D.new()
	add_child(own)
	var ground := StaticBody2D.new()
	var edge := CollisionShape2D.new()
	edge.shape = WorldBoundaryShape2D.new()
	ground.add_child(edge)
	ground.position.y = 40
	ground.rotation = 0.2
	get_parent().add_child.call_deferred(ground)
	angular_velocity = speed / 20 + randf()
func _physics_process(_delta):
	apply_central_force(Vector2(Input.get_action_strength("ui_right") * speed, 0))
"""
SCORER = """extends Node2D
@export var speed := 60.0
const STATS = preload("res://stats.tres")
func _physics_process(delta):
	var stats = STATS
	stats.score += speed * delta
	position.x = stats.score + float(FileAccess.file_exists("user://played"))
func _exit_tree():
	FileAccess.open("user://played", FileAccess.WRITE)
"""
GAMES = {
    "a rigid body": {"player.gd": BALL, "main.tscn": scene(("Main", "Node2D"), ("Player", "RigidBody2D", "player.gd"))},
    "state in a resource": {
        "player.gd": SCORER,
        "stats.gd": "extends Resource\n@export var score := 0.0\n",
        "stats.tres": '[gd_resource type="Resource" format=3]\n'
        '[ext_resource type="Script" path="res://stats.gd" id="1"]\n'
        '[resource]\nscript = ExtResource("1")\n',
    },
    "a tape that starts late": {"tapes/small/go.toml": "ticks = 60\nfrom = 20\n[hold]\nui_right = [[10, 40]]\n"},
    "its values read from the environment": {
        "player.gd": WALKER + '\tposition.y = JSON.parse_string(OS.get_environment("RUNBOX_TUNING")).speed\n'
    },
}


@pytest.fixture
def started(monkeypatch):
    """The process of every Godot that is started to play."""
    processes = []

    class Counted(process.Child):
        def __init__(self, launch):
            super().__init__(launch)
            processes.append(self.process)

    monkeypatch.setattr(process, "Child", Counted)
    return processes


@pytest.fixture
def headless(godot_program, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


def previewer_of(folder):
    project, file = Project.at(folder), ProjectFile(folder)
    return closing(previewing.Previewer(project, harness_of(project, file, "small"), file, GameSetting()))


def play(previewer, speed):
    return previewer.play(previewer.harness.start().take("go", {"speed": speed}))


def end_of(preview):
    return preview.data.tracks.by_name["hero.x"].at(59)


def all_of(tracks):
    return {name: (each.ticks.tolist(), each.values.tolist()) for name, each in tracks.by_name.items()}


def waiting_among(started):
    """The processes that run, once all have been started that are to wait."""
    until = time.monotonic() + 20
    while len(running := [each for each in started if each.poll() is None]) < MOST_WAITING:
        assert time.monotonic() < until
        time.sleep(0.01)
    return running


@pytest.mark.parametrize("kind", GAMES)
def test_a_preview_never_differs_from_the_recording(headless, runbox, project, kind):
    small_game.write(project, GAMES[kind])
    with (project / "runbox.toml").open("a") as file:
        file.write('[games.small.events]\nstop = "input.ui_right:off"\n')
    rng, seen = random.Random(kind), []
    with previewer_of(project) as previewer:
        for speed in (round(rng.uniform(10, 900), 3) for _ in range(3)):
            data, recorded = play(previewer, speed).data, small_game.record(runbox, "--set", f"speed={speed}")
            assert all_of(data.tracks) == all_of(recorded.tracks)
            assert (data.run.events, data.run.tuning) == (recorded.run.events, recorded.run.tuning)
            assert all_of(data.tracks) not in seen
            seen.append(all_of(data.tracks))


def test_waiting_processes_are_used_once_bounded_and_replaced_when_a_file_changes(headless, project, started):
    small_game.write(project)
    with previewer_of(project) as previewer:
        play(previewer, 20)
        first = waiting_among(started)
        assert end_of(play(previewer, 40)) == pytest.approx(20)
        second = waiting_among(started)
        assert (len(second), second[:-1], len(started)) == (MOST_WAITING, first[1:], 2 + MOST_WAITING)
        # Godot has read this file before it waits.
        with (project / "project.godot").open("a") as file:
            file.write("[physics]\ncommon/physics_ticks_per_second=30\n")
        assert end_of(play(previewer, 40)) == pytest.approx(40)
        third = waiting_among(started)
        assert not set(second) & set(third)
        for each in third:
            each.kill()
            each.wait(20)
        assert end_of(play(previewer, 60)) == pytest.approx(60)
    assert all(each.poll() is not None for each in started)
    assert not list((project / ".runbox/recording").iterdir())


def test_a_hang_or_a_crash_costs_one_preview(headless, project, monkeypatch):
    faults = "\twhile speed == 1:\n\t\tOS.delay_msec(10)\n\tif speed == 2:\n\t\tOS.kill(OS.get_process_id())\n"
    small_game.write(project, {"player.gd": WALKER + faults})
    monkeypatch.setattr(patience, "LEAST_SECONDS", 3)
    monkeypatch.setattr(patience, "TIMES_THE_SLOWEST", 3)
    with previewer_of(project) as previewer:
        _, hung, crashed, last = [play(previewer, speed) for speed in (20, 1, 2, 40)]
    assert "seems to hang" in hung.failure
    assert "before the run was over" in crashed.failure
    assert end_of(last) == pytest.approx(20)


def test_waiting_processes_end_when_the_app_is_killed(headless, project, tmp_path):
    small_game.write(project)
    app = f"""
import os, pathlib, signal
from tests.previews.test_godot import play, previewer_of, process, waiting_among
started = []
class Counted(process.Child):
    def __init__(self, launch):
        super().__init__(launch)
        started.append(self.process)
process.Child = Counted
with previewer_of(pathlib.Path({str(project)!r})) as previewer:
    play(previewer, 20)
    pathlib.Path({str(tmp_path / "pids")!r}).write_text(" ".join(str(each.pid) for each in waiting_among(started)))
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""
    assert subprocess.run([sys.executable, "-c", app], timeout=60, check=False).returncode
    assert len((tmp_path / "pids").read_text().split()) == MOST_WAITING
    assert kit.all_end(tmp_path / "pids")


def test_a_scenario_that_needs_a_display_is_found_out_once_and_then_drawn(godot_program, display, project, started):
    watcher = WALKER.replace("position.x +=", "if $Eye.is_on_screen(): position.x +=")
    nodes = scene(("Main", "Node2D"), ("Player", "Node2D", "player.gd"), ("Player/Eye", "VisibleOnScreenNotifier2D"))
    small_game.write(project, {"player.gd": watcher, "main.tscn": nodes})
    with previewer_of(project) as previewer:
        assert end_of(play(previewer, 20)) == pytest.approx(10)
    started.clear()
    with previewer_of(project) as previewer:
        assert end_of(play(previewer, 40)) == pytest.approx(20)
    assert len(started) == 1
