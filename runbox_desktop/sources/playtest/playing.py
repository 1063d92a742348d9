"""One playthrough, from its first screen, or from where it was left."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random

from runbox_desktop.sources.playtest.choosing import WAYS
from runbox_desktop.sources.playtest.dead_ends import Stall
from runbox_desktop.sources.playtest.files import ModelUse, Playthrough, Step, StepWriter, read_steps
from runbox_desktop.sources.playtest.game import PlayedGame
from runbox_desktop.sources.playtest.memory import Memory
from runbox_desktop.sources.playtest.model_player import Turn, take_turn
from runbox_desktop.sources.playtest.model_server import NoReply
from runbox_desktop.sources.playtest.personas import Persona
from runbox_desktop.sources.playtest.replaying import Proof
from runbox_desktop.sources.playtest.screen import HURRIED, Screen, Trouble

_MOST_FAILED_TURNS = 5
_LEAST_STALL = 8


class ModelFailed(Exception):
    pass


def remember(memory: Memory, steps: list[Step]) -> None:
    for step in steps:
        if step.action is None:
            memory.begin(step.screen)
        else:
            memory.learn(step.action, None if step.missed else step.screen)


class Playing:
    def __init__(self, game: PlayedGame, folder: Path, entry: Playthrough, persona: Persona, memory: Memory) -> None:
        self.steps: list[Step] = []
        self.dead_end: Proof | None = None
        self._game, self._folder, self._entry, self._persona, self._memory = game, folder, entry, persona, memory

    def play(
        self, model: ModelUse | None, until: float, probe: Callable[[int], Proof | None], tell: Callable[[], None]
    ) -> str:
        """Returns how it ended. `probe` is given how long nothing has changed, and looks for a dead end."""
        game, entry, memory, steps = self._game, self._entry, self._memory, self.steps
        earlier, game.driver.pictures = read_steps(self._folder, entry.name), True
        screen = game.start(entry.seed, entry.persona)
        memory.begin(screen)
        turns = self._model_turns(model, until, lambda: screen) if model else self._own_turns()
        stall, suspicion = (
            Stall(screen, shows_state=game.driver.shows_state),
            max(2 * len(screen.actions), _LEAST_STALL),
        )
        with closing(StepWriter(self._folder, entry.name, earlier)) as writer:
            steps.append(earlier[0] if earlier else writer.add(None, screen))
            while (
                not screen.ended
                and len(steps) <= self._persona.patience
                and (screen.actions or game.config.driver == "text")
            ):
                old = earlier[len(steps)] if len(steps) < len(earlier) else None
                turn = Turn(old.action or "") if old and model else next(turns, None)
                if turn is None:
                    break
                action = (old.action or "") if old else turn.action
                after = game.act(action) if action or not model else None
                shown = after or screen._replace(troubles=(), notes=())
                if old and old.state != shown.state:
                    steps[:] = earlier
                    return "diverged"
                if turn.problem:
                    shown = shown._replace(
                        troubles=[*shown.troubles, Trouble("impression", turn.problem, turn.problem.casefold())]
                    )
                steps.append(old or writer.add(action, shown, turn.remark, missed=after is None))
                memory.learn(action, after)
                stall.see(action, screen := after or screen)
                tell()
                if stall.steps >= suspicion:
                    if found := probe(stall.steps):
                        self.dead_end = found
                        return "dead-end"
                    suspicion *= 2
        if screen.ended:
            return screen.ended
        if (stall.steps >= 3 or not screen.actions) and (screen.actions or game.driver.shows_state):
            self.dead_end = probe(stall.steps)
        return (
            "dead-end"
            if self.dead_end
            else "patience"
            if len(steps) > self._persona.patience
            else "budget"
            if model
            else "bored"
        )

    def _own_turns(self) -> Iterator[Turn]:
        dice = Random(f"{self._entry.persona} {self._entry.seed}")
        return map(Turn, WAYS[self._persona.chooses](self._memory, dice, HURRIED * (self._game.config.driver == "web")))

    def _model_turns(self, model: ModelUse, until: float, screen: Callable[[], Screen]) -> Iterator[Turn]:
        failed = 0
        while model.tokens < model.max_tokens and time.monotonic() < until:
            try:
                turn, failed = take_turn(model, self._game, self._persona, self.steps, screen()), 0
            except NoReply as failure:
                turn, failed = Turn("", f"The model server {failure}."), failed + 1
                if failed == _MOST_FAILED_TURNS or failed == len(self.steps) == self._persona.patience:
                    raise ModelFailed(f"The model server at {model.url} {failure}.") from failure
            yield turn
