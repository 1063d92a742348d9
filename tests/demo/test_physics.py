from dataclasses import replace

import pytest

from runbox_desktop.demo import catapult, platformer

STOCK = platformer.PlatformerTuning()


def first(run, name):
    return next(event for event in run.outcome.events if event.name == name)


@pytest.mark.parametrize("tuning", [STOCK, replace(STOCK, gravity=900), replace(STOCK, jump_speed=620)])
def test_events_mark_what_the_hero_does(tuning):
    run = platformer.play(tuning)
    jump, apex, land = (first(run, name) for name in ("jump", "apex", "land"))
    flight = run.states[jump.frame : land.frame]
    takeoff, landed = run.states[jump.frame - 1], run.states[land.frame]

    assert takeoff.grounded
    assert landed.grounded
    assert not any(hero.grounded for hero in flight)
    assert (jump.x, jump.y, land.x, land.y) == (takeoff.x, takeoff.y, landed.x, landed.y)
    assert apex.y == pytest.approx(min(hero.y for hero in flight), abs=0.5)
    assert jump.y - apex.y == pytest.approx(tuning.jump_speed**2 / (2 * tuning.gravity), rel=0.08)
    assert 1 < (land.x - jump.x) / tuning.reach < 1.2


def test_a_short_jump_dies_in_the_pit_and_respawns_at_the_start():
    run = platformer.play(replace(STOCK, gravity=2200))

    assert [event.name for event in run.outcome.events] == ["jump", "apex", "death", "respawn"]
    assert platformer.LEDGES[0].right < first(run, "death").x < platformer.LEDGES[1].left
    assert run.states[first(run, "respawn").frame] == run.states[0]
    assert not any(check.ok for check in run.outcome.checks)


def test_a_wall_stops_a_hero_who_jumps_too_low():
    run = platformer.play(replace(STOCK, jump_speed=100))

    assert first(run, "death").x <= platformer.LEDGES[1].left - platformer.HALF_WIDTH


def test_stones_overlap_in_the_air_and_drag_costs_range():
    volley = catapult.play(catapult.CatapultTuning(), seed=1)
    vacuum = catapult.play(catapult.CatapultTuning(drag=0), seed=1)

    assert [event.name for event in volley.outcome.events] == ["launch"] * 3 + ["impact"] * 3
    assert first(volley, "impact").x < first(vacuum, "impact").x
    assert first(vacuum, "impact").x - catapult.MUZZLE_X == pytest.approx(vacuum.outcome.reach, rel=0.08)


def test_a_stone_that_leaves_the_picture_is_lost_and_fails_the_run():
    outcome = catapult.play(catapult.CatapultTuning(launch_speed=900), seed=1).outcome

    assert {event.name for event in outcome.events} == {"launch", "lost"}
    assert not outcome.checks[0].ok
