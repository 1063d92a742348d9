"""Playing a tape in a fresh process, a second at a time and without pictures, and hearing how the game breaks."""

import threading
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.protocol import Cell, GameEvent, InputChange, Played
from runbox_desktop.games.running_game import GameCrash, GameFault, RunningGame, ScriptError, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.system.files import scratch_in

TrackRow = Mapping[str, Cell]
_MOST_TRIES = 3
_TIMES_THE_SLOWEST = 20
_PATIENCE_OF_A_SECOND_TRY = 3


class Breakdown(NamedTuple):
    kind: Literal["error", "crash", "hang"]
    sign: str
    """It is equal for two that are the same fault."""
    title: str


@dataclass
class PlayedTape:
    tape: Tape
    """As it was steered."""
    first_tick: int
    """That of the first row."""
    rows: list[TrackRow] = field(default_factory=list)
    events: list[GameEvent] = field(default_factory=list)
    ticks: int = 0
    """How many were played. A breakdown lies in the second after them, or for an error maybe earlier."""
    has_ended: bool = False
    """The game ended by itself."""
    breakdown: Breakdown | None = None

    def forget_from(self, tick: int) -> None:
        self.ticks = tick
        del self.rows[max(tick - self.first_tick, 0) :]
        self.events = [each for each in self.events if each.tick < tick]


Steering = Callable[[PlayedTape], Tape]
"""Gives the tape to go on with. It may differ from the one in hand only in what has yet to be played."""


class NoAnswer(Exception):
    pass


@dataclass(frozen=True)
class SteppedGame:
    """One game with one tuning and seed. It may be used from any thread."""

    harness: Harness
    take: Take
    """Its scenario and its tape are replaced in each play."""
    rate: int
    """Ticks to a second."""
    timeout: float
    """The least that an answer is waited for, in seconds."""
    workplace: Path
    check_cancelled: Callable[[], None]
    abandoned: threading.Event = field(default_factory=threading.Event)
    """Once it is set, nobody waits for the plays that are going, and they raise."""

    def ticks_in(self, seconds: float) -> int:
        return max(round(seconds * self.rate), 1)

    def play(self, scenario: str, tape: Tape, first_tick: int, steering: Steering | None = None) -> PlayedTape:
        """Rows are kept from `first_tick` on. It is a hang only if a second, more patient try stops too."""
        played = self._play_with_retries(scenario, tape, first_tick, steering, 1)
        if played.breakdown and played.breakdown.kind == "hang":
            return self._play_with_retries(scenario, tape, first_tick, steering, _PATIENCE_OF_A_SECOND_TRY)
        return played

    def settle_error(self, scenario: str, played: PlayedTape) -> None:
        """Makes sure that an error lies in the second after `played.ticks`.

        An engine may report one on another channel, and so a moment late. What is kept must not depend on that.
        """
        while played.breakdown and played.breakdown.kind == "error" and played.ticks:
            if not self.breaks_within(scenario, played.tape, played.ticks):
                return
            played.forget_from((played.ticks - 1) // self.rate * self.rate)

    def breaks_within(self, scenario: str, tape: Tape, ticks: int) -> bool:
        return self.play(scenario, tape._replace(ticks=ticks), ticks - 1).breakdown is not None

    def replays(self, scenario: str, tape: Tape) -> bool:
        """Whether two fresh processes have the same tracks at the tape's last tick."""
        one, other = (self.play(scenario, tape, tape.ticks - 1).rows for _ in range(2))
        return one == other

    def _check_wanted(self) -> None:
        self.check_cancelled()
        if self.abandoned.is_set():
            raise CancelledError

    def _play_with_retries(
        self, scenario: str, tape: Tape, first_tick: int, steering: Steering | None, patience: float
    ) -> PlayedTape:
        tries_left = _MOST_TRIES
        while True:
            tries_left -= 1
            played = PlayedTape(tape, first_tick)
            try:
                self._play_into(played, scenario, steering, patience)
            except ScriptError as error:
                title = f"{error.where}: {error.what}" if error.where else error.what
                played.breakdown = Breakdown("error", error.where or error.what, title[:300])
            except GameCrash:
                played.breakdown = Breakdown("crash", "", "The game crashed")
            except NoAnswer:
                played.breakdown = Breakdown("hang", "", "The game stopped answering")
            except GameFault as fault:
                if fault.try_again and tries_left:
                    continue
                raise Refusal(f"{scenario} can't be played. {fault}") from fault
            return played

    def _play_into(self, played: PlayedTape, scenario: str, steering: Steering | None, patience: float) -> None:
        with self.opened(scenario, played, patience) as game:
            for _ in game.play_on(played, steering):
                pass
            game.finish()

    @contextmanager
    def opened(self, scenario: str, played: PlayedTape, patience: float = 1) -> Iterator["OpenGame"]:
        """A fresh process, which has yet to play this tape."""
        sampled = played.tape._replace(first_tick=played.first_tick)
        take = self.take._replace(scenario=scenario, tape=sampled, pictures=False, preview=True)
        clock = _AnswerClock(self.harness.game.timeout, self.timeout, patience)

        def check() -> None:
            self._check_wanted()
            clock.check()

        with scratch_in(self.workplace) as scratch:
            folder = scratch / "run"
            folder.mkdir(parents=True)
            with self.harness.run(take, folder, Watch(check)) as running:
                yield OpenGame(running, self.rate, clock, self._check_wanted)


class _AnswerClock:
    """Says when an answer has taken far longer than the game's earlier ones."""

    def __init__(self, loading_seconds: float, least_seconds: float, patience: float) -> None:
        self._least_seconds, self._patience = least_seconds, patience
        self._until = time.monotonic() + loading_seconds
        self._slowest = 0.0

    def note_answer(self, seconds: float) -> None:
        self._slowest = max(self._slowest, seconds)
        self._until = time.monotonic() + self._patience * max(self._least_seconds, _TIMES_THE_SLOWEST * self._slowest)

    def check(self) -> None:
        if time.monotonic() > self._until:
            raise NoAnswer


class OpenGame:
    """A running game that counts its ticks and its bookmarks. Its methods raise GameFault and NoAnswer."""

    def __init__(self, game: RunningGame, rate: int, clock: _AnswerClock, check_wanted: Callable[[], None]) -> None:
        self.ticks = 0
        self.has_ended = False
        self.is_caught_up = False
        """All that it has played is known to have gone without a fault."""
        self._game, self._rate, self._clock, self._check_wanted = game, rate, clock, check_wanted
        self._bookmarks = 0

    def play(self, ticks: int, changes: Sequence[InputChange]) -> Played:
        asked_at = time.monotonic()
        self.is_caught_up = False
        answer = self._game.play(ticks, changes)
        # The first answer also took the game's loading.
        self._clock.note_answer(time.monotonic() - asked_at if self.ticks else 0)
        self.ticks += ticks
        self.has_ended = bool(answer.ended)
        self._check_wanted()
        return answer

    def play_on(self, played: PlayedTape, steering: Steering | None, stride: int | None = None) -> Iterator[None]:
        """Plays the tape into `played`, and yields after each second, or after each `stride` once there are rows."""
        changes = changes_of(played.tape)
        while played.ticks < played.tape.ticks and not played.has_ended:
            begin = played.ticks
            end = min((begin // self._rate + 1) * self._rate, played.tape.ticks)
            if stride and played.rows:
                end = min(end, (begin // stride + 1) * stride)
            answer = self.play(end - begin, changes_between(changes, begin, end))
            played.rows += answer.rows
            played.events += answer.events
            played.has_ended = self.has_ended
            played.ticks = min(end, played.first_tick + len(played.rows))
            yield
            is_whole_second = end % self._rate == 0 or end == played.tape.ticks
            if steering and played.rows and is_whole_second and (tape := steering(played)) is not played.tape:
                played.tape = tape
                changes = changes_of(tape)

    def remember(self) -> int:
        """Returns the bookmark's number."""
        self._game.remember()
        self._bookmarks += 1
        return self._bookmarks - 1

    def go_back(self, bookmark: int) -> None:
        self._game.go_back(bookmark)

    def reload(self, first_tick: int) -> bool:
        """False if it can't be done."""
        if not self._game.reload(first_tick):
            return False
        self._clock.note_answer(0)
        self.ticks = self._bookmarks = 0
        return True

    def catch_up(self) -> None:
        if self.has_ended:
            self.finish()
        else:
            self._game.catch_up()
        self.is_caught_up = True

    def finish(self) -> None:
        """Hears the last error. A track that was never found, or an untidy exit, is no matter here."""
        try:
            self._game.finish()
        except GameFault as fault:
            if isinstance(fault, ScriptError):
                raise


def changes_between(changes: Sequence[InputChange], begin: int, end: int) -> Sequence[InputChange]:
    first, last = (bisect_left(changes, tick, key=lambda each: each.tick) for tick in (begin, end))
    return changes[first:last]
