"""A doubt about a picture is written on that picture, wherever it is shown."""

import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from runbox_desktop.presentation.palette import DARK
from runbox_desktop.ui.commands.offscreen import OffscreenBay
from tests.kit import numbered, write_clip, write_run
from tests.ui.driver import pixels_of


def flagged(pixels):
    """There is a box in the colour of a doubt."""
    warn = tuple(bytes.fromhex(DARK.warn[1:]))
    return bool((np.abs(pixels.astype(int) - warn).max(axis=2) < 12).sum() > 500)


@pytest.fixture
def frozen(project, clips):
    write_run(project, "g/s/a", clips("plain.mp4"))
    write_run(project, "g/s/b", write_clip(project / "b.mp4", draw=lambda at: numbered(min(at, 30))), minute=1)


def test_a_frozen_picture_is_found_in_the_background_and_flagged_from_there_on(launch, frozen):
    app = launch(tick=90)
    app.until(lambda: flagged(app.frames()[1]))
    assert not flagged(app.frames()[0])
    app.go(10)
    assert not flagged(app.frames()[1])
    app.press("Shift+H", "M")
    app.go(90)
    assert sorted(map(flagged, app.frames())) == [False, True]


def test_exports_carry_the_doubt(launch, frozen, runbox, tmp_path):
    for tick, doubted in ((10, False), (90, True)):
        runbox("export", "png", "a", "b", "--tick", tick, "-o", tmp_path / "a.png")
        assert flagged(np.asarray(Image.open(tmp_path / "a.png"))) == doubted
    runbox("export", "html", "a", "b", "-o", tmp_path / "a.html")
    data = json.loads(re.search('id="data">(.*?)</script>', (tmp_path / "a.html").read_text("utf-8"))[1])
    assert [side["doubts"] for side in data["sides"]] == [[[0, []]], [[0, []], [31, ["The picture stands still"]]]]
    app = launch(tick=90)
    assert flagged(pixels_of(OffscreenBay(app.player, app.canvas, None, ()).picture()))


@pytest.mark.parametrize(("choice", "other"), [("This run: stopped", True), ("Every such clip of g: by time", False)])
def test_a_click_on_the_doubt_says_that_the_clip_stopped_early(launch, project, runbox, choice, other):
    clip = write_clip(project / "half.mp4", range(56))
    for minute, name in enumerate("ab"):
        write_run(project, f"g/s/{name}", clip, minute=minute)
    app = launch(tick=50)
    assert (app.numbers(), [flagged(frame) for frame in app.frames()]) == ([25, 25], [True, True])
    box = app.canvas.renderer.clip_warnings(app.canvas.arrangement, app.player.showing)[1][2]
    app.click(app.canvas, box.center().toPoint())
    menu = QApplication.activePopupWidget()
    app.click(
        menu, menu.actionGeometry(next(each for each in menu.actions() if each.text().startswith(choice))).center()
    )
    assert (app.numbers()[1], [flagged(frame) for frame in app.frames()]) == (50, [other, False])
    assert [each["code"] for each in runbox("show", "b")["warnings"]] == ["clip-stopped-early"]


@pytest.mark.slow
def test_clearing_the_cache_under_the_window_breaks_no_clip(launch, project, clips, home):
    write_run(project, "g/s/a", clips("one-keyframe.mp4"), frames=600)
    write_run(project, "g/s/b", clips("mjpeg.avi"), minute=1)
    app = launch()
    shutil.rmtree(home / "cache", ignore_errors=True)
    app.player.set_budgets(30 * 168 * 90 * 3, 1 << 30)
    app.go(500)
    app.go(100)
    app.until(lambda: not app.window.bay.busy)
    assert (app.numbers(), [shot.fault for shot in app.player.showing.shots]) == ([100, 100], [None, None])
    assert flagged(pixels_of(OffscreenBay(app.player, app.canvas, None, ()).picture())) is False


def test_f5_tries_a_clip_again(launch, project, clips, home):
    (home / "cache").mkdir()
    (blocking := home / "cache/clips").touch()
    write_run(project, "g/s/a", clips("plain.mp4"))
    app = launch(tick=7)
    assert "can't be copied" in app.player.showing.shots[1].fault
    blocking.unlink()
    app.press("F5")
    assert app.numbers()[1] == 7
