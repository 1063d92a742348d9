import io
import json
import runpy
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from PIL import Image

from runbox_desktop import record
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.record import Recorder, RecordError
from tests import kit

HOP = Path(__file__).parents[2] / "examples/pygame/hop.py"


def recorder(project, **options):
    return Recorder(**{"game": "game", "scenario": "gap", "root": project, "tick_rate": 60, **options})


def pictures(folder):
    with av.open(str(folder / "clip.mp4")) as clip:
        return [each.to_ndarray(format="rgb24") for each in clip.decode(video=0)]


def result(run):
    return json.loads((run.folder / "result.json").read_text("utf-8"))


@pytest.mark.parametrize(("stride", "start", "rate"), [(1, 0, 60), (3, 0, 59.94), (4, 17, 1 / 0.0167)])
def test_every_picture_maps_to_its_tick(project, runbox, stride, start, rate):
    with recorder(project, stride=stride, tick_rate=rate, claims={"reach": 8}) as run:
        for tick in range(40):
            if tick in (5, 15):
                run.event("jump" if tick == 5 else "land", x=np.float32(tick), keys=("→", {"n": np.int64(1)}))
            if tick >= start:
                run.picture(kit.numbered(tick))
            run.advance()
        assert [each.suffix for each in run.folder.iterdir()] == [".part"]

    shown = runbox("show", run.key)
    assert (shown["frames"], shown["passed"], shown["drift"], shown["warnings"]) == (40, True, 2, [])
    assert (result(run)["capture_start"], result(run)["capture_stride"]) == (start, stride)
    assert [kit.number_in(each) for each in pictures(run.folder)] == list(range(start, 40, stride))


def test_a_picture_may_be_the_bytes_of_a_png_or_a_jpeg(project):
    with recorder(project) as run:
        for number, kind in enumerate(("PNG", "JPEG")):
            file = io.BytesIO()
            Image.fromarray(kit.numbered(number + 7)).save(file, kind)
            run.picture(file.getvalue())
            run.advance()
    assert [kit.number_in(each) for each in pictures(run.folder)] == [7, 8]


def test_every_kind_of_picture_keeps_its_colours_and_sides(project):
    pixels = np.zeros((32, 48, 4), np.uint8)
    pixels[:16, :, 0] = 255
    with recorder(project) as run:
        for picture, size in [(pixels, None), (pixels.tobytes(), (48, 32)), (pixels[..., :3].tobytes(), (48, 32))]:
            run.picture(picture, size=size)
            run.advance()
        for depth in (8, 16, 24, 32):
            surface = pygame.Surface((48, 32), 0, depth)
            if depth == 8:
                surface.set_palette([(0, 0, 0), (255, 0, 0)])
            surface.fill("red", (0, 0, 48, 16))
            run.picture(surface)
            run.advance()
            assert not surface.get_locked()

    for shown in pictures(run.folder):
        assert np.allclose(shown[[4, 28], 40], [(255, 0, 0), (0, 0, 0)], atol=12)


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt, SystemExit])
def test_an_exception_leaves_a_failed_run(project, error):
    run = recorder(project)

    def play():
        with run:
            run.picture(kit.numbered(0))
            run.advance()
            raise error

    with pytest.raises(error):
        play()
    assert result(run)["passed"] is False
    assert error.__name__ in result(run)["reason"]
    assert len(pictures(run.folder)) == 1


def test_a_full_disk_leaves_no_run_even_if_the_game_goes_on(project, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ClipWriter, "add", full)
    with (
        pytest.raises(RecordError, match="earlier error"),
        recorder(project) as run,
        pytest.raises(RecordError, match="No space"),
    ):
        run.picture(kit.numbered(0))
    assert not list(run.folder.iterdir())


def test_runs_of_one_second_stay_apart_and_in_order(project, runbox):
    keys = []
    for ok in (True, False, True):
        with recorder(project) as run:
            run.check("alive", ok)
        keys.insert(0, (run.key, ok))

    assert [(each["key"], each["passed"]) for each in runbox("list")["runs"]] == keys
    with pytest.raises(RecordError, match="not being recorded"):
        run.event("late")


@pytest.mark.parametrize(
    "options",
    [
        *({"game": name} for name in ("", "..", "a/b", "a\\b", ".hidden", "NUL", "end.", "é" * 200)),
        {"tick_rate": 0},
        {"stride": 1.5},
        {"tuning": {"gravity": float("nan")}},
        {"tuning": {"gravity": [1]}},
        {"claims": {"reach": "far"}},
        {"measure": {"form": "jump"}},
    ],
)
def test_bad_options_are_refused_by_name(project, options):
    with pytest.raises(RecordError, match=next(iter(options))):
        recorder(project, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: run.event("jump", x=float("nan")), "x of jump at tick 1 is nan"),
        (lambda run: run.event("jump", who=[object()]), "who of jump"),
        (lambda run: run.event("jump", frame=3), "Rename"),
        (lambda run: run.check("alive", "no"), "True or False"),
        (lambda run: run.picture(kit.numbered(1, (84, 90))), "84×90"),
        (lambda run: run.picture(np.zeros((90, 168, 3))), "float64"),
        (lambda run: run.picture(b"abc"), "size"),
        (lambda run: run.picture(b"\x89PNG\r\n\x1a\n"), "whole PNG or JPEG"),
        (lambda run: run.picture(b"abc", size=(168, 90)), "3 bytes"),
        (lambda run: run.advance(), "Tick 1 has no picture"),
        (lambda run: [run.picture(kit.numbered(1)) for _ in "ab"], "advance"),
    ],
)
def test_a_bad_call_is_refused_at_once_and_changes_nothing(project, call, message):
    with recorder(project) as run:
        run.picture(kit.numbered(0))
        run.advance()
        with pytest.raises(RecordError, match=message):
            call(run)

    assert [result(run)[name] for name in ("frames", "events", "checks")] == [1, [], []]


def test_the_pygame_example_draws_each_tick_and_differs_with_gravity(project, runbox):
    command = [sys.executable, HOP, "--root", project, "--label", "floaty", "--gravity", "900"]
    key = subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()
    runpy.run_path(str(HOP))["record"](project, "heavy", {"gravity": 3000, "jump_speed": 420})

    floaty, heavy = runbox("show", "floaty"), runbox("show", "heavy")
    assert [(each["passed"], each["warnings"]) for each in (floaty, heavy)] == [(True, [])] * 2
    assert floaty["measured"] > heavy["measured"]
    boxes = [np.nonzero(each[..., 0] > 160)[1].mean() + 0.5 for each in pictures(project / ".harness-out" / key)]
    assert np.allclose(boxes, 42.5 + 2.5 * np.arange(150), atol=1)


def test_under_runbox_record_it_writes_where_and_what_it_is_asked(tmp_path, monkeypatch):
    folder, tape = tmp_path / "stage/hop/gap/1", tmp_path / "tape.json"
    folder.mkdir(parents=True)
    tape.write_text('{"ticks": 3, "hold": {"jump": [[1, 2, 1]]}}')
    asked = {"RUN_DIR": folder, "GAME": "hop", "SCENARIO": "gap", "SEED": 7, "TUNING": '{"gravity": 900}', "TAPE": tape}
    for name, value in asked.items():
        monkeypatch.setenv(f"RUNBOX_{name}", str(value))
    assert record.tuning(gravity=1200, speed=2) == {"gravity": 900, "speed": 2}
    held = []
    with Recorder(tick_rate=60) as run:
        while run.tick < run.tape_ticks:
            held.append(run.held("jump"))
            run.advance()
    written = json.loads((folder / "result.json").read_bytes())
    assert (run.key, held, written["seed"], written["tuning"]) == ("hop/gap/1", [0, 1, 0], 7, {"gravity": 900})
