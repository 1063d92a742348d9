"""Playing many games in one process, and catching an adapter that remembers the earlier ones."""

import random
from contextlib import closing
from itertools import zip_longest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.adapter.adapter import Adapter, AdapterLaunch
from runbox_desktop.sources.simulation.config import SimulationConfig
from runbox_desktop.sources.simulation.games import SimulatedGame, play_fresh, play_game
from runbox_desktop.sources.simulation.records import Episode

_GAMES_A_PROCESS = 1000
_FEWEST_CHECKED = 4
_AUDITED = 40


class Leak(Refusal):
    """No game that was played in a reused process can be trusted."""


class ReusedAdapter:
    def __init__(self, launch: AdapterLaunch, settings: SimulationConfig) -> None:
        self._launch, self._settings = launch, settings
        self._adapter: Adapter | None = None
        self._played = 0
        self._unchecked: SimulatedGame | None = None

    def play(self, number: int) -> SimulatedGame:
        if self._played >= _GAMES_A_PROCESS:
            self.check_last_game()
            self.close()
        self._adapter = self._adapter or self._launch()
        reused = self._played > 0
        game = play_game(self._adapter, self._settings, number)
        self._played += 1
        if game.failure:
            self.check_last_game()
            self.close()
            # The fault, or the stderr that goes with it, may have come from an earlier game.
            return play_fresh(self._launch, self._settings, number) if reused else game
        self._unchecked = game if reused else None
        return game

    def check_last_game(self) -> None:
        """Plays the last game again in a fresh process. A leak that builds up slowly shows most in that game."""
        if game := self._unchecked:
            self._unchecked = None
            _compare(game, play_fresh(self._launch, self._settings, game.episode.number), self._launch, self._settings)

    def close(self) -> None:
        if self._adapter:
            self._adapter.close()
        self._adapter, self._played = None, 0


def check_reuse(launch: AdapterLaunch, settings: SimulationConfig) -> None:
    """Play a game of each strategy in fresh processes, and then twice over in one."""
    count = min(settings.runs, max(len(settings.strategies), _FEWEST_CHECKED))
    games = [play_fresh(launch, settings, number) for number in range(count)]
    sound = [game for game in games if not game.failure]
    with closing(launch()) as adapter:
        for fresh in sound + sound[::-1]:
            _compare(play_game(adapter, settings, fresh.episode.number), fresh, launch, settings)


def audited_games(runs: int) -> set[int]:
    """Drawn at random, as an even spread could fall in step with a leak that comes every so many games."""
    return set(random.Random(runs).sample(range(runs), min(runs, _AUDITED)))


def audit(row: Episode, launch: AdapterLaunch, settings: SimulationConfig) -> None:
    """Raises a Leak if the game ends otherwise in a fresh process. A game that fails proves nothing."""
    if row.status == "failed":
        return
    fresh = play_fresh(launch, settings, row.number).episode
    if fresh != row and fresh.status != "failed":
        raise Leak(
            f"The adapter leaks state between games, or has changed: game {row.number} ends otherwise in a fresh "
            "process. Reset everything on simulation.start, or remove reuse_process."
        )


def _compare(reused: SimulatedGame, fresh: SimulatedGame, launch: AdapterLaunch, settings: SimulationConfig) -> None:
    if reused.steps == fresh.steps:
        return
    number = fresh.episode.number
    step = next(at for at, (one, other) in enumerate(zip_longest(reused.steps, fresh.steps)) if one != other)
    if play_fresh(launch, settings, number).steps != fresh.steps:
        raise Leak(
            f"reuse_process can't be checked: game {number} differs between two fresh processes. "
            "Draw all of the game's randomness from the seed, or remove reuse_process."
        )
    raise Leak(
        f"The adapter leaks state between games: in a reused process, game {number} differs from a fresh one at step "
        f"{step}. Reset everything on simulation.start, or remove reuse_process."
        + (f"\n{reused.episode.reason}" if reused.failure else "")
    )
