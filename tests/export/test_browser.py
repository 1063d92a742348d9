import pytest

from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.page import export_html
from runbox_desktop.export.sides import Side
from runbox_desktop.media.playable import prepare
from tests import kit
from tests.export.reader import READER, reader_at

pytestmark = pytest.mark.engine

STEP = "look(); for (let tick = 1; tick <= 112; tick++) { press('ArrowRight'); await reach(tick); look(); } return seen"
EVERY_TICK = [name for name, how in kit.RECIPES.items() if "draw" not in how and not name.startswith(("stride", "one"))]
# An export encodes every kind of clip anew, so what differs between the kinds shows in one browser.
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.fixture
def side(clips):
    def side(name, offset=0, **fields):
        run, playable = kit.run_of(**fields), prepare(str(clips(name))) if name else None
        return Side(run, Timebase.of(run, playable and playable.clip.timing, GameSetting()), playable, offset)

    return side


@pytest.fixture
def visit(browser, tmp_path):
    def visit(a, b, script):
        export_html(a, b, Verdicts(), tmp_path / "page.html", lambda _: None)
        browser.open(tmp_path / "page.html")
        return browser.run(READER + script)

    return visit


def test_stepping_either_way_over_keyframes_shows_the_picture_of_the_tick(side, visit):
    script = """
    new MutationObserver(look).observe(counter, { childList: true });
    for (let tick = 1; tick <= 22; tick++) { press("ArrowRight"); await reach(tick); }
    press("End"); await reach(112);
    for (let tick = 111; tick >= 98; tick--) { press("ArrowLeft"); await reach(tick); }
    return seen"""
    ticks = [*range(1, 23), *range(112, 97, -1)]
    assert visit(side("plain.mp4"), side("long.mp4"), script) == [[tick, min(tick, 111), tick] for tick in ticks]


@in_chromium
@pytest.mark.parametrize("names", list(zip(EVERY_TICK[::2], [*EVERY_TICK[1::2], "plain.mp4"], strict=False)), ids=str)
def test_stepping_shows_no_wrong_picture(side, visit, names):
    def expected(name, tick):
        if name == "variable-rate.mp4" and tick < 60:
            return tick // 3 * 3
        if name == "dropped.mp4" and tick in (30, 31):
            return 29
        return tick if name == "long.mp4" else min(tick, 111)

    seen = visit(*map(side, names), STEP)
    assert seen == [[tick, *(expected(name, tick) for name in names)] for tick in range(113)]


@pytest.mark.parametrize("name", ["stride3.mp4", "stride3-wrong-rate.mp4"])
def test_play_never_splits_runs_of_other_lengths_strides_and_offsets(side, visit, name):
    script = """
    press("Home"); await reach(-10);
    new MutationObserver(look).observe(counter, { childList: true });
    press(" "); await reach(200); press("ArrowLeft"); await reach(197);
    return [seen, document.querySelector(".B .caption .warn").textContent]"""
    seen, remark = visit(side("long.mp4", frames=200), side(name, -10, capture_stride=3), script)
    assert len(seen) > 20
    assert seen == [[tick, min(max(tick, 0), 199), min((tick + 10) // 3, 37)] for tick, *_ in seen]
    assert remark == "ended at 112 · picture of tick 111"


@pytest.mark.parametrize(("name", "pictures"), [(None, []), ("one-picture.mp4", [0]), ("one-keyframe.mp4", [22])])
def test_a_run_without_a_clip_has_markers_and_plays(side, visit, name, pictures):
    script = """
    press("ArrowDown"); await reach(9); document.getElementById("marker-forward").click(); await reach(22); look();
    document.getElementById("play").click(); await reach(112);
    return [seen, document.querySelector("h2").textContent]"""
    assert visit(side(None, label="<b>x</b>"), side(name), script) == [[[22, *pictures]], "<b>x</b>"]


@pytest.mark.parametrize("name", [name for name in kit.RECIPES if name.startswith("green")])
def test_colours_survive(side, visit, name):
    script = "return [...canvases()[0].getContext('2d').getImageData(80, 40, 1, 1).data].slice(0, 3)"
    assert visit(side(name), side(None), script) == pytest.approx(kit.GREEN, abs=6)


def test_a_loop_goes_round_and_a_click_goes_to_its_tick(side, visit, browser):
    script = """
    document.getElementById("loop").click(); press("End"); await reach(112); press("ArrowLeft"); await reach(111);
    press(" "); await reach(0);
    await new Promise((done) => new MutationObserver(done).observe(counter, { childList: true }));
    press("Home"); await reach(0);
    const { left, right, top } = document.getElementById("lanes").getBoundingClientRect();
    return [(left + 28 + right - 10) / 2, top + 10]"""
    middle = visit(side("plain.mp4"), side("plain.mp4"), script)
    browser.drag(middle, middle)
    assert browser.run(reader_at(56) + "look(); return seen") == [[56, 56, 56]]
