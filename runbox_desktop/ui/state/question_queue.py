"""The questions that wait for the operator, one at a time. Only a saved choice is ever an answer."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.item import Item
from runbox_desktop.core.verdict import Ruling, Verdict
from runbox_desktop.services.inbox import Queued
from runbox_desktop.services.open_request import Question, Reply
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.picking import Picking
from runbox_desktop.ui.state.question_socket import CLOSED, TIMED_OUT, Caller, QuestionServer
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_BEAT_MS = 100
RETRY_MS = 2000
_FIND_SECONDS = 10


@dataclass(eq=False)
class Asked:
    question: Question
    reply: Callable[[Reply], object]
    since: float = field(default_factory=time.monotonic)
    announced: bool = False
    queued: Queued | None = None
    """It is from the inbox, where its asker reads the answer from the verdicts."""

    @property
    def seconds_left(self) -> float | None:
        timeout = self.question.timeout
        return None if timeout is None else timeout - (time.monotonic() - self.since)


class QuestionQueue(QObject):
    changed = Signal()
    arrived = Signal()
    ticked = Signal()

    def __init__(self, session: Session, slots: Slots, picking: Picking, occupied: Callable[[], bool]) -> None:
        super().__init__(slots)
        self.current: Asked | None = None
        self.takes_calls = True
        self.typed: Callable[[], str | None] = lambda: None
        """The reason so far, which goes to the asker even when no answer does."""
        self._session, self._slots, self._occupied = session, slots, occupied
        self._picking = picking
        self._waiting: list[Asked] = []
        self._line = QuestionServer(self)
        self._beat = QTimer(self, interval=_BEAT_MS)
        self._beat.timeout.connect(self._attend)
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.listen)
        self._line.called.connect(self._on_called)
        for signal in (session.opened, session.retried):
            signal.connect(self.listen)
        session.leaving.connect(self._on_leaving)

    @property
    def on_screen(self) -> bool:
        """The bay holds the very pair that is asked about."""
        if self.current and (queued := self.current.queued) and queued.is_knockout:
            return (pick := self._picking.current) is not None and pick.start.asked == queued.id
        return self.current is not None and self.holds(self.current.question) and not self._picking.current

    def holds(self, question: Question) -> bool:
        loaded = {(run.origin, run.digest) for run in self._slots.unmasked if run}
        return not self._slots.wall and loaded == {question.a.identity, question.b.identity}

    def listen(self) -> None:
        if self.takes_calls and self._session.project:
            self._line.listen(self._session.project)
        # Another window of this project may be taking the questions, and may close.
        if self.takes_calls and self._session.project and not self._line.listening:
            self._retry.start()

    def put(self, question: Question, reply: Callable[[Reply], object]) -> Asked:
        self._waiting.append(Asked(question, reply))
        self._beat.start()
        return self._waiting[-1]

    def take_up(self, queued: Queued) -> None:
        """The person asked for it, so it comes up at once. Any other question waits behind it."""
        if self.current and self.current.queued:
            self.put_off()
        question = Question(a=queued.runs[0], b=queued.runs[1], text=queued.text, blind=queued.blind)
        self.current = Asked(question, lambda _: None, queued=queued)
        self._waiting.insert(0, self.current)
        self._beat.start()
        self._slots.taken_over.emit()
        self.show_pair()
        self.changed.emit()

    def put_off(self) -> None:
        if asked := self.current:
            self._end(asked, None)
            self._put_away(asked)

    def rule(self, asked: Asked, ruling: Ruling, note: str, saved: Callable[[], object]) -> None:
        """End a question of the inbox without a choice."""

        def done(_: Verdict) -> None:
            saved()
            self._end(asked, None)
            self._put_away(asked)

        if queued := asked.queued:
            self._session.judging.give(lambda judge: judge.add(**queued.reply(ruling, note)), done)

    def _put_away(self, asked: Asked) -> None:
        if asked.queued and asked.queued.is_knockout:
            self._picking.leave()
        elif self._slots.blind:
            self._slots.unblind(forget=True)

    def show_pair(self) -> None:
        verdicts = self._session.verdicts
        if self.current and (queued := self.current.queued) and queued.is_knockout:
            if pick := queued.knockout_in(verdicts):
                self._picking.resume(pick.start.id)
            elif runs := queued.runs_in(self._session.catalog, verdicts):
                self._picking.start(runs, queued.blind, queued.id)
        elif self.current and (pair := self._find(self.current.question)):
            self._slots.offer(*pair, blind=self.current.question.blind)

    def answer(self, asked: Asked, choice: Verdict) -> None:
        winner = choice.winner
        if winner is None:
            self._end(asked, Reply(answer="tie", note=choice.note))
        else:
            key, first = self._session.verdicts.key_of(winner), winner.identity == asked.question.a.identity
            self._end(asked, Reply(answer="a" if first else "b", winner=key, note=choice.note))

    def decline(self) -> None:
        if self.current:
            self._end(self.current, Reply(reason="The question was declined."))

    def _on_called(self, caller: Caller) -> None:
        def take(question: Question) -> None:
            asked = self.put(question, caller.reply)
            caller.hung_up.connect(lambda: self._end(asked, None, "The question was withdrawn."))

        caller.asked.connect(take)

    def _on_leaving(self) -> None:
        self._retry.stop()
        self._line.close()
        for asked in list(self._waiting):
            self._end(asked, CLOSED)

    def _find(self, question: Question) -> tuple[Item, Item] | None:
        a, b = (self._session.listed(run) for run in (question.a, question.b))
        return (a, b) if a and b and (a.digest, b.digest) == (question.a.digest, question.b.digest) else None

    def _attend(self) -> None:
        for asked in list(self._waiting):
            if (left := asked.seconds_left) is not None and left < 0 and not self._session.saving:
                self._end(asked, TIMED_OUT, "The question timed out.")
            elif asked.queued and (ending := asked.queued.ending_in(self._session.verdicts)):
                ruled_on = asked is self.current and self.on_screen and ending.kind == "reply"
                self._end(asked, None)
                if ruled_on:
                    self._put_away(asked)
        self.ticked.emit()
        if self.current or not self._waiting:
            return
        asked = self._waiting[0]
        # Playing holds a question back only if it would take the pair away.
        stays = self.holds(asked.question) and not asked.question.blind and self._slots.watching
        if not self._find(asked.question):
            if self._session.is_scanned and time.monotonic() - asked.since > _FIND_SECONDS:
                self._end(
                    asked,
                    Reply(
                        reason="The window does not list those runs: they have changed, or it has other output open."
                    ),
                )
        elif self._occupied() or self._slots.blind or (self._slots.watching and not stays):
            if not asked.announced:
                asked.announced = True
                self._session.notices.tell(
                    Notice(
                        "A question is waiting. It comes up when you stop playing and end your note.",
                        topic="question",
                        stays=True,
                        anonymous=True,
                    )
                )
                self.arrived.emit()
        else:
            self._session.notices.tell(Notice("", topic="question"))
            self.current = asked
            if stays:
                self._slots.filled_unasked.emit()
            else:
                self.show_pair()
            self.changed.emit()
            self.arrived.emit()

    def _end(self, asked: Asked, reply: Reply | None, notice: str = "") -> None:
        if asked not in self._waiting:
            return
        self._waiting.remove(asked)
        if not self._waiting:
            self._beat.stop()
        if asked.announced:
            self._session.notices.tell(Notice("", topic="question"))
        if asked is self.current:
            self.current = None
            reply = reply and reply.model_copy(update={"note": reply.note or self.typed()})
            if notice:
                self._session.notices.tell(Notice(notice, topic="question", anonymous=True))
            self.changed.emit()
        if reply:
            asked.reply(reply)
