"""The engines, run for real."""

import shutil
import subprocess
import threading
import time
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.recorded import Recorded
from runbox_desktop.recording.godot.program import find_godot
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.recording.tape import Tape
from runbox_desktop.services.finishing import read_run
from runbox_desktop.services.measuring import Measurer
from tests import kit
from tests.engines import godot_game

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def godot(runbox, project):
    try:
        find_godot(None)
    except Refusal:
        pytest.skip("Godot 4 was not found: name it in the variable GODOT")

    def write(**how):
        godot_game.write(project, **how)
        runbox("init", "--engine", "godot")

    return write


def recorded(project, report):
    run = read_run(project / ".harness-out" / report["runs"][0]["key"])
    return Recorded(run, Fraction(60), Measurer(ProjectFile()).tracks(run), view=run.view)


def pictures(side):
    with av.open(side.run.clip.path) as container:
        return [each.to_ndarray(format="rgb24") for each in container.decode(video=0)]


def off_the_hero(side, picture, tick, color):
    rows, columns = np.nonzero(np.abs(picture.astype(int) - color).max(axis=2) < 70)
    place = side.in_picture(side.path("hero", tick, tick).places, tick)[0]
    return np.abs(place - (columns.mean() + 0.5, rows.mean() + 0.5)).max()


def play(*steps):
    """Presses keys as soon as a game's window is there."""
    if not shutil.which("xdotool"):
        pytest.skip("playing takes xdotool")

    def press():
        subprocess.run(
            ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Hop|DEBUG", "windowfocus"], timeout=60
        )
        time.sleep(1.5)
        subprocess.run(["xdotool", *steps])

    threading.Thread(target=press, daemon=True).start()


@pytest.mark.slow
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


@pytest.mark.slow
def test_godot_gives_the_same_tracks_with_or_without_a_display_and_a_tuning_shows(
    godot, display, runbox, project, monkeypatch
):
    godot(rate=120)
    drawn = recorded(project, runbox("record", "hop"))
    monkeypatch.delenv("DISPLAY", raising=False)
    again, higher = (recorded(project, runbox("record", "hop", *more)) for more in ((), ("--set", "jump=210")))
    assert Path(drawn.run.tracks.path).read_bytes() == Path(again.run.tracks.path).read_bytes()
    assert runbox("compare", again.run.key, higher.run.key)["first_track_divergence"]["tick"] == 11


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("fate", ["", "clock"])
def test_a_godot_game_is_taped_by_playing_and_its_replay_is_checked(godot, display, runbox, project, fate):
    godot(rate=120)
    with (project / "hero.gd").open("a") as script:
        script.write("\nfunc _process(_delta):\n\tif by_polling == 2 and height == 0:\n\t\tget_tree().quit()\n")
    play("key", "space", "sleep", "0.8", "keydown", "space", "sleep", "0.2", "keyup", "space")
    report = runbox("tape", "hop", "hops", "--set", f"fate={fate}", code=int(bool(fate)))
    assert report["first_divergence"] == ({"tick": 0, "tracks": ["luck"]} if fate else None)
    assert len(Tape.read(Path(report["tape"])).holds["jump"]) == 2
    assert [each for each in recorded(project, report).tracks.by_name if "input" in each] == ["input.jump"]


@pytest.fixture
def love(display, runbox, project):
    if not shutil.which("love"):
        pytest.skip("LÖVE 11 is not on the PATH")
    shutil.copytree(EXAMPLES / "love", project, dirs_exist_ok=True)
    runbox("init")


@pytest.mark.slow
def test_the_love_example_is_recorded(love, runbox, project):
    one, again, other = (
        recorded(project, runbox("record", "hop", *more)) for more in ((), (), ("--set", "gravity=900"))
    )
    assert [(each.name, each.tick) for each in one.run.events] == [("jump", 30), ("land", 70)]
    assert runbox("compare", one.run.key, again.run.key)["first_track_divergence"] is None
    assert other.run.measured > one.run.measured
    assert max(off_the_hero(one, each, tick, (255, 199, 61)) for tick, each in enumerate(pictures(one))) < 1
    (project / "main.lua").write_text('require("runbox")\nfunction love.update() error("ouch") end')
    assert "main.lua:2: ouch" in runbox("record", "hop", code=1)["failures"][0]["log"]


@pytest.mark.slow
def test_a_love_game_is_taped_by_playing(love, runbox, project):
    with (project / "main.lua").open("a") as script:
        script.write('function love.keyreleased(key) if key == "q" then love.event.quit() end end')
    play("keydown", "Right", "key", "space", "sleep", "1", "keyup", "Right", "key", "q")
    report = runbox("tape", "hop", "mine")
    assert (report["first_divergence"], [each.name for each in recorded(project, report).run.events]) == (
        None,
        ["jump", "land"],
    )


def test_a_python_project_records_as_init_wrote_it(runbox, project):
    runbox("init", "--engine", "python")
    side = recorded(project, runbox("record", "project", "--set", "gravity=900"))
    assert [(each.name, each.tick) for each in side.run.events] == [("jump", 30), ("land", 84)]
    assert [side.value("input.jump", tick) for tick in (29, 30, 39, 40)] == [False, True, True, False]
    assert runbox("init")["written"] == []
