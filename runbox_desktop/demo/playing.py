"""The sample platformer as a person plays it. ui/sample_game.py gives it a window."""

from dataclasses import replace

from runbox_desktop.demo import platformer, platformer_art
from runbox_desktop.demo.canvas import HEIGHT, WIDTH
from runbox_desktop.demo.outcome import SampleEvent, SampleResult
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.record import ByHand, tuning

_TRAIL_TICKS = 150


class PlayedPlatformer:
    def __init__(self) -> None:
        self.values = tuning(**vars(platformer.PlatformerTuning()))
        self.hand = ByHand(self.values)
        self.label = ""
        self.hero = platformer.Hero()
        self._states = [self.hero]
        self._events: list[SampleEvent] = []
        self._held_jump = False
        for tick, held in enumerate(self.hand.lead_in()):
            if tick == 0:
                # As in a recording, nothing moves on this tick.
                self._held_jump = bool(held("jump"))
            else:
                self._move(bool(held("right")) - bool(held("left")), bool(held("jump")))

    def step(self, direction: int, holds_jump: bool) -> None:
        """Plays one tick. `direction` is -1, 0 or 1."""
        self.label = self.hand.update()
        self._move(direction, holds_jump)

    def _move(self, direction: int, holds_jump: bool) -> None:
        controls = platformer.Controls(direction, holds_jump and not self._held_jump, holds_jump)
        self._held_jump = holds_jump
        before, tick = self.hero, len(self._states)
        hero, name = platformer.step(before, tick, platformer.PlatformerTuning(**self.values), controls)
        self.hero = replace(hero, x=min(hero.x, WIDTH - platformer.HALF_WIDTH))
        if hero.y > 2 * HEIGHT:
            # A person who meets the planted fault is not left to fall for ever.
            self.hero = platformer.Hero()
        self._states.append(self.hero)
        self._events = [each for each in self._events if tick - each.frame < _TRAIL_TICKS]
        if name:
            where = before if name == "jump" else self.hero
            self._events.append(SampleEvent(tick, name, where.x, where.y))

    def picture(self) -> Pixels:
        run = platformer.PlatformerRun(self._states, SampleResult(self._events, [], None, ""))
        tick = len(self._states) - 1
        return platformer_art.scene(run, tick, trail_from=max(tick - _TRAIL_TICKS, 0)).pixels
