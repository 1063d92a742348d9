"""Playing one tape after another in the same process, by loading the scene again, for as long as it plays the same.

In a small game, to start a process takes about as long as an outing does. But a scene that is loaded again may not
play as in a fresh process: something may be left over, or the physics may round otherwise. So some of these plays are
compared with a fresh one, and the first difference that is more than rounding ends the reloading, up to a resume.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from runbox_desktop.games.protocol import Cell
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame
from runbox_desktop.sources.playtest.exploring.stepping import OpenGame, PlayedTape, SteppedGame, TrackRow
from runbox_desktop.sources.playtest.proof import honesty

_FIRST_THAT_ARE_COMPARED = 3
_RELOADS_FOR_ONE_COMPARISON = 16
_MOST_PLAYS_OF_A_PROCESS = 50
"""A game that leaks would otherwise grow with the ticks played."""
_ROUNDING = 0.01
"""In the game's units. A character body stays well within this after a reload, and a rigid body soon goes beyond."""


@dataclass
class _KeptProcess:
    scenario: str
    game: OpenGame
    ending: ExitStack
    plays: int = 0


class Reloader:
    """It may be used from any thread, and keeps at most `most_kept` processes between their plays."""

    def __init__(self, game: SteppedGame, most_kept: int) -> None:
        self.is_on = True
        self.reloads = 0
        self._fresh_game, self._most_kept = game, most_kept
        self._game = replace(game, take=game.take._replace(may_reload=True))
        self._lock = threading.Lock()
        self._kept: list[_KeptProcess] = []

    @contextmanager
    def opened(self, scenario: str, played: PlayedTape) -> Iterator[OpenGame]:
        """A game that has yet to play this tape. Its process is kept only if it has caught up with no fault.

        Afterwards, what was played into `played` can be relied on only if this `is_on` still.
        """
        process = self._reloaded(scenario, played) or self._started(scenario, played)
        with ExitStack() as ending:
            ending.push(process.ending)
            yield process.game
            process.plays += 1
            if process.plays > 1 and self._is_comparison_due() and not self._is_as_if_fresh(scenario, played):
                self.stop()
            is_sound = process.game.is_caught_up and not process.game.has_ended
            if is_sound and process.plays < _MOST_PLAYS_OF_A_PROCESS and self._keep(process):
                ending.pop_all()

    def stop(self) -> None:
        with self._lock:
            self.is_on = False
            kept, self._kept = self._kept, []
        for process in kept:
            process.ending.close()

    def _reloaded(self, scenario: str, played: PlayedTape) -> _KeptProcess | None:
        with self._lock:
            process = next((each for each in self._kept if each.scenario == scenario), None)
            if process is None:
                return None
            self._kept.remove(process)
        if process.game.reload(played.first_tick):
            return process
        process.ending.close()
        return None

    def _started(self, scenario: str, played: PlayedTape) -> _KeptProcess:
        ending = ExitStack()
        return _KeptProcess(scenario, ending.enter_context(self._game.opened(scenario, played)), ending)

    def _keep(self, process: _KeptProcess) -> bool:
        """If there is no room, it takes the place of the one that has waited longest."""
        with self._lock:
            if not self.is_on:
                return False
            self._kept.append(process)
            oldest = self._kept.pop(0) if len(self._kept) > self._most_kept else None
        if oldest:
            oldest.ending.close()
        return True

    def _is_comparison_due(self) -> bool:
        with self._lock:
            self.reloads += 1
            return self.reloads <= _FIRST_THAT_ARE_COMPARED or self.reloads % _RELOADS_FOR_ONE_COMPARISON == 0

    def _is_as_if_fresh(self, scenario: str, played: PlayedTape) -> bool:
        fresh = self._fresh_game.play(scenario, played.tape, played.first_tick)
        if fresh.breakdown or fresh.events != played.events or len(fresh.rows) != len(played.rows):
            return False
        return all(map(_are_alike, fresh.rows, played.rows))


def _are_alike(one: TrackRow, other: TrackRow) -> bool:
    if one.keys() != other.keys():
        return False
    return all(_is_alike(value, other[name]) for name, value in one.items())


def _is_alike(one: Cell, other: Cell) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= _ROUNDING
    return one == other


@contextmanager
def reloader_for(ready: ReadyGame, budget: SearchBudget) -> Iterator[Reloader | None]:
    """A search whose budget is only of ticks gets none, as it must repeat for a seed whatever the cores do."""
    replays = honesty.DOES_NOT_REPLAY not in ready.bearings.warnings
    if budget.seconds is None or not replays or not ready.game.harness.can_reload():
        yield None
        return
    reloader = Reloader(ready.game, ready.jobs)
    try:
        yield reloader
    finally:
        reloader.stop()
