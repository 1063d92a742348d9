import threading
from contextlib import closing

import pytest

from runbox_desktop.sources.playtest.drivers import web_tree
from tests.playtest import games
from tests.playtest.test_findings import ONE, found, steps_of

TREE = """- generic [active] [ref=e49]:
  - 'button "Go \\"x\\": y" [ref=e50]'
  - textbox "Password" [ref=e52]: abc
  - generic [ref=e54] [cursor=pointer]: New Game
  - generic [ref=e55] [cursor=pointer]: New Game
  - button "no" [disabled] [ref=e56]
  - link "away" [ref=e59] [cursor=pointer]:
    - /url: https://example.invalid/"""


def test_controls_are_named_so_that_an_action_outlasts_its_ref():
    controls = web_tree.controls_in(TREE, "http://home")
    actions = web_tree.actions_on(controls, "")
    assert actions[:4] == [
        'click button "Go \\"x\\": y"',
        'type textbox "Password" {password}',
        'click generic "New Game"',
        'click generic "New Game" #2',
    ]
    assert '"Password" [ref=e2]' in web_tree.with_refs(TREE, controls)
    assert [web_tree.by_name(each, actions) for each in ("type e2 hi", "click e4", "click e99")] == [
        'type textbox "Password" hi',
        actions[3],
        "click e99",
    ]


@pytest.mark.engine
@pytest.mark.timeout(700)
def test_a_web_games_five_faults_are_found_and_the_mended_game_has_none(chromium_program, runbox, project):
    with games.tower(project):
        report = runbox("playtest", "g", "--personas", "completionist")
    assert [(kind, way.replace("click button ", "").replace('"', "")) for kind, _, way in found(report)] == [
        ("dead-end", "Stairs Up Jump"),
        ("error", "Pray"),
        ("error", "Ring Ring Ring"),
        ("error", "Stairs Read"),
        ("hang", "Stairs Up Gaze"),
    ]
    with games.tower(project, "--mended"):
        mended = runbox("playtest", "g", *ONE)
    assert (mended["findings"], any("404 /missing" in step.notes for step in steps_of(mended))) == ([], True)


@pytest.mark.engine
def test_a_page_plays_the_same_for_a_seed_and_stays_where_it_is(chromium_program, runbox, project):
    reached = []
    with games.server(lambda path, *_: reached.append(path) or (200, "elsewhere")) as elsewhere:
        (project / "index.html").write_text(
            f"""<button onclick="location = '{elsewhere}'">Go</button>
            <button onclick="window.open('{elsewhere}')">Pop</button>
            <a href="runbox.toml" download>Get</a><p></p><script>onkeydown = () =>
            document.querySelector("p").append(Math.random(), " ", Date.now(), " ",
              __RUNBOX_PLAYTEST__.seed)</script>"""
        )
        games.describe(project, driver="web", folder=".", keys=["Escape"])
        one, two = (runbox("playtest", "g", *ONE, "--max-actions", 14) for _ in range(2))
    assert (steps_of(one), reached, one["findings"]) == (steps_of(two), [], [])
    assert "paragraph" in steps_of(one)[-1].text


@pytest.mark.engine
def test_a_page_that_does_not_answer_well_is_refused(chromium_program, runbox, project):
    with games.server(lambda *_: (503, "down")) as url:
        games.describe(project, driver="web", url=url)
        assert "answers 503" in runbox.refusal("playtest", "g")
    assert "can't be opened" in runbox.refusal("playtest", "g")


@pytest.mark.engine
def test_a_late_answer_is_waited_for_and_one_that_never_comes_is_no_hang(chromium_program, runbox, project):
    over = threading.Event()

    def answer(path, *_):
        if path == "/":
            return 200, """<button onclick="fetch('/late'); fetch('/never')">Save</button>"""
        over.wait({"/late": 1.5, "/never": 60}.get(path, 0))
        return (500 if path == "/late" else 404), ""

    with games.server(answer) as url:
        games.describe(project, driver="web", url=url, timeout=3)
        try:
            with closing(games.opened(project)) as game:
                game.start(1, "explorer")
                screen = game.act('click button "Save"')
        finally:
            over.set()
    assert (screen.ended, [each.title for each in screen.troubles]) == ("", ["The server answered 500 /late"])
