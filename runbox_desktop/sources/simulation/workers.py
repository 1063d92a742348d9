"""One sitting of a batch: threads that take the unfinished games in order, and write a row as each ends."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.adapter import AdapterLaunch, launching
from runbox_desktop.sources.simulation import results
from runbox_desktop.sources.simulation.config import Plan
from runbox_desktop.sources.simulation.games import SimulatedGame, play_fresh
from runbox_desktop.sources.simulation.reuse import Leak, ReusedAdapter, audit, audited_games, check_reuse
from runbox_desktop.sources.simulation.traces import write_trace

_REPORT_SECONDS = 0.1


class _SittingOver(Exception):
    """It ends a worker's game when time is up, or when another worker has failed."""


class Sitting:
    def __init__(self, folder: Path, plan: Plan, finished: bytes, check_cancelled: Callable[[], None]) -> None:
        """`finished` has a 1 for each game that is already played."""
        self.trusted = not plan.reuses_process
        """Games of a reused process are trusted only once some were played again in fresh ones."""
        self._folder, self._plan, self._check_cancelled = folder, plan, check_cancelled
        self._waiting = (number for number, done in enumerate(finished) if not done)
        self._done = sum(finished)
        self._actions = 0
        self._until = time.monotonic() + limits.BATCH_SECONDS
        self._is_over = False
        self._lock = threading.Lock()

    def play(self, progress: Callable[[float], None]) -> None:
        plan = self._plan
        count = min(plan.settings.workers, plan.runs - self._done)
        with (
            suppress(_SittingOver),
            launching(plan.bridge, self._check_going_on) as launch,
            (self._folder / results.NAME).open("ab") as rows,
            ThreadPoolExecutor(plan.settings.workers, "simulation") as pool,
        ):
            if plan.reuses_process and self._done and count:
                # The game may have been edited since the batch was probed.
                check_reuse(launch, plan.settings)
            try:
                workers = [pool.submit(self._work, launch, rows) for _ in range(count)]
                while wait(workers, _REPORT_SECONDS).not_done:
                    progress(self._done / plan.runs)
            finally:
                self._is_over = True
            # A leak comes first, as another worker's cancellation must not hide it.
            for worker in sorted(workers, key=lambda each: not isinstance(each.exception(), Leak)):
                worker.result()
        if plan.reuses_process and self._done == plan.runs:
            self._audit()
        progress(self._done / plan.runs)

    def _audit(self) -> None:
        """Play some of the whole batch again in fresh processes, games of earlier sittings too."""
        plan, chosen = self._plan, audited_games(self._plan.runs)
        rows = [row for row in results.read_episodes(self._folder, plan.runs) if row.number in chosen]
        with (
            launching(plan.bridge, self._check_cancelled) as launch,
            ThreadPoolExecutor(plan.settings.workers, "simulation") as pool,
        ):
            list(pool.map(lambda row: audit(row, launch, plan.settings), rows))
            self.trusted = True

    def _check_going_on(self) -> None:
        self._check_cancelled()
        if self._is_over or time.monotonic() > self._until:
            raise _SittingOver

    def _may_begin_a_game(self) -> bool:
        self._check_cancelled()
        return not self._is_over and time.monotonic() <= self._until and self._actions <= limits.BATCH_ACTIONS

    def _numbers(self) -> Iterator[int]:
        while self._may_begin_a_game():
            with self._lock:
                number = next(self._waiting, None)
            if number is None:
                return
            yield number

    def _work(self, launch: AdapterLaunch, rows: BinaryIO) -> None:
        settings = self._plan.settings
        try:
            if self._plan.reuses_process:
                with closing(ReusedAdapter(launch, settings)) as adapter:
                    for number in self._numbers():
                        self._write_game(adapter.play(number), rows)
                    adapter.check_last_game()
            else:
                for number in self._numbers():
                    self._write_game(play_fresh(launch, settings, number), rows)
        except _SittingOver:
            pass
        except BaseException:
            self._is_over = True
            raise

    def _write_game(self, game: SimulatedGame, rows: BinaryIO) -> None:
        # The trace comes first, as a game that has a row is never played again.
        if game.episode.number < limits.TRACED_GAMES:
            write_trace(self._folder, self._plan, game)
        row = results.row_of(game.episode)
        with self._lock:
            rows.write(row)
            rows.flush()
            self._done += 1
            self._actions += game.episode.steps
