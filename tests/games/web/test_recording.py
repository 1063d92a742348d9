"""Small pages in a real browser."""

import sys
import tomllib

import av
import numpy as np
import pytest

from runbox_desktop.games.running_game import GameCrash, ScriptError, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.web.game import WebGame
from tests.games.godot.small_game import SmallRun, own_files
from tests.games.web.small_page import PAGE, WALKER, harness_in, write

pytestmark = pytest.mark.usefixtures("browser")


def play(folder, *, pictures=False, **tuning):
    target = folder / ".runbox" / "small" / "go" / str(len(list(folder.glob(".runbox/small/go/*"))))
    target.mkdir(parents=True)
    with harness_in(folder).run(Take("go", tuning, "", 1, pictures=pictures), target, Watch()) as game:
        game.play_take()
    return SmallRun(target)


def record(runbox, *arguments):
    report = runbox("record", "small", *arguments)
    return SmallRun(runbox.project / ".harness-out" / report["runs"][0]["key"])


def test_a_run_with_a_value_plays_as_the_game_does_once_it_is_applied(project):
    page = "<script type=module>let BASE = 2, STEP = BASE * 3, x = 0; setInterval(() => (x += STEP), 100)</script>"
    write(project, {"index.html": page}, tuning={"base": "index.html:BASE"}, tracks={"x": "index.html:x"})
    before = own_files(project)
    assert play(project, base=5).last("x") == 150
    assert own_files(project) == before
    harness_in(project).edits_to({"base": 5}).make()
    assert play(project).last("x") == 150


def test_clocks_chance_loading_and_storage_are_the_same_in_every_run(project):
    script = """
      var sound = new AudioContext(), hasEnded = false, loadedAt = -1, importedAt = -1, tone = sound.createOscillator();
      var visits = localStorage.visits = Number(localStorage.visits ?? 0) + 1;
      tone.onended = () => (hasEnded = true); tone.start(); tone.stop(0.5);
      setTimeout(async () => { await (await fetch("index.html")).text(); loadedAt = performance.now() }, 200);
      setTimeout(async () => { await import("./more.js"); importedAt = performance.now() }, 300);
    """
    tracks = {name: name for name in ("hasEnded", "loadedAt", "importedAt", "visits")}
    tracks |= {"audio": "sound.currentTime", "date": "new Date() % 1e6", "chance": "Math.random()"}
    tracks["secret"] = "crypto.getRandomValues(new Uint32Array(1))[0]"
    write(project, {"game.js": script, "more.js": ""}, tuning={}, tracks=tracks)
    first, second = play(project), play(project)
    for name in tracks:
        assert [first.at(name, tick) for tick in range(60)] == [second.at(name, tick) for tick in range(60)]
    assert [first.last(name) for name in ("loadedAt", "importedAt", "visits", "audio")] == [200, 300, 1, 1]
    assert (first.at("hasEnded", 28), first.at("hasEnded", 29)) == (False, True)
    assert first.at("secret", 0) != first.at("secret", 1)
    write(project, {"tapes/small/go.saves/storage.json": '{"localStorage": {"visits": "7"}}', "game.js": script},
          tuning={}, tracks=tracks)  # fmt: skip
    assert play(project).last("visits") == 8


@pytest.mark.parametrize(("beside", "size"), [("", (160, 120)), ("<p>Score</p>", (320, 240))])
def test_each_picture_shows_its_tick_where_the_view_says(project, beside, size):
    scrolling = WALKER.replace("context.fillRect(", "context.setTransform(1, 0, 0, 1, 20, 0); context.fillRect(")
    tape = "ticks = 8\nfrom = 2\nwindow = [320, 240]\n[hold]\nArrowRight = [[0, 8]]\n"
    write(project, {"index.html": PAGE + beside, "game.js": scrolling}, tape=tape)
    run = play(project, pictures=True, speed=600)
    with av.open(run.run.clip.path) as clip:
        pictures = [each.to_ndarray(format="gray") for each in clip.decode(video=0)]
    assert {each.shape[::-1] for each in pictures} == {size}
    assert [int(np.argmax(each[55] < 128)) for each in pictures] == [50, 60, 70, 80, 90, 100]
    assert [run.at("hero.x", tick) + run.tracks.projection[3].at(tick) for tick in range(6)] == [
        50,
        60,
        70,
        80,
        90,
        100,
    ]


def test_a_camera_that_the_game_subtracts_gives_a_view_only_if_it_is_tracked(project):
    script = WALKER.replace(
        "context.fillRect(player.x,", "cameraX = player.x - 30; context.fillRect(player.x - cameraX,"
    )
    files = {"game.js": f"let cameraX = 0; {script}"}
    write(project, files)
    assert play(project, speed=600).run.view is None
    write(project, files, tracks={"hero": "game.js:player", "camera": "game.js:cameraX,0"})
    run = play(project, speed=600)
    assert {run.at("hero.x", tick) + run.tracks.projection[3].at(tick) for tick in range(10, 60)} == {30}


def test_the_pointer_clicks_and_a_class_is_its_newest_instance(project):
    script = """class Shot { constructor(x) { this.x = x } }
      new Shot(0); document.querySelector("canvas").onclick = (event) => new Shot(event.offsetX);"""
    tape = 'ticks = 9\n[hold]\n"mouse:left" = [[2, 4], [7, 7]]\n[pointer]\nat = [[2, 30, 40], [6, 70, 40]]\n'
    write(project, {"game.js": script}, tuning={}, tracks={"x": "game.js:Shot.x"}, tape=tape)
    run = play(project)
    assert [run.at("x", tick) for tick in (3, 4, 6, 7)] == [0, 30, 30, 70]


def test_a_locked_pointer_gives_its_motion_until_escape_frees_it(project):
    script = """var turn = 0, isLocked = false, canvas = document.querySelector("canvas");
      canvas.onclick = () => canvas.requestPointerLock();
      document.onpointerlockchange = () => (isLocked = document.pointerLockElement === canvas);
      document.onmousemove = (event) => (turn += isLocked ? event.movementX : 0);"""
    tape = 'ticks = 9\n[hold]\n"mouse:left" = [[1, 2]]\nEscape = [[6, 7]]\n'
    tape += "[pointer]\nat = [[1, 30, 40]]\nby = [[3, 5, 0], [4, -2, 1], [8, 9, 0]]\n"
    write(project, {"game.js": script}, tuning={}, tracks={"turned": "turn", "locked": "isLocked"}, tape=tape)
    run = play(project)
    assert [run.at("turned", tick) for tick in (2, 3, 4, 8)] == [0, 5, 3, 3]
    assert [run.at("locked", tick) for tick in (1, 2, 5, 6)] == [False, True, True, False]


def test_a_tapes_start_sets_each_kind_of_path_once_the_game_has_it(project):
    script = "let late = null, left = 0, up = 0; const LIVES = 3; setTimeout(() => (late = { x: 0, y: 0 }), 40);"
    tracks = {"late": "game.js:late", "axes": "game.js:left,up", "lives": "game.js:LIVES"}
    tape = 'ticks = 6\n[start]\nset = { "game.js:late" = [7, 8], "game.js:left,up" = [4, 5], "game.js:LIVES" = 1 }\n'
    write(project, {"game.js": script}, tuning={}, tracks=tracks, tape=tape)
    run = play(project)
    assert [run.last(name) for name in ("late.x", "late.y", "axes.x", "axes.y", "lives")] == [7, 8, 4, 5, 1]


def test_a_webgl_game_that_leaves_clearing_to_the_browser_is_pictured_without_smears(project):
    script = """const gl = document.querySelector("canvas").getContext("webgl"), program = gl.createProgram();
      for (const [kind, code] of [
        [gl.VERTEX_SHADER, "uniform float x; void main() { gl_Position = vec4(x, 0, 0, 1); gl_PointSize = 20.; }"],
        [gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(0, 0, 0, 1); }"],
      ]) {
        const shader = gl.createShader(kind);
        gl.shaderSource(shader, code); gl.compileShader(shader); gl.attachShader(program, shader);
      }
      gl.linkProgram(program); gl.useProgram(program);
      for (const [ms, x] of [[0, -0.5], [20, 0.5]]) {
        setTimeout(() => { gl.uniform1f(gl.getUniformLocation(program, "x"), x); gl.drawArrays(gl.POINTS, 0, 1) }, ms);
      }"""
    write(project, {"game.js": script}, tuning={}, tracks={}, tape="ticks = 3\n")
    with av.open(play(project, pictures=True).run.clip.path) as clip:
        rows = [each.to_ndarray(format="gray")[60] < 128 for each in clip.decode(video=0)]
    assert [(row[40], row[120]) for row in rows] == [(True, False), (False, True), (False, True)]


def test_a_page_that_the_browser_loads_again_is_not_played_from_its_start(project):
    write(project)
    with harness_in(project).run(Take("go", {}, "", 1, pictures=False), project, Watch()) as game:
        game.play(5, [])
        game._tab._browser.run(game._tab._page.reload())
        with pytest.raises(GameCrash):
            game.play(5, [])


def test_what_a_page_stores_as_it_is_left_does_not_reach_the_next_run(project):
    script = 'var found = document.cookie.length; onpagehide = () => (document.cookie = "seen=1");'
    write(project, {"game.js": script}, tuning={}, tracks={"found": "found"}, tape="ticks = 1\n")
    assert [play(project).last("found") for _ in range(2)] == [0, 0]


def test_a_game_that_reads_its_own_picture_is_drawn_without_pictures_too(project):
    tracks = {"ink": "document.querySelector('canvas').getContext('2d').getImageData(35, 55, 1, 1).data[3]"}
    write(project, tracks=tracks)
    assert play(project).last("ink") == 255


def test_an_uncaught_error_is_a_warning_with_its_line(project):
    write(project, {"game.js": WALKER + "setTimeout(() => nothing(), 100);"})
    assert "game.js, line 15" in play(project).warnings["game-error"]
    game = harness_in(project).run(Take("go", {}, "", 1, pictures=False), project, Watch())
    with pytest.raises(ScriptError) as raised, game:
        game.play(30, [])
    assert raised.value.where == "game.js:15"


def test_a_page_that_loads_itself_again_ends_the_run(project):
    write(project, {"game.js": WALKER + "setTimeout(() => location.reload(), 100);"})
    assert play(project).run.frames == 6


def test_a_worker_is_named_when_two_runs_differ(runbox, project):
    script = WALKER + 'new Worker("worker.js"); var born = new File([], "").lastModified;'
    tracks = {"hero": "game.js:player", "time": "born"}
    write(project, {"game.js": script, "worker.js": ""}, tracks=tracks, tape="ticks = 2\n")
    assert "a worker, in game.js, line 15" in record(runbox).warnings["not-deterministic"]


def test_discover_finds_the_player_in_a_closure_and_the_number_that_moves_it(runbox, project):
    write(project, {"game.js": WALKER + "const UNUSED = 5, wall = { x: 9, y: 9 };"}, tuning={}, tracks={})
    found = runbox("discover", "small", "go", "--write")
    assert found["player"] == "game.js:player"
    assert {each["name"]: each["effect"] for each in found["numbers"]}["unused"] == 0
    game = tomllib.loads((project / "runbox.toml").read_text())["games"]["small"]
    assert (game["tuning"]["speed"]["property"], game["keys"]) == ("game.js:SPEED", ["ArrowRight"])


def test_a_game_is_played_from_the_server_that_serve_starts(project):
    serve = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "{port}"]
    write(project, more=f'url = "http://127.0.0.1:{{port}}"\nserve = {serve!r}'.replace("\\\\", "/"))
    assert play(project, speed=120).last("hero.x") == 60
    assert harness_in(project).command("record") == [each.replace("\\", "/") for each in serve]


def test_an_array_with_holes_does_not_stop_the_search_for_the_player(project, runbox):
    with_holes = WALKER.replace("let isHeld", "const keys = [];\n  keys[39] = { isDown: false };\n  let isHeld")
    write(project, {"game.js": with_holes}, tuning={}, tracks={})
    assert runbox("discover", "small", "go")["player"] == "game.js:player"


def test_a_declaration_with_a_comment_and_no_semicolon_is_tracked(project):
    write(project, {"game.js": "const SPEED = 5 // px\nconst player = { x: 3, y: 1 } // the hero\n"})
    assert play(project).last("hero.x") == 3


def test_the_history_and_the_window_s_name_are_new_in_every_run(project):
    script = "var seen = (history.state?.level ?? 1) + name.length; history.replaceState({ level: 2 }, ''); name = 'a'"
    write(project, {"game.js": script}, tuning={}, tracks={"seen": "seen"})
    assert [play(project).last("seen") for _ in range(2)] == [1, 1]


def test_an_error_of_the_browser_s_own_is_quoted(project):
    write(project, {"game.js": "setTimeout(() => atob('%'), 50)"}, tuning={}, tracks={"one": "1"})
    assert "InvalidCharacterError" in play(project).warnings["game-error"]


def test_a_run_states_the_value_that_it_was_served(project, monkeypatch):
    write(project)
    check = WebGame._check_run

    def save_and_check(game):
        (project / "game.js").write_text(WALKER.replace("SPEED = 60", "SPEED = 7"))
        check(game)

    monkeypatch.setattr(WebGame, "_check_run", save_and_check)
    assert play(project).run.tuning == {"speed": 60}


def test_a_value_that_is_none_of_the_choices_is_refused(runbox, project):
    write(project)
    file = project / "runbox.toml"
    file.write_text(file.read_text().replace("default = 1.0", "default = 1, choices = [1, 2]"))
    assert "In game.js, speed can't be 60" in "".join(runbox.bare("record", "small", "--root", project)[1:])
