"""One sitting of a batch: threads that take the unfinished games in order, and write a row as each ends."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from runbox_desktop.adapters import limits
from runbox_desktop.adapters.adapter import Launch, Stopped, launching
from runbox_desktop.sources.simulation import results
from runbox_desktop.sources.simulation.config import Plan
from runbox_desktop.sources.simulation.games import Game, play_fresh
from runbox_desktop.sources.simulation.reuse import ReusedAdapter, audit, audited_games, check_reuse
from runbox_desktop.sources.simulation.traces import write_trace

_REPORT_SECONDS = 0.1


class Sitting:
    def __init__(self, folder: Path, plan: Plan, finished: bytes, cancel: threading.Event) -> None:
        """`finished` has a 1 for each game that is already played."""
        self._folder, self._plan, self._cancel = folder, plan, cancel
        self._waiting = (number for number, done in enumerate(finished) if not done)
        self._done = sum(finished)
        self._actions = 0
        self._until = time.monotonic() + limits.BATCH_SECONDS
        self._broken = False
        self.trusted = not plan.reuses_process
        self._lock = threading.Lock()

    def play(self, progress: Callable[[float], None]) -> None:
        plan = self._plan
        count = min(plan.settings.workers, plan.runs - self._done)
        with (
            suppress(Stopped),
            launching(plan.bridge, self._stopped) as launch,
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
                self._broken = True
            for worker in workers:
                worker.result()
        if plan.reuses_process and self._done == plan.runs:
            self._audit()
        progress(self._done / plan.runs)

    def _audit(self) -> None:
        """Play some of the whole batch again in fresh processes, games of earlier sittings too."""
        plan, chosen = self._plan, audited_games(self._plan.runs)
        rows = [row for row in results.read_episodes(self._folder, plan.runs) if row.number in chosen]
        with (
            suppress(Stopped),
            launching(plan.bridge, self._cancel.is_set) as launch,
            ThreadPoolExecutor(plan.settings.workers, "simulation") as pool,
        ):
            list(pool.map(lambda row: audit(row, launch, plan.settings), rows))
            self.trusted = True

    def _stopped(self) -> bool:
        return self._broken or self._cancel.is_set() or time.monotonic() > self._until

    def _numbers(self) -> Iterator[int]:
        while not self._stopped() and self._actions <= limits.BATCH_ACTIONS:
            with self._lock:
                number = next(self._waiting, None)
            if number is None:
                return
            yield number

    def _work(self, launch: Launch, rows: BinaryIO) -> None:
        settings = self._plan.settings
        try:
            if self._plan.reuses_process:
                with closing(ReusedAdapter(launch, settings)) as adapter:
                    for number in self._numbers():
                        self._keep(adapter.play(number), rows)
                    adapter.check_last_game()
            else:
                for number in self._numbers():
                    self._keep(play_fresh(launch, settings, number), rows)
        except Stopped:
            pass
        except BaseException:
            self._broken = True
            raise

    def _keep(self, game: Game, rows: BinaryIO) -> None:
        # The trace comes first, as a game that has a row is never played again.
        if game.episode.number < limits.TRACED_GAMES:
            write_trace(self._folder, self._plan, game)
        row = results.row_of(game.episode)
        with self._lock:
            rows.write(row)
            rows.flush()
            self._done += 1
            self._actions += game.episode.steps
