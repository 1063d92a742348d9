"""The sample platformer as a whole `RunningGame`. Its takes are recorded by its command, and it is stepped in here."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from runbox_desktop.demo import platformer
from runbox_desktop.games.command.harness import CommandHarness
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import Cell, GameEvent, InputChange, Played
from runbox_desktop.games.running_game import RunningGame, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape

_COMMAND = ["runbox", "sample-game", "{game}"]


def is_sample_platformer(harness: Harness) -> bool:
    return harness.name == "dusk-hop" and harness.game.record == _COMMAND


class PlatformerHarness(CommandHarness):
    can_step = True

    def run(self, take: Take, folder: Path, watch: Watch) -> RunningGame:
        game = RunningPlatformer(partial(super().run, take, folder, watch), self.needed_tape(take))
        game.set_values(self.present() | take.tuning)
        return game

    def input_names(self) -> list[str]:
        return ["left", "right", "jump"]


class RunningPlatformer(RunningGame):
    def __init__(self, recorded: Callable[[], RunningGame], tape: Tape | None) -> None:
        """`recorded` starts the game that plays a whole take."""
        self._recorded = recorded
        self._first_tick = tape.first_tick if tape else 0
        self._tuning = platformer.PlatformerTuning()
        self._hero = platformer.Hero()
        self._tick = 0
        self._held: set[str] = set()
        self._bookmarks: list[platformer.Hero] = []

    def play_take(self) -> None:
        with self._recorded() as game:
            game.set_values(vars(self._tuning))
            game.play_take()
            self.log = game.log

    def play(self, ticks: int, inputs: Sequence[InputChange]) -> Played:
        by_tick = defaultdict(list)
        for change in inputs:
            by_tick[change.tick].append(change)
        rows, events = [], []
        for tick in range(self._tick, self._tick + ticks):
            controls = self._controls_after(by_tick.get(tick, ()))
            event = None
            # As in a recording, nothing moves on the first tick.
            if tick:
                self._hero, event = platformer.step(self._hero, tick, self._tuning, controls)
            if tick >= self._first_tick:
                rows.append(_row_of(self._hero))
                if event:
                    events.append(GameEvent(tick=tick, name=event))
        self._tick += ticks
        return Played.model_construct(kind="played", rows=rows, events=events)

    def set_values(self, values: Mapping[str, Value]) -> None:
        known = {name: float(value) for name, value in values.items() if name in vars(self._tuning)}
        self._tuning = replace(self._tuning, **known)

    def remember(self) -> None:
        self._bookmarks.append(self._hero)

    def go_back(self, bookmark: int) -> None:
        self._hero = self._bookmarks[bookmark]

    def catch_up(self) -> None:
        pass

    def finish(self) -> None:
        pass

    def close(self) -> None:
        pass

    def _controls_after(self, changes: Sequence[InputChange]) -> platformer.Controls:
        held_jump = "jump" in self._held
        for change in changes:
            if change.strength:
                self._held.add(change.name)
            else:
                self._held.discard(change.name)
        holds_jump = "jump" in self._held
        direction = ("right" in self._held) - ("left" in self._held)
        return platformer.Controls(direction, holds_jump and not held_jump, holds_jump)


def _row_of(hero: platformer.Hero) -> dict[str, Cell]:
    row: dict[str, Cell] = {f"hero.{name}": number for name, number in hero.box.items()}
    return row | {"on_floor": hero.grounded, "state": hero.state}
