"""The page of a pair, on a phone with touch and on a desktop with a mouse."""

import pytest

from tests import kit
from tests.export.reader import READER, reader_at
from tests.export.screens import PHONE
from tests.export.visitor import Visitor

LANE = ".track canvas"
LONG_LABEL = "jump_force_and_gravity_and_all_the_rest_" * 3
on_a_phone = pytest.mark.parametrize("screen", [PHONE], indirect=True, ids=["phone"])


class PairVisitor(Visitor):
    def seen_at(self, tick):
        """Waits for the tick, and returns it with the numbers in both pictures."""
        script = reader_at(tick) + "look(); return seen"
        return self.browser.run(script)[0]

    def step(self):
        """Steps on from the tick that was last asked for, so that a seek that is not yet on screen shows too."""
        self.browser.press("ArrowRight")


@pytest.fixture
def visit(runbox, project, browser, screen, tmp_path):
    def visit(clip):
        kit.write_tracked(project, "g/s/low", clip, 20, label=LONG_LABEL, tuning={LONG_LABEL: 1})
        kit.write_tracked(project, "g/s/high", clip, 40, minute=1, tuning={LONG_LABEL: LONG_LABEL})
        runbox("export", "html", "g/s/low", "g/s/high", "-o", tmp_path / "page.html")
        browser.open(tmp_path / "page.html")
        browser.run(READER)
        return PairVisitor(browser)

    return visit


@pytest.fixture
def visitor(visit, clips):
    return visit(clips("plain.mp4"))


def test_the_pictures_and_a_wide_timeline_fit_on_the_screen(visitor, screen):
    a, b = visitor.box(".A .stage"), visitor.box(".B .stage")
    if screen == PHONE:
        assert (a.left, a.top + a.height < b.top) == (b.left, True)
    else:
        assert (a.top, a.left + a.width < b.left) == (b.top, True)
    assert visitor.out_of_sight(".A .stage", ".B .stage", "#play", "#tick", "#lanes") == []
    assert visitor.box(LANE).width > 0.75 * screen.width
    assert not visitor.scrolls_sideways()


@on_a_phone
def test_upright_pictures_stay_side_by_side(visit, tmp_path):
    visitor = visit(kit.write_clip(tmp_path / "upright.mp4", size=(168, 300)))
    assert visitor.box(".A .stage").top == visitor.box(".B .stage").top
    assert visitor.out_of_sight(".A .stage", ".B .stage", "#lanes") == []


def test_a_lane_goes_to_the_tick_that_is_touched_and_its_name_goes_nowhere(visitor):
    # These ticks have no input, whose label would cover the number in the picture.
    visitor.tap(LANE, 56 / 112)
    assert visitor.seen_at(56) == [56] * 3
    lane = visitor.box(LANE)
    visitor.drag(lane.point(56 / 112), lane.point(84 / 112))
    assert visitor.seen_at(84) == [84] * 3
    visitor.tap(".track b")
    visitor.step()
    assert visitor.seen_at(85) == [85] * 3
    visitor.tap("#forward")
    assert visitor.seen_at(86) == [86] * 3


@on_a_phone
def test_a_swipe_over_the_lanes_scrolls_and_keeps_the_tick(visitor):
    visitor.tap("#forward")
    assert visitor.seen_at(1) == [1] * 3
    x, y = visitor.scroll_to(LANE).point()
    before = visitor.run("return scrollY")
    visitor.drag((x, y), (x + 10, y - 200))
    visitor.run(f"await until(() => scrollY > {before} + 100)")
    visitor.step()
    assert visitor.seen_at(2) == [2] * 3


def test_after_a_speed_is_chosen_the_arrow_keys_step(visitor, browser):
    # A list's pop-up is no part of the page, so this leaves the list as a choice in it would.
    visitor.run("""
    element("speed").focus();
    element("speed").value = "0.5";
    element("speed").dispatchEvent(new Event("change"))""")
    browser.press("ArrowRight")
    assert visitor.seen_at(1) == [1] * 3
    assert visitor.run('return element("speed").value') == "0.5"
    visitor.run('element("forward").focus()')
    browser.press("Tab")
    browser.press("ArrowDown")
    assert visitor.run('return element("speed").value') == "1"
