"""Pages as games make them: a bare canvas, keys that are polled, controls that are no buttons, and endings."""

from contextlib import closing
from pathlib import Path

import pytest

from runbox_desktop.core.errors import Refusal
from tests.playtest import games
from tests.playtest.test_findings import ONE, found

pytestmark = [pytest.mark.engine, pytest.mark.usefixtures("chromium_program")]

CANVAS = """<canvas id="stage" width="300" height="200" tabindex="0"></canvas><script>
const held = new Set();
stage.onkeydown = (event) => held.add(event.code);
stage.onkeyup = (event) => held.delete(event.code);
setInterval(() => {
  if (held.has("KeyD")) stage.getContext("2d").fillRect(0, 0, 50, 50);
  if (held.has("KeyD") && held.has("Space")) console.error("through the ceiling");
}, 50);
</script>"""
CARDS = """<style>.card { cursor: pointer }</style><p id="said">Pick one</p>
<div class="card" id="oak">Oak<div style="height: 4px"></div></div>
<p>or <span class="card" id="elm">Elm</span> or <b id="ash">Ash</b> or <i id="yew">Yew</i></p>
<div class="card" style="display: none">Hidden</div>
<nav><button>Options</button><span class="card">Share</span></nav><button>Delete save</button><button>Rest</button>
<script>addEventListener("click", (event) => (said.textContent = `Took ${event.target.id}`))</script>"""
RESTLESS = """<style>@keyframes spin { to { rotate: 360deg } }</style><p style="animation: spin 1s infinite">*</p>
<p id="clock"></p><div id="bar" style="height: 9px"></div><canvas id="lamp" width="40" height="40"></canvas>
<button onclick="this.textContent = 'Lit'">Light</button><script>
let frame = 0;
setInterval(() => {
  clock.textContent = `Time ${++frame}`;
  bar.style.width = `${frame}px`;
  Object.assign(lamp.getContext("2d"), { fillStyle: `hsl(${frame * 7} 90% 50%)` }).fillRect(0, 0, 40, 40);
}, 100);
</script>"""


def page(project, html, **keys):
    (project / "index.html").write_text(f"<!doctype html>{html}", "utf-8")
    games.describe(project, driver="web", folder=".", timeout=30, **keys)


def test_a_bare_canvas_that_needs_focus_and_polls_its_keys_is_played(runbox, project):
    page(project, CANVAS, keys=["d+Space"], avoid=["html"], shrink_seconds=3600)
    report = runbox("playtest", "g", *ONE, "--max-actions", 3)
    assert (found(report), report["warnings"]) == ([("error", "reproduced", "press d+Space")], [])
    folder = Path(report["playtest_dir"])
    picture = (folder / "report.md").read_text("utf-8").rpartition("](")[2].partition(")")[0]
    assert (folder / picture).read_bytes().startswith(b"\x89PNG")


def test_keys_are_let_go_and_leave_the_clicks(project):
    page(project, CANVAS, keys=["d", "Space"])
    with closing(games.opened(project)) as game:
        assert {"press d", "click 160,120"} <= set(game.start(1, "explorer").actions)
        assert game.act("press NoSuchKey") is None
        assert [list(game.act(each).troubles) for each in ("press d", "press Space")] == [[], []]


def test_what_looks_clickable_or_is_added_is_offered_and_what_is_avoided_is_not(project):
    page(project, CARDS, controls=["#ash", "Yew"], avoid=["nav", "delete save"])
    with closing(games.opened(project)) as game:
        trees = [f'click generic "{name}"' for name in ("Oak", "Elm", "Ash", "Yew")]
        assert game.start(1, "explorer").actions == ['click button "Rest"', *trees, "wait"]
        for action, name in zip(trees, ("oak", "elm", "ash", "yew"), strict=True):
            assert f"Took {name}" in game.act(action).text
        assert game.act('click button "Delete save"') is None


def test_a_setup_is_played_first_and_one_that_misses_says_what_there_is(project):
    page(project, CARDS, setup=['click generic "Elm"'])
    with closing(games.opened(project)) as game:
        assert "Took elm" in game.start(1, "explorer").text
        game.config = game.config.model_copy(update={"setup": ['click button "Start"']})
        with pytest.raises(Refusal, match='offers: click button "Options"'):
            game.start(1, "explorer")


@pytest.mark.parametrize(
    ("last_page", "keys", "ended"),
    [
        ("Fin. <button>Credits</button>", {"ends": "^Fin"}, "game-over"),
        ("They sleep. THE END", {}, "game-over"),
        ("At the end of the hall it is dark.", {}, "dead-end"),
    ],
)
def test_an_ending_is_no_dead_end(runbox, project, last_page, keys, ended):
    page(project, f"""<button onclick="document.body.innerHTML = '{last_page}'">On</button>""", **keys)
    report = runbox("playtest", "g", *ONE, "--max-actions", 6)
    assert (report["playthroughs"][0]["ended"], len(report["findings"])) == (ended, int(ended == "dead-end"))


def test_an_animation_is_not_news_and_a_click_is(project):
    page(project, RESTLESS)
    with closing(games.opened(project)) as game:
        screens = [game.start(1, "explorer"), game.act("wait"), game.act("idle"), game.act('click button "Light"')]
    assert len({each.state for each in screens}) == 4
    assert [each.sight == screens[0].sight for each in screens] == [True, True, True, False]


def test_a_page_that_only_moves_by_itself_was_not_played(runbox, project):
    page(project, RESTLESS, keys=["x"], avoid=["html"])
    report = runbox("playtest", "g", *ONE, "--max-actions", 2)
    assert (report["findings"], [each["code"] for each in report["warnings"]]) == ([], ["input-changed-nothing"])
