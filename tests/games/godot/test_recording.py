"""Godot's pictures, tracks and messages, with the engine run for real."""

import shutil
import time
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.godot import process
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.program import godot_launch
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.table import harness_for
from runbox_desktop.games.takes import Take
from runbox_desktop.media.sound import read_sound
from runbox_desktop.services.recording.playing import play_take
from tests import kit
from tests.engines.recorded import off_the_hero, pictures, recorded
from tests.games.godot import drawn_game, small_game

RELEASED = Path(__file__).parents[2] / "released"


@pytest.fixture
def godot(godot_program, project):
    def write(**how):
        drawn_game.write(project, **how)
        (project / ".godot" / "imported").mkdir(parents=True)

    return write


@pytest.mark.parametrize(("rate", "d"), [(60, 2), (120, 2), (120, 3)])
def test_each_picture_of_godot_is_of_its_tick_with_the_trail_on_the_hero(godot, display, runbox, project, rate, d):
    godot(rate=rate, d=d)
    side, stride = recorded(project, runbox("record", "hop")), rate // 60
    assert (side.run.frames, side.run.tick_rate, side.run.capture_stride, side.points) == (91, rate, stride, ["hero"])
    ticks = range(side.run.capture_start, 91, stride)
    for tick, picture in zip(ticks, pictures(side), strict=True):
        assert kit.number_in(picture) == tick
        assert off_the_hero(side, picture, tick, (255, 0, 255)) < 1.5
    assert [side.value(name, tick) for name in ("by_event", "by_polling") for tick in (10, 11, 79, 80)] == [
        0,
        1,
        1,
        2,
    ] * 2
    assert [side.value("input.right", tick) for tick in (3, 4, 59, 60)] == [0, 0.5, 0.5, 0]
    assert [(each.name, each.tick) for each in side.run.events[:2]] == [("bounce", 11), ("jump", 11)]
    assert side.run.tuning == {"jump": 200, "speed": 120, "fate": ""}
    assert not any("projection" in name for name in side.tracks.by_name)
    assert runbox("show", side.run.key)["warnings"] == []


def test_godot_gives_the_same_tracks_with_or_without_a_display_and_a_tuning_shows(
    godot, display, runbox, project, monkeypatch
):
    godot(rate=120)
    drawn = recorded(project, runbox("record", "hop"))
    monkeypatch.delenv("DISPLAY", raising=False)
    again, higher = (recorded(project, runbox("record", "hop", *more)) for more in ((), ("--set", "jump=210")))
    assert Path(drawn.run.tracks.path).read_bytes() == Path(again.run.tracks.path).read_bytes()
    assert runbox("compare", again.run.key, higher.run.key)["first_track_divergence"]["tick"] == 11


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("runbox.toml", "Level/Hero:luck", "Level/Heor:luck", "Did you mean “Level/Hero”?"),
        ("runbox.toml", "Hero:luck", "Hero:lucky", "was not found. Did you mean “luck”?"),
        ("tapes/hop/gap.toml", "right", "rihgt", "not in the Input Map"),
        ("hero.gd", 'fate := ""', 'fate := "error"', "script error in res://hero.gd:"),
        ("hero.gd", "var fall", "vra fall", "script error in res://hero.gd:"),
    ],
)
def test_what_is_wrong_with_a_godot_game_is_named(godot, runbox, project, file, old, new, message):
    godot()
    (project / file).write_text((project / file).read_text().replace(old, new))
    report = runbox("record", "hop", code=1)
    assert (message in report["failures"][0]["message"], report["runs"]) == (True, []), report


@pytest.mark.parametrize("first", [12, 13])
def test_a_run_that_begins_later_has_each_picture_on_its_tick(godot, display, runbox, project, first):
    godot(rate=120)
    tape = project / "tapes/hop/gap.toml"
    tape.write_text(f"from = {first}\n{tape.read_text()}")
    side = recorded(project, runbox("record", "hop"))
    ticks = range(side.run.capture_start, 91 - first, 2)
    assert [kit.number_in(each) for each in pictures(side)] == [first + tick for tick in ticks]
    assert (side.run.frames, side.value("by_polling", 79 - first), side.value("by_polling", 80 - first)) == (
        91 - first,
        1,
        2,
    )
    assert [(each.name, each.tick) for each in side.run.events if each.name == "bounce"] == [("bounce", 80 - first)]
    assert runbox("show", side.run.key)["warnings"] == []


def test_a_sound_is_in_the_clip_at_its_tick(godot_program, display, runbox, project):
    script = """extends AudioStreamPlayer
func _physics_process(_delta):
	if Input.is_action_just_pressed("ui_right"):
		var bytes := PackedByteArray()
		for at in 8000:
			bytes.append(100 if at % 100 < 50 else 156)
		stream = AudioStreamWAV.new()
		stream.data = bytes
		play()
"""
    files = {"main.tscn": small_game.scene(("Main", "AudioStreamPlayer", "player.gd")), "player.gd": script}
    small_game.write(
        project, files, tuning={}, tracks={}, tape="ticks = 60\nfrom = 20\n[hold]\nui_right = [[30, 31]]\n"
    )
    samples = read_sound(small_game.record(runbox).run.clip.path, Fraction(0))
    first_loud = int((abs(samples[:, 0].astype(int)) > 5000).argmax())
    assert first_loud // 800 in (10, 11)


def test_a_run_that_the_earlier_add_on_recorded_is_still_the_same(godot, headless, runbox, project):
    godot(rate=120)
    shutil.copytree(RELEASED / "godot-add-on", project, dirs_exist_ok=True)
    assert "same" in runbox.text("gate")


@pytest.mark.parametrize("has_timeout", [False, True])
def test_a_slow_game_that_still_answers_times_out_only_by_its_own_timeout(headless, project, monkeypatch, has_timeout):
    small_game.write(project, tape="ticks = 100\n")
    game = ProjectFile(project).game("small")
    if has_timeout:
        game = game.model_copy(update={"timeout": 120})
    waited = []
    monkeypatch.setattr(process, "time", SimpleNamespace(monotonic=lambda: sum(waited), sleep=time.sleep))
    harness = harness_for("small", game, project, lambda _: None)
    folder, watch = project / ".runbox" / "go" / "run", Watch(ticks=lambda _done, _total: waited.append(50))
    if has_timeout:
        with pytest.raises(GameFault, match="timed out after 120 s"):
            play_take(harness, Take("go", {}, "slow", 1), folder, watch)
    else:
        play_take(harness, Take("go", {}, "slow", 1), folder, watch)
        assert small_game.SmallRun(folder).run.frames == 100


@pytest.mark.parametrize(
    ("ending", "draws"), [("Vulkan version, switching to OpenGL 3.", True), ("OpenGL 3.3 version.", False)]
)
def test_pictures_are_given_up_only_if_godot_has_no_renderer_left(project, monkeypatch, ending, draws):
    monkeypatch.setenv("DISPLAY", ":0")
    small_game.write(project)
    harness = harness_for("small", ProjectFile(project).game("small"), project, lambda _: None)
    tries_again = harness.remove_cause(f"Your video card drivers seem not to support the required {ending}", Watch())
    assert (harness.has_display, tries_again) == (draws, not draws)


def test_an_interrupted_import_is_done_again(godot, headless, runbox, project):
    godot()
    mark = project / ".godot" / "runbox-import-unfinished"
    mark.touch()
    runbox("record", "hop")
    assert (mark.exists(), (project / ".godot" / "uid_cache.bin").exists()) == (False, True)


def test_play_starts_the_real_game_with_the_values_and_the_real_saves(
    headless, display, runbox, project, real_saves, qtbot
):
    script = """extends Node2D
const SPEED = 1.0
func _ready():
	FileAccess.open("user://speed.txt", FileAccess.WRITE).store_string(str(int(SPEED)))
	get_tree().quit()
"""
    small_game.write(project, {"player.gd": script}, tuning={"speed": "res://player.gd:SPEED"})
    runbox("play", "small", "--set", "speed=7")
    saved = real_saves / "speed.txt"
    qtbot.waitUntil(lambda: saved.exists() and saved.read_text() == "7", timeout=60_000)


def test_a_folder_whose_name_godot_misreads_is_named(tmp_path):
    small_game.write(tmp_path / "my%20game")
    with pytest.raises(Refusal, match="Rename that folder"):
        godot_launch("godot", GodotProject(tmp_path / "my%20game", None), [], {})
