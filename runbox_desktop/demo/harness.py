"""The harness of the sample games: it plays one with a tuning, and records the run."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.core.errors import Refusal
from runbox_desktop.demo import catapult, catapult_art, platformer, platformer_art, sounds
from runbox_desktop.demo.outcome import SampleEvent, SampleResult
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.record import Recorder
from runbox_desktop.record._request import Request, read_tape, values_to_set_live

SEED = 7


class Played(NamedTuple):
    game: str
    scenario: str
    frames: int
    outcome: SampleResult
    picture: Callable[[int], Pixels] | None
    tracks: Callable[[int], Mapping[str, object]]
    sound: Callable[[SampleEvent], NDArray[np.float64] | None]
    fields: dict[str, Any]
    """What the Recorder is told of the game."""


def jump(
    tuning: platformer.PlatformerTuning, scenario: str = "pit-jump", tape: platformer.SampleTape | None = None
) -> Played:
    """`tape` is the one that runbox asks for. The Recorder writes the tracks of its inputs."""
    run = platformer.play(tuning, scenario, tape)

    def tracks(tick: int) -> dict[str, object]:
        hero = run.states[tick]
        return {
            "hero": hero.box,
            "input": {} if tape else platformer.TAPES[scenario].buttons(tick),
            "on_floor": hero.grounded,
            "state": hero.state,
        }

    def sound(event: SampleEvent) -> NDArray[np.float64] | None:
        speed = abs(run.states[event.frame - 1].vy)
        return {
            "jump": sounds.sweep(260, 1.4 * max(tuning.jump_speed, 100), 0.16, 0.2),
            "land": sounds.sweep(130, 55, 0.14, min(speed / 1100, 0.7), 0.45),
            "death": sounds.sweep(420, 60, 0.5, 0.3, 0.3),
        }.get(event.name)

    units = {"hero.x": "px", "hero.y": "px", "hero.vx": "px/s", "hero.vy": "px/s"}
    fields = {"tick_rate": platformer.TICK_RATE, "tuning": asdict(tuning), "units": units}
    picture = partial(platformer_art.picture, run)
    return Played("dusk-hop", scenario, len(run.states), run.outcome, picture, tracks, sound, fields)


def volley(tuning: catapult.CatapultTuning, seed: int = SEED) -> Played:
    thrown = catapult.play(tuning, seed)

    def tracks(tick: int) -> dict[str, object]:
        flights = enumerate(zip(catapult.LAUNCH_TICKS, thrown.flights, strict=True), 1)
        return {
            f"stone{number}": np.round(flight[tick - launch], 2)
            for number, (launch, flight) in flights
            if 0 <= tick - launch < len(flight)
        }

    def sound(event: SampleEvent) -> NDArray[np.float64] | None:
        launch, impact = sounds.sweep(90, 320, 0.2, 0.25, 0.6), sounds.sweep(110, 45, 0.25, 0.5, 0.5)
        return {"launch": launch, "impact": impact}.get(event.name)

    fields = {"tick_rate": catapult.TICK_RATE, "tuning": asdict(tuning), "measure": catapult.MEASURE, "seed": seed}
    picture = partial(catapult_art.picture, thrown)
    return Played("catapult", "volley", catapult.TICKS, thrown.outcome, picture, tracks, sound, fields)


def record(played: Played, **options: Any) -> None:
    outcome = played.outcome
    claims = None if outcome.reach is None else {"reach": round(outcome.reach, 2)}
    fields = {"claims": claims, "seed": SEED, "view": {}, **played.fields, **options}
    with Recorder(played.game, played.scenario, **fields) as recorder:
        for tick in range(played.frames):
            for event in outcome.events:
                if event.frame != tick:
                    continue
                more = {} if event.stone is None else {"stone": event.stone}
                recorder.event(event.name, x=round(event.x, 2), y=round(event.y, 2), **more)
                if (sound := played.sound(event)) is not None:
                    recorder.sound(sound, sounds.RATE)
            recorder.track(played.tracks(tick))
            if played.picture and recorder.wants_picture:
                recorder.picture(played.picture(tick))
            recorder.advance()
        for check in outcome.checks:
            recorder.check(check.name, check.ok, check.detail)
        recorder.reason(outcome.reason)


def _asked_tape() -> platformer.SampleTape | None:
    ticks, _, holds = read_tape()
    if ticks is None:
        return None

    def held(action: str) -> tuple[range, ...]:
        return tuple(range(each.first_tick, each.release_tick) for each in holds.get(action, ()))

    return platformer.SampleTape(held("right"), held("jump"), ticks, held("left"))


def record_as_asked(game: str) -> None:
    """For `runbox record`, which says the rest in the environment."""
    asked = Request.read()
    if asked.folder is None or game not in ("dusk-hop", "catapult"):
        raise Refusal("This is the sample project's harness. In that project, run `runbox record dusk-hop`.")
    try:
        if game == "catapult":
            played = volley(catapult.CatapultTuning(**asked.tuning), int(asked.seed or SEED))
        else:
            # The platformer reads its values on every tick, so to set one on tick 0 is to start with it.
            tuning = platformer.PlatformerTuning(**asked.tuning | values_to_set_live())
            played = jump(tuning, str(asked.scenario), _asked_tape())
    except (TypeError, KeyError, ValueError, ArithmeticError) as error:
        raise Refusal(f"The sample game can't be played so: {error}. Keep to the ranges in runbox.toml.") from error
    record(played)
