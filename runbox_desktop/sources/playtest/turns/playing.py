"""One playthrough, from its first screen, or from where it was left."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random

from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.files import ModelUse, Playthrough, Step, StepWriter, read_steps
from runbox_desktop.sources.playtest.model.answers import NoReply
from runbox_desktop.sources.playtest.model.player import Turn, take_turn
from runbox_desktop.sources.playtest.personas import Persona
from runbox_desktop.sources.playtest.proof.dead_ends import Stall
from runbox_desktop.sources.playtest.proof.honesty import actions_of
from runbox_desktop.sources.playtest.proof.proving import Proof
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.screen import HURRIED, SECOND_TRY_FACTOR, Screen, Trouble
from runbox_desktop.sources.playtest.turns.choosing import CHOOSERS, answering
from runbox_desktop.sources.playtest.turns.memory import Memory

_MOST_FAILED_TURNS = 5
_FIRST_LOOK_AFTER = 8
_LAST_LOOK_AFTER = 3


class ModelFailed(Exception):
    """The model server has failed too often to go on."""


def remember(memory: Memory, steps: list[Step]) -> None:
    """Teaches the memory a playthrough that was played earlier."""
    for step in steps:
        if step.action is None:
            memory.begin(step.screen)
        else:
            memory.learn(step.action, None if step.missed else step.screen)


class Playing:
    def __init__(self, game: PlayedGame, folder: Path, entry: Playthrough, persona: Persona, memory: Memory) -> None:
        self.steps: list[Step] = []
        self.dead_end: Proof | None = None
        self.answered_late = False
        self._screen = Screen("", "")
        self._game, self._folder, self._entry, self._persona, self._memory = game, folder, entry, persona, memory

    def play(
        self,
        model: ModelUse | None,
        until: float,
        find_dead_end: Callable[[int], Proof | None],
        on_step: Callable[[], None],
        is_known: Callable[[Trouble], bool] = lambda trouble: False,
    ) -> str:
        """Returns how it ended. `find_dead_end` is given the number of steps in which nothing has changed.

        Steps that were stored before an interruption are played again first, and must give the same states.
        """
        game, entry = self._game, self._entry
        earlier = read_steps(self._folder, entry.name)
        game.driver.pictures = True
        self._screen = game.start(entry.seed, entry.persona)
        if self._screen.ended == "hang" and not is_known(self._screen.troubles[-1]):
            self._screen = game.start(entry.seed, entry.persona)
        self._memory.begin(self._screen)
        turns = self._model_turns(model, until) if model else self._own_turns()
        stall = Stall(self._screen, shows_state=game.driver.shows_state)
        next_look = max(2 * len(self._screen.actions), _FIRST_LOOK_AFTER)
        with closing(StepWriter(self._folder, entry.name, earlier)) as writer:
            self.steps.append(earlier[0] if earlier else writer.add(None, self._screen))
            on_step()
            while self._can_go_on():
                stored = earlier[len(self.steps)] if len(self.steps) < len(earlier) else None
                turn = _next_turn(turns, stored, by_model=model is not None)
                if turn is None:
                    break
                # An empty line is an action in a text game, but from a model it means that no action came.
                after = None if model and not turn.action else game.act(turn.action)
                if after and after.ended == "hang" and not is_known(after.troubles[-1]):
                    after = self._second_try(turn.action) or after
                shown = self._as_stored(turn, after)
                if stored and stored.state != shown.state:
                    self.steps[:] = earlier
                    return "diverged"
                self.steps.append(stored or writer.add(turn.action, shown, turn.remark, missed=after is None))
                self._memory.learn(turn.action, after)
                self._screen = after or self._screen
                stall.see(turn.action, self._screen)
                on_step()
                if stall.steps >= next_look and self._screen.offers_all:
                    self.dead_end = find_dead_end(stall.steps)
                    if self.dead_end:
                        return "dead-end"
                    next_look *= 2
        if self._screen.ended:
            return self._screen.ended
        if self._screen.offers_all and self._may_be_stuck(stall):
            self.dead_end = find_dead_end(stall.steps)
        if self.dead_end:
            return "dead-end"
        if len(self.steps) > self._persona.patience:
            return "patience"
        return "budget" if model else "bored"

    def _second_try(self, action: str) -> Screen | None:
        """Plays up to here again with a longer limit. Returns the action's screen, if the game was only slow.

        The longer limit then stays.
        """
        driver = self._game.driver
        usual_seconds = driver.seconds
        driver.seconds = self._game.config.timeout * SECOND_TRY_FACTOR
        replayer = Replayer(self._game, self._entry.seed, self._entry.persona)
        *_, before = replayer.screens(actions_of(self.steps), pictures=True)
        is_back = before is not None and before.state == self._screen.state
        after = self._game.act(action) if is_back else None
        if after is None or after.ended == "hang":
            driver.seconds = usual_seconds
            return None
        self.answered_late = True
        return after

    def _can_go_on(self) -> bool:
        if self._screen.ended or len(self.steps) > self._persona.patience:
            return False
        # A model can type into a text game that lists no actions.
        return bool(self._screen.actions) or self._game.config.driver == "text"

    def _may_be_stuck(self, stall: Stall) -> bool:
        if self._screen.actions:
            return stall.steps >= _LAST_LOOK_AFTER
        return self._game.driver.shows_state

    def _as_stored(self, turn: Turn, after: Screen | None) -> Screen:
        """The step's screen, with the model's impression. After a missed action it is the screen before."""
        screen = after or self._screen._replace(troubles=(), notes=())
        if not turn.problem:
            return screen
        impression = Trouble("impression", turn.problem, turn.problem.casefold())
        return screen._replace(troubles=[*screen.troubles, impression])

    def _own_turns(self) -> Iterator[Turn]:
        dice = Random(f"{self._entry.persona} {self._entry.seed}")
        hurried = HURRIED if self._game.config.driver == "web" else ""
        chooser = CHOOSERS[self._persona.chooses](self._memory, dice, hurried)
        return map(Turn, answering(self._memory, dice, chooser))

    def _model_turns(self, model: ModelUse, until: float) -> Iterator[Turn]:
        failures_in_a_row = 0
        while model.tokens < model.max_tokens and time.monotonic() < until:
            try:
                turn = take_turn(model, self._game, self._persona, self.steps, self._screen)
                failures_in_a_row = 0
            except NoReply as failure:
                failures_in_a_row += 1
                every_turn_failed = failures_in_a_row == len(self.steps) == self._persona.patience
                if failure.is_lasting or failures_in_a_row == _MOST_FAILED_TURNS or every_turn_failed:
                    raise ModelFailed(f"The model server at {model.url} {failure}.") from failure
                turn = Turn("", f"The model server {failure}.")
            yield turn


def _next_turn(turns: Iterator[Turn], stored: Step | None, *, by_model: bool) -> Turn | None:
    if stored is None:
        return next(turns, None)
    # A model is not asked again. A chooser is, so that its dice go on from where they were.
    if not by_model and next(turns, None) is None:
        return None
    return Turn(stored.action or "")
