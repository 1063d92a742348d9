"""Each view and each alignment, read from the painted pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from runbox_desktop.ui.actions.table import MENUS, specs_in
from runbox_desktop.ui.commands.help import Sheet
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.dialogs.caches import CachesDialog
from tests.kit import jump, number_in, numbered, write_clip, write_run

LOSSLESS = {"qp": "0", "preset": "ultrafast"}


def two_clips(project, draw_a, draw_b, count=112, size=(168, 90), **how):
    for minute, (name, draw) in enumerate((("a", draw_a), ("b", draw_b))):
        clip = write_clip(project / f"{name}.mp4", range(count), size=size, draw=draw, **how)
        write_run(
            project,
            f"g/s/{name}",
            clip,
            minute=minute,
            frames=count,
            events=jump(start=22 + 8 * minute, end=53 + 12 * minute),
        )


@pytest.fixture
def app(launch, project):
    two_clips(project, lambda i: numbered(i, shade=60), lambda i: numbered(i, shade=200))
    each = launch(tick=37)
    each.press("M")
    return each


def shade(frame, across=0.5):
    return int(frame[frame.shape[0] * 3 // 4, int(frame.shape[1] * across), 1])


def test_stacked(app):
    app.press("Shift+Q")
    upper, lower = (place.frame for place in app.canvas.arrangement.places)
    assert (upper.left(), upper.bottom() < lower.top()) == (lower.left(), True)
    assert (app.numbers(), list(map(shade, app.frames()))) == ([37, 37], pytest.approx([60, 200], abs=3))


def test_the_wipe_edge_is_dragged(app):
    app.press("W")
    assert [shade(app.frames()[0], at) for at in (0.2, 0.4, 0.6)] == pytest.approx([60, 60, 200], abs=3)
    frame = app.canvas.arrangement.places[0].frame.toRect()
    app.drag(app.canvas, frame.center(), QPoint(frame.left() + frame.width() * 3 // 10, frame.center().y()))
    assert [shade(app.frames()[0], at) for at in (0.2, 0.4, 0.6)] == pytest.approx([60, 200, 200], abs=3)
    assert app.numbers()[0] == 37


def test_ghost_mixes_by_its_opacity(app):
    app.press("H")
    assert shade(app.frames()[0]) == pytest.approx(130, abs=3)
    app.window.bay.views.slider.setValue(25)
    assert (shade(app.frames()[0]), app.numbers()[0]) == (pytest.approx(95, abs=3), 37)


def test_flip_changes_sides_in_place_by_key_or_click(app):
    app.press("F")
    shades = [shade(app.frames()[0])]
    app.press("F")
    shades.append(shade(app.frames()[0]))
    app.click(app.canvas)
    assert ([*shades, shade(app.frames()[0])], app.numbers()[0]) == (pytest.approx([200, 60, 200], abs=3), 37)


def dotted(x, value=148):
    def draw(_):
        pixels = np.full((720, 1280, 3), 128, np.uint8)
        pixels[360, x] = value
        return pixels

    return draw


def test_difference_shows_one_original_pixel_with_gain_however_small_the_view(launch, project):
    two_clips(project, dotted(0, 128), dotted(901), 3, (1280, 720), options=LOSSLESS)
    app = launch()
    app.press("M", "D")
    app.until(
        lambda: app.player.showing.shots[0].pixels.shape[1] == app.player.showing.shots[1].pixels.shape[1] == 1280
    )
    frame = app.frames()[0][..., 1]
    rows, columns = np.nonzero(frame)
    assert 1 <= len(rows) <= 4
    assert (columns.mean() / frame.shape[1], int(frame.max())) == (
        pytest.approx(901 / 1280, abs=0.01),
        pytest.approx(80, abs=5),
    )
    app.window.bay.views.slider.setValue(0)
    assert int(app.frames()[0].max()) == pytest.approx(20, abs=2)


def test_zoom_and_pan_are_linked_and_crisp(launch, project):
    two_clips(project, dotted(640, 255), dotted(642, 255), 3, (1280, 720), options=LOSSLESS)
    app = launch()
    app.press("M", *["Ctrl+="] * 4)
    app.until(lambda: all(shot.pixels.shape[1] == 1280 for shot in app.player.showing.shots))

    def dots():
        found = [np.nonzero(np.abs(frame[..., 1].astype(int) - 128) > 4) for frame in app.frames()]
        assert [len(rows) for rows, _ in found] == [16, 16]
        return [int(columns.min()) for _, columns in found]

    a, b = dots()
    assert b - a == 2 * 4
    center = app.canvas.arrangement.places[1].frame.center().toPoint()
    app.drag(app.canvas, center, center + QPoint(30, 0))
    assert dots() == [a + 30, b + 30]
    app.click(app.window.bay.views.zoom)
    assert app.canvas.options.zoom is None


def test_full_colour_resolution_survives_in_a_444_clip(launch, project):
    def stripes(_):
        pixels = np.zeros((90, 168, 3), np.uint8)
        pixels[:, ::2, 0] = pixels[:, 1::2, 2] = 255
        return pixels

    two_clips(project, stripes, stripes, 3, pix_fmt="yuv444p", options=LOSSLESS)
    app = launch()
    app.press("Ctrl+=")
    app.until(lambda: app.player.full and app.player.showing.shots[0].pixels.shape[1] == 168)
    assert np.abs(app.player.showing.shots[0].pixels.astype(int) - stripes(0)).max() <= 3


def test_alignment_nudge_swap_and_removal(app):
    aligning = app.window.bay.aligning
    seen = app.watch()
    aligning.menu.aboutToShow.emit()
    app.pick_from(aligning.menu, "Both at Their First jump")
    assert (app.numbers(), aligning.offset.text()) == ([37, 45], "B −8 at jump")
    app.press(".", "Right")
    assert (app.numbers(), aligning.offset.text()) == ([38, 45], "B −7")
    app.press("S")
    assert app.numbers() == [45, 38]
    app.press("Home", "Shift+Right")
    assert app.numbers() == [10, 3]
    app.click(aligning.offset)
    assert (app.numbers(), aligning.offset.isVisible()) == ([10, 10], False)
    assert {b - a for _, (a, b) in seen} <= {8, 7, -7, 0}


def hopping(height, start=20, scroll=0):
    noise = np.random.default_rng(0).integers(30, 90, (45, 400, 1), np.uint8).repeat(4, 0).repeat(4, 1).repeat(3, 2)

    def draw(index):
        pixels = noise[:, index * scroll : index * scroll + 320].copy()
        rise = int(height * max(np.sin(min(max(index - start, 0) / 40, 1) * np.pi), 0))
        pixels[150 - rise : 160 - rise, index * 2 : index * 2 + 10] = 255
        return pixels

    return draw


def test_the_first_differing_event_and_picture(launch, project):
    def two_pixels_higher(index):
        pixels = hopping(0)(index)
        if index >= 40:
            pixels[148:150, index * 2 : index * 2 + 10] = 255
        return pixels

    two_clips(project, hopping(0), two_pixels_higher, size=(320, 180))
    app = launch()
    app.press("E")
    assert app.player.showing.tick == 22
    app.press("P")
    app.until(lambda: app.player.showing.tick == 40 and not app.window.bay.busy)
    assert [tick for tick, level in app.window.bay.differences.levels if level] == list(range(40, 112))


def test_the_same_run_encoded_twice_or_at_another_stride_is_no_difference(launch, project):
    draw = hopping(80)
    write_run(project, "g/s/a", write_clip(project / "a.mp4", size=(320, 180), draw=draw, options={"crf": "18"}))
    strided = write_clip(project / "b.mp4", range(38), 20, (320, 180), draw=lambda index: draw(index * 3))
    write_run(project, "g/s/b", strided, minute=1, capture_stride=3)
    app = launch()
    app.press("P")
    app.until(lambda: "are the same" in app.notices)


def test_the_strobe_draws_both_arcs_in_their_colours(launch, project):
    two_clips(project, hopping(60), hopping(120), size=(320, 180))
    app = launch()
    app.press("T")
    app.until(lambda: not app.window.bay.busy)
    frame = app.frames()[0].astype(int)
    tops = []
    for color in (theme.DARK.a, theme.DARK.b):
        lit = np.abs(frame - list(bytes.fromhex(color[1:]))).max(axis=2) < 30
        assert np.count_nonzero(np.diff(lit.any(axis=0).astype(int)) == 1) >= 5
        tops.append(np.nonzero(lit)[0].min() * 180 / len(frame))
    assert tops == pytest.approx([90, 30], abs=5)


def test_the_strobe_says_when_the_camera_moves(launch, project):
    two_clips(project, hopping(60, scroll=3), hopping(120, scroll=3), size=(320, 180))
    app = launch()
    app.press("T")
    app.until(lambda: "fixed camera" in str(app.canvas.renderer.still))


def test_a_loop_range_holds_play_in_both_directions(app):
    app.press("I", "Shift+Right", "O")
    for key, direction in (("J", -1), ("L", 1)):
        seen = app.watch()
        app.press(key)
        app.until(lambda seen=seen: len(seen) > 25)
        app.press("K")
        assert all(37 <= tick <= 47 and shown == [tick, tick] for tick, shown in seen)
        assert np.median(np.sign(np.diff([tick for tick, _ in seen]))) == direction
    app.press("Shift+R", "K")
    assert app.player.transport.loop_range == (22, 65)


def test_pressing_l_again_is_faster_until_the_pause(app):
    app.press("R", "L", "L")
    assert app.player.transport.speed == 2
    app.press("K")
    assert app.player.transport.speed == 1


def test_the_timeline_zooms_about_the_playhead_and_follows_it(app):
    app.press("Z", "Z")
    first, last = app.timeline.in_view
    assert (last - first, first < 37 < last) == (28, True)
    app.click(app.timeline, QPoint(round(app.timeline.x_of(40)), 8))
    assert app.numbers() == [40, 40]
    app.press("End")
    assert app.timeline.in_view == (84, 112)


def test_matched_events_show_their_differences_and_a_click_goes_there(app):
    table = app.drawer.matches
    app.drawer.setCurrentWidget(table)
    assert [(each.name, each.a, each.b, each.ticks) for each in table.rows] == [
        ("land 1", 9, 9, 0),
        ("jump 1", 22, 30, 8),
        ("span 1", 22, 30, 4),
        ("land 2", 53, 65, 12),
    ]
    for column, tick in ((0, 53), (2, 65)):
        app.click(table.viewport(), table.visualRect(table.model().index(3, column)).center())
        assert number_in(app.frames()[0]) == tick


def test_the_stripe_is_what_both_slots_have_cached_and_clear_spares_the_bay(app, home):
    app.until(lambda: app.player.full)
    assert app.player.cached_ticks() == [(0, 112)]
    app.player.set_budgets(2 * (16 + 30) * 168 * 90 * 3, 1 << 30)
    app.until(lambda: app.player.full)
    ((first, last),) = app.player.cached_ticks()
    assert (last - first + 1, first <= 37 <= last) == (16, True)
    app.press("Shift+A", "Ctrl+,")
    app.qtbot.mouseClick(app.window.findChild(CachesDialog).clear, Qt.MouseButton.LeftButton)
    app.until(lambda: list((home / "cache/clips").iterdir()) == [app.player.clips[1].playable.path])


def test_every_key_is_on_the_sheet_and_means_one_thing(app):
    app.press("F1")
    sheet = app.window.findChild(Sheet).toPlainText()
    specs = [each for items in MENUS.values() for each in specs_in(items) if each.keys]
    keys = [key for spec in specs for key in spec.keys.split()]
    assert len(keys) == len(set(keys))
    assert [spec.text for spec in specs if spec.text.rstrip("…") not in sheet] == []
