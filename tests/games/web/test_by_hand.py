"""The game in a window. The person is played by the browser's own input, which the page takes for a real one."""

import queue
from contextlib import closing

import pytest

from runbox_desktop.games.live_game import Ended
from runbox_desktop.games.protocol import InHand, NeedsRestart, Pressed
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.games.web.game import WebGame
from runbox_desktop.services.by_hand.replays import Replays
from runbox_desktop.services.editing.playing_on import play_on
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress
from tests.games.web.small_page import WALKER, harness_in, write

pytestmark = pytest.mark.usefixtures("browser")


def test_values_change_in_hand_and_our_keys_name_their_turn(project, display):
    script = WALKER + "const RULES = Object.freeze({ lives: 3 });"
    write(project, {"game.js": script}, tuning={"speed": "game.js:SPEED", "lives": "game.js:RULES.lives"})
    heard = queue.Queue()
    with closing(harness_in(project).by_hand(project, heard.put)) as game:
        game.start(Take("go", {}, "", 1), 1, "A", Watch())
        assert heard.get(timeout=120) == InHand(kind="in_hand", turn=1)
        game.change({"speed": 90}, 2, "B")
        assert heard.get(timeout=120) == InHand(kind="in_hand", turn=2)
        game.change({"speed": 30, "lives": 5}, 3, "A")
        assert heard.get(timeout=120) == NeedsRestart(kind="needs_restart", turn=3)
        tab = game._tab
        # Our keys count from the first tick on, which waits for the window's first frame.
        tab.evaluate("new Promise((done) => setTimeout(done, 50))", lambda: None)
        tab._browser.run(tab._page.keyboard.press("F7"))
        assert heard.get(timeout=120) == Pressed(kind="pressed", button="better", turn=2)
        tab._browser.run(tab._page.close())
        assert heard.get(timeout=120) == Ended("The game was closed.")


def test_a_person_who_holds_the_tapes_key_in_the_countdown_plays_on_without_a_gap(project, display, monkeypatch):
    # The page asks for the key in the countdown, and no tick passes until the person has pressed it.
    script = WALKER + """setTimeout(() => __runbox.loading(new Promise((done) => (window.goOn = done))), 100);
      setTimeout(() => location.reload(), 340);"""  # fmt: skip
    write(project, {"game.js": script}, tape="ticks = 60\n[hold]\nArrowRight = [[2, 40]]\nArrowUp = [[3, 40]]\n")
    gather, labels = WebGame._gather, []

    def press_when_asked(game, report):
        tab = game._tab
        if tab.evaluate("typeof goOn", lambda: None) == "function":
            labels.append(tab.evaluate("document.querySelector('runbox-label').textContent", lambda: None))
            tab._browser.run(tab._page.keyboard.down("ArrowRight"))
            tab.evaluate("goOn(), (goOn = null)", lambda: None)
        gather(game, report)

    monkeypatch.setattr(WebGame, "_gather", press_when_asked)
    harness = harness_in(project)
    tape = Tape.read(harness.tape_path("go"))
    tape = play_on(Project.at(project), harness, Take("go", {}, "", 1), tape, 12, Progress(), lambda *_: None)
    assert tape.holds == {"ArrowRight": [Hold(2, 21)], "ArrowUp": [Hold(3, 12)]}
    assert labels == ["Your turn in 0.1"]


def test_a_value_that_is_read_once_after_loading_is_not_set_on_the_running_game(project):
    script = WALKER.replace("? SPEED", "? SPEED * boost").replace(
        "let isHeld", "const BOOST = 1; let boost; setTimeout(() => (boost = BOOST), 50); let isHeld"
    )
    write(project, {"game.js": script}, tuning={"speed": "game.js:SPEED", "boost": "game.js:BOOST"})
    replays, take = Replays(harness_in(project), project / ".runbox"), Take("go", {}, "", 1)
    assert [replays.is_live(take, name, 2, Watch()) for name in ("speed", "boost")] == [True, False]
