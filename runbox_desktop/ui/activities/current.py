"""The window has one activity at a time. Every choice goes through it, and it says whether the person is busy."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.verdict import Answer, Verdict
from runbox_desktop.services.verdicts.judging import UNPROMPTED
from runbox_desktop.ui.activities.activity import Activity
from runbox_desktop.ui.activities.blind import BlindChoice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Reason(NamedTuple):
    """What the person typed about a question, to be stored with their choice."""

    question: str
    text: str
    on_saved: Callable[[], object]


class ByHandChoice(NamedTuple):
    """A choice that was made in the linked game, which must be told how it ended."""

    on_saved: Callable[[], object]
    on_not_saved: Callable[[], object]


class Activities(QObject):
    changed = Signal()
    """Another activity is the current one."""
    choosing = Signal()
    """A choice is about to be saved."""
    chosen = Signal(object, bool)
    """Gives the choice that was saved, and whether an activity had asked for it."""
    refused = Signal(object)
    """Gives the `Refusal` that kept a choice from being saved."""

    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__(slots)
        self._session, self._slots = session, slots
        self.browsing = Activity(slots)
        self.blind = BlindChoice(slots)
        self.saving_answer = False
        """A choice that was asked for is on its way to the disk. A second one would be half of a double click."""
        self._begun: Activity | None = None
        self._busy_checks: list[Callable[[], bool]] = []
        for signal in (session.opened, slots.taken_over):
            signal.connect(self._end_current)

    @property
    def current(self) -> Activity:
        if self._begun is not None:
            return self._begun
        return self.blind if self._slots.blind else self.browsing

    @property
    def is_asking(self) -> bool:
        """The person is being asked for a choice, and is not just browsing."""
        return self.current is not self.browsing

    @property
    def busy(self) -> bool:
        """While this holds, a new run or a new question must wait, and must not replace the pair."""
        return self.is_asking or any(check() for check in self._busy_checks)

    def count_as_busy(self, check: Callable[[], bool]) -> None:
        """The person is also busy whenever `check` returns true."""
        self._busy_checks.append(check)

    def begin(self, activity: Activity) -> None:
        """Make this the current activity. The one that was under way is ended first."""
        if activity is not self._begun:
            self._end_current()
            self._begun = activity
            self.changed.emit()

    def end(self, activity: Activity) -> None:
        """Go back to browsing, if this is the current activity."""
        if activity is self._begun:
            self._end_current()

    def choose(self, answer: Answer, reason: Reason | None = None, by_hand: ByHandChoice | None = None) -> None:
        """Save the person's choice between the runs in A and B, as the current activity means it."""
        a, b = self._slots.unmasked
        if a is None or b is None or self.saving_answer:
            if by_hand:
                by_hand.on_not_saved()
            return
        occasion, then = self.current.meaning(a, b)
        note = None
        if reason:
            occasion = occasion._replace(question=reason.question)
            note = reason.text
        was_asked = occasion != UNPROMPTED
        if by_hand:
            occasion = occasion._replace(by_hand=True)

        def saved(choice: Verdict) -> None:
            if by_hand:
                by_hand.on_saved()
            if reason:
                reason.on_saved()
            then(choice)
            self.saving_answer = False
            self.chosen.emit(choice, was_asked)

        def refused(refusal: Refusal) -> None:
            if by_hand:
                by_hand.on_not_saved()
            self.saving_answer = False
            self.refused.emit(refusal)

        self.saving_answer = was_asked
        self.choosing.emit()
        self._session.judging.give(lambda judge: judge.choose(a, b, answer, note, occasion), saved, refused)

    def _end_current(self) -> None:
        ended = self._begun
        if ended is not None:
            self._begun = None
            ended.clean_up()
            self.changed.emit()
