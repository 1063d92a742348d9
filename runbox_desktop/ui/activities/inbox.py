"""The questions in the open project's inbox that nobody has answered."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.verdicts.inbox import Inbox, Queued
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.question_queue import QuestionQueue
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session

_TOPIC = "inbox"


class OpenInbox(QObject):
    changed = Signal()

    def __init__(self, session: Session, questions: QuestionQueue, actions: Actions) -> None:
        super().__init__(questions)
        self.waiting: list[Queued] = []
        """Oldest first."""
        self._session, self._questions, self._actions = session, questions, actions
        self._jobs = Jobs("inbox", 1, self)
        self._read: dict[str, Queued | None] = {}
        self._told: object = None
        self._last: str | None = None
        actions.bind({"inbox": self.take_next})
        session.opened.connect(partial(self._take, {}))
        session.polled.connect(self._look)
        for signal in (session.judged, session.scanned, questions.changed):
            signal.connect(self._refresh)
        self._refresh()

    def can_show(self, question: Queued) -> bool:
        return question.runs_in(self._session.catalog, self._session.verdicts) is not None

    def take(self, question: Queued) -> None:
        self._last = question.id
        self._questions.take_up(question)

    def take_next(self) -> None:
        """Take up the oldest question that can be shown. One that was just put off comes last."""
        if found := min(filter(self.can_show, self.waiting), key=lambda each: each.id == self._last, default=None):
            self.take(found)

    def decline(self, question: Queued) -> None:
        self._session.judging.give(lambda judge: judge.add(**question.reply("declined")))

    def _look(self) -> None:
        project, known = self._session.project, self._read
        if project is None or not self._jobs.idle:
            return

        def read(_: Job) -> dict[str, Queued | None]:
            inbox = Inbox(project.id)
            found: dict[str, Queued | None] = {}
            for name in inbox.ids():
                try:
                    found[name] = known[name] if name in known else inbox.get(name)
                except Refusal as refusal:
                    found[name] = None
                    self._session.notices.refuse(refusal, "inbox file")
            return found

        self._jobs.start(read, lambda found: self._take(found) if project is self._session.project else None)

    def _take(self, found: dict[str, Queued | None]) -> None:
        if found.keys() != self._read.keys():
            self._read = found
            self._refresh()

    def _refresh(self) -> None:
        session = self._session
        unanswered = (each for each in self._read.values() if each and not each.ending_in(session.verdicts))
        self.waiting = sorted(unanswered, key=lambda each: each.asked_at) if session.is_scanned else []
        ready = list(filter(self.can_show, self.waiting))
        self._actions.enable(bool(ready), "inbox")
        self.changed.emit()
        announced = [] if self._questions.current else ready
        if announced != self._told:
            self._told = announced
            text = _waiting_text(len(announced))
            session.notices.tell(Notice(text, topic=_TOPIC, offer=("Answer", self.take_next), stays=True))


def _waiting_text(count: int) -> str:
    if count == 0:
        return ""
    return "A question waits in the inbox." if count == 1 else f"{count} questions wait in the inbox."
