import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from runbox_desktop.ui.dialogs.game import GameDialog
from tests.kit import jump, write_run
from tests.ui.driver import pixels_of


@pytest.fixture
def app(launch, project, clips):
    write_run(
        project, "g/s/a", clips("plain.mp4"), events=jump(100), claims={"reach": 80}, tuning={"gravity": 900, "run": 2}
    )
    write_run(
        project, "g/s/b", clips("plain.mp4"), events=jump(126, end=60), minute=1, tuning={"gravity": 700, "run": 2}
    )
    return launch()


def on_lane(app, slot, tick, beside=0):
    return QPoint(round(app.timeline.x_of(tick)) + beside, round(app.timeline.lane(slot).box.center().y()))


def test_the_buttons_move_the_pair(app):
    buttons = app.window.bay.controls.buttons
    for name, tick in (
        ("forward-10", 10),
        ("forward", 11),
        ("back", 10),
        ("marker-forward", 22),
        ("back-10", 12),
        ("first", 0),
    ):
        app.click(buttons[name])
        assert (app.numbers(), app.window.bay.controls.tick.text()) == ([tick, tick], str(tick))


def test_dragging_and_the_wheel_scrub(app):
    app.drag(app.timeline, on_lane(app, 0, 80), on_lane(app, 0, 95))
    assert app.numbers() == [95, 95]
    at, none = QPointF(50, 50), Qt.KeyboardModifier.NoModifier
    for _ in range(4):
        turn = QWheelEvent(
            at, at, QPoint(), QPoint(0, 60), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(app.canvas, turn)
    app.settle()
    assert app.numbers() == [93, 93]


def test_play_loops_until_it_is_paused(app):
    app.go(105)
    app.press("R", "Space")
    app.until(lambda: app.player.showing.tick < 100)
    app.press("Space")
    assert not app.player.transport.playing
    assert app.numbers() == [app.player.transport.tick] * 2


def test_a_marker_tells_its_details_and_a_click_goes_to_its_tick(app):
    near = on_lane(app, 1, 60, beside=5)
    assert app.timeline.describe(QPointF(near)) == "land at tick 60: x 258.0, y 300.0"
    assert app.timeline.describe(QPointF(on_lane(app, 0, 40))) == "Measured span 22–53: 100.0"
    app.click(app.timeline, near)
    assert app.numbers() == [60, 60]
    strip = app.canvas.renderer.strip(app.canvas.arrangement, 0)
    app.click(app.canvas, QPoint(round(strip.x_of(22)) + 5, round(strip.box.center().y())))
    assert app.numbers() == [22, 22]


def test_the_legend_hides_a_kind_from_the_lanes_and_from_the_marker_keys(app):
    def stops():
        app.press("Home")
        return sorted({app.press("Alt+Right") or app.player.showing.tick for _ in range(5)})

    def color_at_first_landing():
        at = on_lane(app, 0, 9)
        return pixels_of(app.timeline.grab().toImage())[at.y() - 2, at.x()].tolist()

    before = color_at_first_landing()
    assert stops() == [9, 22, 53, 60]
    app.click(app.window.bay.legend.buttons["land"])
    assert stops() == [22]
    assert color_at_first_landing() != before


def test_a_rare_event_can_be_hit_among_thousands(launch, project):
    steps = [{"frame": tick, "name": "step", "x": tick, "y": 0} for tick in range(6000)]
    write_run(project, "g/s/b", frames=6000, events=[*steps, {"frame": 4321, "name": "death"}])
    app = launch()
    app.click(app.timeline, on_lane(app, 1, 4321, beside=3))
    assert app.player.showing.tick == 4321


def test_deltas_follow_a_swap_and_an_eject(app):
    text = " ".join(app.deltas.split())
    assert "jump to land, x 100.0 126.0 +26.0 claimed 80.0 — —" in text
    assert "Tuning gravity 900 700 −200 Show 3 unchanged rows" in text
    app.window.deltas.followed.emit("fold")
    assert "Events land 2 2 0" in " ".join(app.deltas.split())
    app.press("S")
    assert app.labels == ["b", "a"]
    assert "−26.0" in app.deltas
    app.press("Shift+A")
    assert app.labels == [None, "a"]
    assert "26.0" not in app.deltas


def test_a_game_setting_moves_the_pictures_and_is_remembered(app, launch):
    app.go(10)
    app.press("Ctrl+T")
    dialog = app.window.findChild(GameDialog)
    dialog.start_kind.setCurrentIndex(1)
    app.click(dialog.ok)
    assert app.numbers() == [9, 9]
    app.close()
    assert launch(tick=10).numbers() == [9, 9]


def test_a_picture_that_arrives_between_g_and_the_first_digit_does_not_change_where_it_goes(launch, project, clips):
    write_run(project, "g/s/long", clips("one-keyframe.mp4"), frames=600)
    app = launch()
    app.player.go(555)
    app.qtbot.keyClicks(app.window.focusWidget(), "g")
    app.settle()
    app.player.shown.emit()
    app.qtbot.keyClicks(app.window.focusWidget(), "214")
    app.press("Return")
    assert app.player.showing.tick == 214


def test_two_changed_values_are_warned_of_unless_guide_me_chose_them(app, project):
    write_run(project, "g/s/c", minute=2, tuning={"gravity": 800, "run": 3})
    app.click_row("g/s/c")
    assert "2 tuning values changed" in app.deltas
    app.window.deltas.is_guided = lambda: True
    app.window.deltas.refresh()
    assert "2 tuning values changed" not in app.deltas
