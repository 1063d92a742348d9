"""A choice by hand with no window of ours."""

import secrets
import time
from dataclasses import replace

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.verdict import Answer, ChoiceVerdict
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.live_game import Ended
from runbox_desktop.games.running_game import Watch
from runbox_desktop.services.by_hand.pairs import Pair
from runbox_desktop.services.by_hand.session import HandSession, Listener
from runbox_desktop.services.by_hand.status import HandStatus
from runbox_desktop.services.verdicts.judging import Judge, Occasion

LINK_SECONDS = 30.0
"""A game that has not linked by then is taken to have no helper."""
_SAVED_SECONDS = 0.7
"""How long the game says that the choice is saved, before it is closed."""


class ChoiceInGame:
    def __init__(self, harness: Harness, judge: Judge, pair: Pair) -> None:
        if pair.blind and secrets.randbits(1):
            pair = replace(pair, runs=(pair.runs[1], pair.runs[0]), takes=(pair.takes[1], pair.takes[0]))
        self._judge, self._pair = judge, pair
        self._session = HandSession(harness, Listener(self._store, self._refuse, self._note_start))
        self._choice: ChoiceVerdict | None = None
        self._started_at: float | None = None
        self._saved_at: float | None = None

    def wait(self, watch: Watch) -> ChoiceVerdict | Ended:
        """Returns the choice once it is stored, or how the game ended without one."""

        def look() -> None:
            watch.check_cancelled()
            self._mind_the_time()

        self._session.compare(self._pair)
        ended = self._session.run(watch._replace(check_cancelled=look))
        return self._choice or ended

    def _store(self, pair: Pair, answer: Answer) -> None:
        self._choice = self._judge.choose(*pair.runs, answer, occasion=Occasion(blind=pair.blind, by_hand=True))
        self._saved_at = time.monotonic()
        self._session.saved()

    def _refuse(self, _pair: Pair, refusal: Refusal) -> None:
        raise refusal

    def _note_start(self, status: HandStatus) -> None:
        if status.in_hand and self._started_at is None:
            self._started_at = time.monotonic()

    def _mind_the_time(self) -> None:
        now = time.monotonic()
        if self._saved_at and now - self._saved_at > _SAVED_SECONDS:
            self._session.stop()
        elif self._started_at and now - self._started_at > LINK_SECONDS and not self._session.is_linked:
            raise Refusal(
                "This game does not use the Python or LÖVE helper, so it can't pass on F5 to F8. "
                "Use `runbox ask A B --by-hand`, whose window has buttons for them."
            )
