"""What the window shows when a project opens."""

import subprocess
import sys

import pytest

from tests import kit
from tests.kit import write_run


def pair(project, clips):
    for minute, name in enumerate(("stock", "poppy")):
        write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=minute)


def test_every_pane_shows_the_first_pair(launch, project, clips, runbox):
    pair(project, clips)
    runbox("verdict", "set", "poppy", "liked", "--note", "springy")
    app = launch()
    app.until(lambda: getattr(app.tree.current, "label", None) == "poppy")
    assert app.verdict.notes[1].toPlainText() == "springy"
    assert "The events are the same" in app.deltas
    assert "g/s/poppy" in app.card
    assert app.window.focusWidget() is app.canvas


@pytest.fixture
def left_off(launch, project, clips):
    pair(project, clips)
    write_run(project, "g/s/newest", clips("plain.mp4"), minute=5)
    app = launch(a="g/s/poppy", b="g/s/stock")
    app.player.set_loop(True, (20, 60))
    app.go(33)
    app.window.commands["follow"].trigger()
    app.close()


def test_the_pair_tick_loop_and_follow_that_were_last_in_use_come_back(left_off, launch):
    app = launch()
    transport = app.player.transport
    assert (app.labels, app.numbers()) == (["poppy", "stock"], [33, 33])
    assert (transport.looping, transport.loop_range, app.window.commands["follow"].isChecked()) == (
        True,
        (20, 60),
        True,
    )


def test_what_is_asked_for_wins_over_what_was_last_in_use(left_off, launch):
    app = launch(b="g/s/newest", tick=5)
    assert (app.labels, app.numbers(), app.player.transport.loop_range) == (["poppy", "newest"], [5, 5], None)


def test_the_newest_pair_opens_when_one_of_the_last_is_gone(left_off, launch, project):
    kit.remove(project / ".harness-out/g/s/stock")
    app = launch()
    assert (app.labels, app.numbers()) == (["poppy", "newest"], [0, 0])


def test_a_blind_pair_is_not_given_away_at_the_next_start(left_off, launch):
    app = launch(a="g/s/poppy", b="g/s/newest")
    app.press("Shift+H")
    app.close()
    assert launch().labels == ["poppy", "stock"]


def test_a_missing_system_library_is_named(project):
    script = (
        "import sys; from runbox_desktop.__main__ import main; "
        "sys.modules['PySide6.QtMultimedia'] = None; sys.exit(main())"
    )
    child = subprocess.run([sys.executable, "-c", script, project], capture_output=True, text=True, timeout=60)
    assert (child.returncode, "QtMultimedia" in child.stderr, "Traceback" in child.stderr) == (2, True, False)


@pytest.mark.parametrize("key", ["D", "Ctrl+="])
@pytest.mark.slow
def test_a_run_that_is_loaded_at_its_first_picture_gets_its_original_pixels(launch, project, clips, key):
    write_run(project, "g/s/early", clips("long.mp4"), frames=200, run_at="2020-01-01T00:00:00Z")
    pair(project, clips)
    app = launch()
    app.press(key)
    app.until(lambda: app.player.full)
    app.click_row("g/s/early")
    app.until(lambda: app.player.full)
    assert app.labels == ["stock", "early"]
