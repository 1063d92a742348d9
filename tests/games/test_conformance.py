"""What every engine of the table must do. A new engine adds a row to WALKERS.

A walker is a game `small` whose `hero` moves `speed` a second to the right while its input is held.
"""

import psutil
import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.protocol import InputChange
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.table import ENGINES, harness_for
from runbox_desktop.games.takes import Take
from runbox_desktop.games.web.kept import KEPT
from runbox_desktop.services.recording.finishing import read_run
from tests.games.godot import small_game
from tests.games.web import small_page

WALKERS = {
    "godot": ("godot_program", small_game.write, "ui_right"),
    "web": ("chromium_program", small_page.write, "ArrowRight"),
}


def test_every_engine_has_a_walker():
    assert WALKERS.keys() == ENGINES.keys()


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.engine) for name in WALKERS])
def right(request, project):
    """Writes the walker, and gives the name of its input."""
    program, write, name = WALKERS[request.param]
    request.getfixturevalue(program)
    write(project)
    yield name
    KEPT.end_all()


@pytest.fixture
def start(right, project):
    harness = harness_for("small", ProjectFile(project).game("small"), project, lambda _: None)
    harness.prepare(Watch())
    folder = project / ".runbox" / "small" / "go" / "run"
    folder.mkdir(parents=True)
    return lambda watch=None, **tuning: harness.run(Take("go", tuning, "", 1, pictures=False), folder, watch or Watch())


def places(played):
    return [round(row["hero.x"], 3) for row in played.rows]


def test_it_plays_the_ticks_that_it_is_asked_for_with_their_inputs_and_values(start, right):
    with start(speed=120) as game:
        assert places(game.play(3, [InputChange(tick=1, name=right, strength=1)])) == [0, 2, 4]
        game.set_values({"speed": 60})
        assert places(game.play(2, [InputChange(tick=4, name=right)])) == [5, 5]


def test_it_goes_back_to_a_bookmark_and_its_held_inputs_go_on(start, right):
    with start(speed=120) as game:
        for inputs in ([InputChange(tick=0, name=right, strength=1)], []):
            game.play(2, inputs)
            game.remember()
        for bookmark, expected in ((0, [6, 8]), (1, [10, 12]), (0, [6, 8])):
            game.go_back(bookmark)
            assert places(game.play(2, [])) == expected
        game.catch_up()


def test_it_plays_a_whole_take_into_a_run_and_tells_its_progress(start, project):
    done = []
    with start(Watch(ticks=lambda *progress: done.append(progress))) as game:
        game.play_take()
    run = read_run(project / ".runbox" / "small" / "go" / "run")
    assert (run.frames, run.tuning, done[-1]) == (60, {"speed": 60}, (60, 60))


def test_it_can_be_cancelled_and_leaves_no_process(start):
    def cancel(*_):
        raise KeyboardInterrupt

    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt), start(Watch(ticks=cancel)) as game:
        game.play_take()
    assert set(psutil.Process().children(recursive=True)) <= before
