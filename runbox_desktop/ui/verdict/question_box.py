"""The question above the verdict buttons, with room for the operator's reason."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import Ruling
from runbox_desktop.presentation.numbers import duration
from runbox_desktop.ui.activities.current import Reason
from runbox_desktop.ui.activities.question_queue import Asked, QuestionQueue
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import button, label, row, set_role
from runbox_desktop.ui.playback.synced_player import B
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.verdict.drafts import Drafts

_MOST_CHARACTERS = 600
_LAST_SECONDS = 15


class QuestionBox(QFrame):
    finished = Signal()

    def __init__(self, slots: Slots, questions: QuestionQueue, drafts: Drafts) -> None:
        super().__init__()
        self._slots, self._questions, self._drafts = slots, questions, drafts
        self._shown: Asked | None = None
        """The question that the reason is for. It may have ended while the reason was typed."""
        self._place: tuple[Item, int] | None = None
        self._kept: str | None = None
        self.setProperty("role", "question")
        self.text = label(wrap=True)
        self.text.setFont(theme.font(1.1, bold=True))
        self.reason = QLineEdit(placeholderText="Why? (N) Write first, then choose")
        self.reason.setAccessibleName("Your reason")
        self.back = button("Show the Pair", questions.show_pair, "small")
        self.decline = button("Decline", partial(self._rule, "declined"), "small")
        self.neither = button("Neither", partial(self._rule, "neither"), "small")
        self.between = button("Between Them", partial(self._rule, "between"), "small")
        self.later = button("Later", questions.put_off, "small")
        self.countdown = label(role="dim")
        buttons = (self.back, self.between, self.neither, self.decline, self.later)
        layout = row(self.text, self.countdown, self.reason, *buttons, margins=(10, 4, 5, 4), spacing=8)
        for part, stretch in ((self.text, 3), (self.reason, 2)):
            layout.setStretchFactor(part, stretch)
        self.setLayout(layout)
        self.reason.returnPressed.connect(self.finished)
        self.decline.pressed.connect(self.finished)
        self.reason.installEventFilter(self)
        self.reason.textEdited.connect(self._note_place)
        questions.ticked.connect(self._count_down)
        drafts.collecting.connect(self._keep_reason)
        questions.typed = lambda: self.reason.text().strip() or self._kept
        for signal in (questions.changed, slots.changed):
            signal.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            QTimer.singleShot(0, self, self._refresh)
        return False

    def reason_for_choice(self) -> Reason | None:
        """What is typed, if the loaded runs are those of the open question, or of one that ended in mid-sentence."""
        questions = self._questions
        if questions.current and questions.on_screen:
            question = questions.current.question
        elif questions.current is None and self._shown and questions.holds(self._shown.question):
            question = self._shown.question
        else:
            return None
        return Reason(question.text, self.reason.text().strip(), self._on_reason_saved)

    def _on_reason_saved(self) -> None:
        self.reason.clear()
        self.finished.emit()

    def guard(self, guarded: bool) -> None:
        for each in (self.decline, self.neither, self.between):
            each.setEnabled(not guarded)

    def _rule(self, ruling: Ruling) -> None:
        if (asked := self._questions.current) and asked.queued:
            self.finished.emit()
            self._questions.rule(asked, ruling, self.reason.text().strip(), self.reason.clear)
        else:
            self._questions.decline()

    def _count_down(self) -> None:
        left = self._questions.current.seconds_left if self._questions.current else None
        self.countdown.setVisible(left is not None)
        if left is not None:
            self.countdown.setText(f"{duration(max(math.ceil(left), 1)).removeprefix('0:')} left")
            set_role(self.countdown, "warn" if left < _LAST_SECONDS else "dim")

    def _note_place(self) -> None:
        if self._shown and self._questions.holds(self._shown.question) and (b := self._slots.unmasked[B]):
            self._place = b, self._slots.own_tick(B)

    def _keep_reason(self) -> None:
        """A reason that went with no choice becomes a note on B, at the tick that was on screen."""
        if (text := self.reason.text().strip()) and self._shown and self._place:
            self._drafts.note_at(*self._place, text, self._shown.question.text)
            self._kept = text
            self.reason.clear()

    def _refresh(self) -> None:
        asked = self._questions.current
        self._note_place()
        # It stays until the typing stops: without it, the rest of the words would be taken for shortcuts.
        if asked is not self._shown and not (asked is None and self.reason.hasFocus()):
            self._keep_reason()
            self._shown, self._kept = asked, None
            b = self._slots.unmasked[B]
            self._place = (b, 0) if b else None
        over = "The question is over. What you write here is kept."
        self.text.setText(asked.question.text[:_MOST_CHARACTERS] if asked else over)
        self.back.setVisible(asked is not None and not self._questions.on_screen)
        self.decline.setVisible(asked is not None)
        for each in (self.neither, self.between, self.later):
            each.setVisible(bool(asked and asked.queued))
        self._count_down()
        self.setVisible(self._shown is not None)
