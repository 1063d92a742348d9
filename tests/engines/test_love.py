"""The LÖVE module, run for real."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engines.recorded import off_the_hero, pictures, recorded

pytestmark = pytest.mark.engine

EXAMPLE = Path(__file__).parents[2] / "examples/love"


@pytest.fixture(autouse=True)
def example(love_program, display, runbox, project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "data").mkdir()
    shutil.copytree(EXAMPLE, project, dirs_exist_ok=True)
    runbox("init")


@pytest.fixture
def events_of(runbox, project):
    """Records five ticks of a game, and returns the name and tick of each event."""

    def events_of(source, *options):
        (project / "main.lua").write_text(f'local runbox = require("runbox")\n{source}')
        (project / "tapes/hop/jump.toml").write_text("version = 1\nticks = 5\n[hold]\nspace = [[3, 4]]\n")
        run = recorded(project, runbox("record", "hop", *options)).run
        return [(each.name, each.tick) for each in run.events]

    return events_of


def test_a_preview_has_the_recordings_measures(runbox, project):
    with (project / "runbox.toml").open("a") as file:
        file.write('\n[games.hop.measures.flight]\nfrom = "jump"\nto = "land"\ntake = "ticks"\n')
    (preview,) = runbox("preview", "hop", "jump", "--set", "gravity=900")["previews"]
    run = recorded(project, runbox("record", "hop", "--set", "gravity=900")).run
    jump, land = run.events
    assert preview["measures"]["flight"] == land.tick - jump.tick


def test_the_example_is_recorded(runbox, project):
    one = recorded(project, runbox("record", "hop"))
    again = recorded(project, runbox("record", "hop"))
    other = recorded(project, runbox("record", "hop", "--set", "gravity=900"))
    assert [(each.name, each.tick) for each in one.run.events] == [("jump", 30), ("land", 70)]
    assert runbox("compare", one.run.key, again.run.key)["first_track_divergence"] is None
    assert other.run.measured > one.run.measured
    assert max(off_the_hero(one, each, tick, (255, 199, 61)) for tick, each in enumerate(pictures(one))) < 1


def test_an_error_in_the_game_is_reported(runbox, project):
    (project / "main.lua").write_text('require("runbox")\nfunction love.update() error("ouch") end')
    assert "main.lua:2: ouch" in runbox("record", "hop", code=1)["failures"][0]["log"]


def test_a_track_called_tick_is_refused(runbox, project):
    (project / "main.lua").write_text('local r = require("runbox")\nfunction love.update() r.track("tick", 7) end')
    assert "main.lua:2: A track can't be called tick" in runbox("record", "hop", code=1)["failures"][0]["log"]


def test_a_game_is_taped_by_playing(xdotool_program, runbox, project):
    with (project / "main.lua").open("a") as script:
        # The game says when it is ready for keys, and quits once the box has landed.
        script.write("""
        local update, has_jumped = love.update, false
        function love.load() love.window.setTitle("Ready") end
        function love.update(dt)
          update(dt)
          has_jumped = has_jumped or y < GROUND
          if has_jumped and y == GROUND then love.event.quit() end
        end""")
    find_window = ["search", "--sync", "--onlyvisible", "--name", "Ready", "windowfocus", "--sync"]
    with subprocess.Popen([xdotool_program, *find_window, "keydown", "--window", "0", "Right", "space"]) as player:
        try:
            report = runbox("tape", "hop", "mine")
        finally:
            player.kill()
    assert report["first_divergence"] is None
    assert [each.name for each in recorded(project, report).run.events] == ["jump", "land"]


def test_a_game_that_seeds_from_the_clock_follows_the_runs_seed(events_of, project):
    source = """
    function love.load()
      love.math.setRandomSeed(os.time())
      runbox.event("love " .. love.math.random(1e9))
      math.randomseed(os.time() * 1000 + os.clock() * 1e6)
      runbox.event("lua " .. math.random(1e9))
      runbox.event("own " .. love.math.newRandomGenerator(os.time()):random(1e9))
      runbox.event(os.date("%Y-%m-%d %H:%M:%S"))
    end"""
    first = events_of(source)
    assert events_of(source) == first
    settings = project / "runbox.toml"
    settings.write_text(settings.read_text().replace("seed = 1", "seed = 2"))
    assert set(events_of(source)).isdisjoint(first)


def test_constant_seeds_and_each_ticks_seed_give_the_numbers_that_they_always_gave(events_of):
    source = """
    local function first_number(seed) return love.math.newRandomGenerator(seed):random(1e9) end
    local function check(name, seed)
      runbox.event(name .. " " .. tostring(love.math.random(1e9) == first_number(seed)))
    end
    local tick = 0
    function love.load()
      check("start", 49)
      love.math.setRandomSeed(42)
      check("constant", 42)
      local began = os.clock()
      while os.clock() < began + 0.5 do end
    end
    function love.update()
      if tick == 2 then check("tick", 2 * 7919 + 49) end
      tick = tick + 1
    end"""
    assert set(events_of(source)) == {("start true", 0), ("constant true", 0), ("tick true", 2)}


def test_the_games_own_events_arrive_when_they_would_in_play(events_of):
    source = """
    function love.handlers.said(word, number) runbox.event(word .. number) end
    function love.load() love.event.push("said", "load", 1) end
    function love.keypressed() love.event.push("said", "key", 3) end
    local tick = 0
    function love.update()
      if tick == 0 then love.event.push("said", "cleared", 0) love.event.clear() end
      if tick == 1 then love.event.push("said", "update", 2) end
      if tick == 3 then love.event.push("quit") end
      if tick == 4 then runbox.event("too late") end
      tick = tick + 1
    end"""
    assert events_of(source) == [("load1", 0), ("update2", 2), ("key3", 3)]


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a test move the save folder")
@pytest.mark.parametrize("where", ["conf", "load"])
def test_a_recording_reads_the_saves_and_leaves_them_as_they_were(events_of, project, tmp_path, where):
    saves = tmp_path / "data/love/hop"
    (saves / "slots").mkdir(parents=True)
    (saves / "slots/one").write_text("mine")
    (saves / "options").write_text("loud")
    if where == "conf":
        (project / "conf.lua").write_text('function love.conf(t) t.identity = "hop" end')
    source = """
    function love.load()
      if love.filesystem.getIdentity() ~= "hop" then love.filesystem.setIdentity("hop") end
      love.filesystem.append("slots/one", " and more")
      love.filesystem.remove("options")
      love.filesystem.write("new", "file")
      love.filesystem.setIdentity(love.filesystem.getIdentity())
      runbox.event((love.filesystem.read("slots/one")))
    end"""
    assert events_of(source) == [("mine and more", 0)]
    left = {path: path.read_text() for path in saves.parent.rglob("*") if path.is_file()}
    assert left == {saves / "slots/one": "mine", saves / "options": "loud"}
