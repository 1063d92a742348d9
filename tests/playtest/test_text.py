"""What a text game may print, and wait for."""

from contextlib import closing

import pytest

from runbox_desktop.sources.playtest.drivers.questions import answers_to, key_for_pager
from tests.playtest import games
from tests.playtest.test_findings import ONE, found, steps_of

ESCAPES = ["\x1b(B", "\x1b7", "\x1b8", "\x1b=", "\x1bM", "\x1b#5", "\x1b[38:5:9m", "\x1b[>4;2m", "\x1b[2 q"]
STRINGS = ["\x1b]0;Title\x07", "\x1b]8;;file\x1b\\", "\x1bP+q54\x1b\\"]


def test_no_escape_sequence_hides_the_prompt_or_stays_in_the_text(project):
    codes = "".join(ESCAPES + STRINGS)
    games.script(project, f"while True: print({codes!r} + input({f'{codes}>{codes} '!r}).upper())")
    with closing(games.opened(project)) as game:
        game.start(1, "explorer")
        assert game.act("look").text == "LOOK"


@pytest.mark.parametrize(
    "line",
    ["[MORE]", "--More--(40%)", "<more>", "*** MORE ***", "More...", "Press any key to continue . . .", "[Hit RETURN]"],
)
def test_a_pager_is_known(line):
    assert key_for_pager(f"A page.\n{line} ") == b"\n"


@pytest.mark.parametrize("line", ["more", "There is no more.", "You press enter on the keypad.", "More gold?", ""])
def test_other_words_are_no_pager(line):
    assert key_for_pager(line) is None


@pytest.mark.parametrize("prompt", ["^> ", None])
def test_the_pages_of_a_reply_are_turned_and_joined(project, prompt):
    pages = "print('A'); input('-- more --'); print('B'); input('Press Enter.\\n'); print('C')"
    games.script(project, f"while True: input('> '); {pages}", prompt=prompt)
    with closing(games.opened(project)) as game:
        game.start(1, "explorer")
        screen = game.act("read")
    assert (screen.text.split(), screen.ended) == (["A", "B", "C"], "")


@pytest.mark.parametrize(
    ("page", "is_turned"),
    [
        ("This will erase your\nsaved game.", False),
        ("Your save is overwritten.", False),
        ("Commands: look, save, load, reset.", True),
        ("Save the kingdom before the plague wipes it out.", True),
        ("You wipe your brow. That is progress.", True),
    ],
)
def test_a_page_that_warns_of_losing_saves_is_not_turned(project, page, is_turned):
    turning = f"print({page!r}); input('Press Enter to continue'); open('turned', 'w').close(); print('Done.')"
    games.script(project, f"while True: input('> '); {turning}", prompt="^> ")
    with closing(games.opened(project)) as game:
        game.start(1, "explorer")
        screen = game.act("new")
    assert (project / "turned").exists() == is_turned
    assert (screen.ended, len(screen.notes)) == (("", 0) if is_turned else ("game-over", 1))


def test_a_playtest_says_that_it_stopped_at_such_a_page(runbox, project):
    games.script(project, "while True: input('> '); print('We now delete your save.'); input('[MORE]')", prompt="^> ")
    report = runbox("playtest", "g", "--personas", "explorer", "--playthroughs", 1)
    assert [each["code"] for each in report["warnings"]] == ["stopped-at-saves"]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Jump? [Y/n]", ("y", "n")),
        ("Please answer yes or no.", ("yes", "no")),
        ("It is deep. Do you want to jump?", ("yes", "no")),
        ("Overwrite the old game? (y/n)", ("n",)),
        ("This will erase your saved game.\nAre you sure? (y/n)", ("n",)),
        ("Your progress will be lost. Go on? (yes/no)", ("no",)),
        ("Slot 1 will be overwritten. OK? (y/n)", ("n",)),
        ("Deleting slot 1. OK? (y/n)", ("n",)),
        ("Erase which slot?\n1) Ada\n2) Bo", ()),
        ("Save to which slot?\n1) Ada\n2) Bo", ()),
        ("Game saved. Progress: 20%\n1. Hunt\n2. Travel\n(Type SAVE at any time.)", ("1", "2")),
        ("You saved the cat.\nDo you open the door? (y/n)", ("y", "n")),
        ("What do you want to take?", ()),
        ("1) Fight\n2) Delete a save\n 3. Run", ("1", "3")),
        ("[1] Buy  [2] Sell", ("1", "2")),
        ("You have 12. That is all.", ()),
    ],
)
def test_the_answers_that_a_text_offers(text, answers):
    assert answers_to(text) == answers


@pytest.mark.slow
def test_a_persona_answers_a_question_and_a_menu_that_its_actions_do_not_cover(runbox, project):
    game = """
while True:
    if input("> ") == "a" and input("Open the box? (y/n) ") == "y":
        print("1) A coin\\n2) A snake")
        assert input("> ") != "2", "bitten"
    print("A box.")
"""
    games.script(project, game)
    report = runbox("playtest", "g", "--personas", "explorer", "--playthroughs", 1)
    assert found(report) == [("crash", "reproduced", "a y 2")]


def test_yes_is_never_typed_at_a_question_about_saves_unless_it_is_an_action(project):
    game = """
import os
while True:
    line = input("> ")
    if line == "a" and input("This will erase your saved game.\\nAre you sure? (y/n) ") == "y":
        os.remove("save.dat")
    print("A room.")
"""
    (project / "save.dat").touch()
    for actions, is_kept in ((["a"], True), (["a", "y"], False)):
        games.script(project, game, actions=actions)
        with closing(games.opened(project)) as opened:
            opened.start(1, "explorer")
            opened.act("a")
            assert (opened.act("y") is None, (project / "save.dat").exists()) == (is_kept, is_kept)


def test_a_persona_begins_with_what_the_screen_names(runbox, project):
    game = "print('Dial 42.')\nwhile True: print(input('> '))"
    games.script(project, game, actions=[str(each) for each in range(30, 50)])
    assert steps_of(runbox("playtest", "g", *ONE, "--max-actions", 1))[1].action == "42"


def test_a_hang_in_the_middle_of_a_line_quotes_it_and_points_to_prompt(project):
    games.script(project, "input('> ')\ninput('Your name: ')", timeout=1)
    with closing(games.opened(project)) as game:
        game.start(1, "explorer")
        (trouble,) = game.act("a").troubles
    assert "“Your name:”, add that to prompt" in trouble.title


def test_seconds_that_limit_nothing_are_not_taken_in_silence(project, runbox):
    games.script(project, "while True: print(input('> '))")
    _, _, complaints = runbox.bare("playtest", "g", *ONE, "--max-actions", 2, "--max-seconds", 5, "--root", project)
    assert "--max-seconds limits only a model" in complaints
