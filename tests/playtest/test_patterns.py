"""No pattern of a user's holds up a playtest."""

import json

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.brief import noise_test
from runbox_desktop.sources.playtest.patterns import SearchLimit, UserPattern, checked_pattern
from tests.playtest import games

ENDLESS = r"(\w|\w\w|\s)+ died\d"
LINE = "Nobody died " + "You are standing at the end of a road before a small brick building " * 3 + "! died1"
GAME = f"print({LINE!r})\nwhile True: input('> ')"


@pytest.mark.parametrize("key", ["ends", "prompt"])
def test_a_pattern_that_backtracks_without_end_is_stopped(runbox, project, key):
    games.script(project, GAME, timeout=0.2, **{key: ENDLESS})
    assert "took more than 0.2 s" in runbox.refusal("playtest", "g")


def test_words_before_died_are_looked_for_in_an_ordinary_line():
    pattern = UserPattern(r"(\w+\s*)+ died", SearchLimit(5, lambda: None))
    assert not pattern.is_in("You are standing at the end of a road before a small brick building.")
    assert pattern.is_in("You have died")


def test_expected_noise_is_stopped_too():
    with pytest.raises(Refusal, match="took more than"):
        noise_test(f"/{ENDLESS}/i", SearchLimit(0.05, lambda: None))(LINE)


def test_ctrl_c_during_a_search_ends_the_playtest_as_ctrl_c():
    pressed = iter([False, True])

    def check_cancelled():
        if next(pressed):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        UserPattern(ENDLESS, SearchLimit(0.05, check_cancelled)).is_in(LINE)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("a{99999999999}", "repeats something"),
        ("((a{999}){999}){999}", "repeats something"),
        ("a{0,99999999999}", "no regular expression"),
        pytest.param("(" * 2000 + ")" * 2000, "nest too deeply", id="deep"),
        ("(", "no regular expression"),
    ],
)
def test_a_pattern_that_cannot_be_compiled_is_refused(runbox, project, pattern, cause):
    games.script(project, GAME, prompt=pattern)
    assert cause in runbox.refusal("playtest", "g")
    (project / "brief.json").write_text(json.dumps({"expected_noise": [f"/{pattern}/"]}))
    games.script(project, GAME, brief="brief.json")
    assert cause in runbox.refusal("playtest", "g")


def test_many_small_counts_are_no_fault():
    assert checked_pattern(r"\d{4}-\d{2}-\d{2} ={80}\n-{80}\n[({]{99}")
