"""The verdict bar. It shows only what the store holds, and says "saved" only after the commit."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import Answer, Mark, Verdict
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.services.verdicts.judging import why_no_choice
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.activities.by_hand import LinkedGame
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.activities.guided import Guided
from runbox_desktop.ui.activities.picking import Picking
from runbox_desktop.ui.activities.question_queue import QuestionQueue
from runbox_desktop.ui.common.widgets import (
    ElidedLabel,
    Panel,
    button,
    column,
    label,
    row,
    set_role,
    tip,
    tool,
)
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.verdict.drafts import Drafts
from runbox_desktop.ui.verdict.hand_bar import HandBar
from runbox_desktop.ui.verdict.notes import NoteBox
from runbox_desktop.ui.verdict.question_box import QuestionBox
from runbox_desktop.ui.verdict.tick_note import TickNoteBox
from runbox_desktop.ui.verdict.undo import UndoHistory

_ANSWERS: dict[Answer, str] = {"a": "A is better", "tie": "No difference", "b": "B is better"}
_MARKS: dict[Mark, str] = {"liked": "like", "rejected": "reject"}
# A click that was on its way when the runs changed was not meant for the new ones.
GUARD_MS = 400
_NO_NOTE_MS = 3000


class VerdictPane(Panel):
    note_finished = Signal()

    def __init__(
        self,
        session: Session,
        slots: Slots,
        activities: Activities,
        picking: Picking,
        guided: Guided,
        questions: QuestionQueue,
        game: LinkedGame,
        actions: Actions,
        bay: QWidget,
    ) -> None:
        super().__init__()
        self._session, self._slots, self._picking, self._actions = session, slots, picking, actions
        self._outcome: tuple[str, str] | None = None
        self._pair: object = None
        self._activities, self._questions, self._guided = activities, questions, guided
        self.drafts = Drafts(session, self)
        self.tick_note = TickNoteBox(slots, self.drafts, bay)
        self.tick_note.finished.connect(self.note_finished)
        self.question = QuestionBox(slots, questions, self.drafts)
        self.question.finished.connect(self.note_finished)
        self.hand = HandBar(game, actions)
        game.reason = self.question.reason_for_choice
        self._guard = QTimer(self, singleShot=True)
        self._history = UndoHistory(session, slots, picking, self._saved, self._refused)
        self.choices = {
            answer: button(text, actions[f"choose-{answer}"].trigger, answer) for answer, text in _ANSWERS.items()
        }
        self.notes = [NoteBox(f"Note on {name}", self.drafts) for name in SLOT_NAMES]
        self.buttons = {
            name: tool(actions[name]) for name in ("like-a", "reject-a", "like-b", "reject-b", "blind", "undo")
        }
        self.status = label(role="dim", wrap=True)
        self.status.setMinimumHeight(self.fontMetrics().lineSpacing() * 2)
        self._progress = ElidedLabel("title")
        self.leave = button("Leave", picking.leave, "small")
        self.resume = button("Resume", picking.resume_last, "small")
        self.discard = button("Discard", picking.discard, "small")
        self._pick_row = Panel(row(self._progress, self.leave, self.resume, self.discard, spacing=4))
        self._marks = [self._marks_of(A), self._marks_of(B)]
        choices = row(self._marks[A], 8, *self.choices.values(), 8, self._marks[B])
        self.setLayout(column(self.question, self.hand, choices, margins=(8, 5, 8, 2), spacing=5))
        status = row(self.status, self.buttons["blind"], self.buttons["undo"], spacing=2)
        status.setStretchFactor(self.status, 1)
        self.standing = Panel(column(status, self._pick_row, margins=(11, 3, 8, 0), spacing=2))
        """Whether the verdict was saved, and how far a pick has come."""
        for answer, choice in self.choices.items():
            choice.setCheckable(True)
            choice.setMinimumSize(112, 32)
            choice.setToolTip(actions[f"choose-{answer}"].toolTip())
            actions.bind({f"choose-{answer}": partial(self._choose, answer)})
        for slot, side in enumerate("ab"):
            actions.bind({f"{verb}-{side}": partial(self._mark, slot, mark) for mark, verb in _MARKS.items()})
            actions.bind({f"note-{side}": partial(self._begin_note, slot)})
            self.notes[slot].finished.connect(self.note_finished)
        actions.bind({"tick-note": self._begin_tick_note, "undo": self._undo, "redo": self._history.redo})
        self.drafts.saved.connect(partial(self._saved, "Saved"))
        self.drafts.refused.connect(self._refused)
        activities.choosing.connect(self._on_saving)
        activities.chosen.connect(self._on_chosen)
        activities.refused.connect(self._refused)
        slots.filled_unasked.connect(self.start_guard)
        for signal in (
            slots.changed,
            session.judged,
            activities.changed,
            picking.changed,
            guided.changed,
            questions.changed,
            self._guard.timeout,
        ):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def failed(self) -> bool:
        """The last thing that the operator did was not saved."""
        return self._outcome is not None and self._outcome[1] == "bad"

    @property
    def writing(self) -> bool:
        return any(box.hasFocus() for box in self.notes)

    @property
    def guarded(self) -> bool:
        return self._guard.isActive() or self._activities.saving_answer

    def refresh(self) -> None:
        verdicts = self._session.verdicts
        a, b = self._slots.unmasked
        blind = self._slots.blind
        pair = [run and (run.key, run.digest) for run in (a, b)]
        if pair != self._pair and not self.failed:
            self._outcome = None
        self._pair = pair
        # An earlier answer would steer this one.
        answer = verdicts.answer_for(a, b) if a and b and not self._activities.is_asking else None
        for each, choice in self.choices.items():
            choice.setEnabled(a is not None and b is not None and why_no_choice(a, b) is None and not self.guarded)
            choice.setChecked(each == answer)
            self._actions[f"choose-{each}"].setEnabled(choice.isEnabled())
        if blind and self.writing:
            self.note_finished.emit()
        for marks in self._marks:
            marks.setVisible(not (blind or self._questions.on_screen) or self.writing)
        self.question.guard(self.guarded)
        for slot, run in enumerate(self._slots.pair):
            self._show_marks(slot, run)
        last = self._history.undoable(verdicts)
        self._actions["redo"].setEnabled(self._history.redoable is not None)
        self._actions["undo"].setEnabled(last is not None)
        if last:
            self._actions["undo"].setToolTip(tip("Undo" if blind else f"Undo: {last.summary}"))
        else:
            self._actions["undo"].setToolTip("Nothing to undo")
        self._show_pick()
        text, role = self._outcome or self._state(a, b)
        self.status.setText(text)
        set_role(self.status, role)

    def _show_marks(self, slot: int, run: Item | None) -> None:
        side, mark = "ab"[slot], self._session.verdicts.mark_of(run.key) if run else None
        self.notes[slot].show_run(run)
        for given, verb in _MARKS.items():
            action = self._actions[f"{verb}-{side}"]
            action.setEnabled(
                run is not None and (run.why_unjudgeable is None or mark == given) and not self._guard.isActive()
            )
            action.setChecked(mark == given)
        self._actions.set_icon(f"like-{side}", *(("liked", "like") if mark == "liked" else ("like", "text")))
        self._actions.set_icon(f"reject-{side}", "rejected", "bad" if mark == "rejected" else "text")

    def _show_pick(self) -> None:
        current = self._picking.current
        can_resume = current is None and not self._slots.blind and self._picking.resumable is not None
        self._pick_row.setVisible(current is not None or can_resume)
        self._progress.setText(f"Pick: {current.progress}" if current else "Open pick")
        self.leave.setVisible(current is not None)
        self.resume.setVisible(can_resume)
        self.discard.setVisible(can_resume)

    def _state(self, a: Item | None, b: Item | None) -> tuple[str, str]:
        if self._slots.blind:
            return "Blind: the sides are shuffled. Which feels better?", "dim"
        for name, run in zip(SLOT_NAMES, (a, b), strict=True):
            if run and run.why_unjudgeable:
                return run.why_unjudgeable, "warn"
            if run and self._session.verdicts.warnings_for(run):
                return f"{name} has changed since it was judged.", "warn"
        if self._guided.waiting:
            return "The next run is being recorded.", "dim"
        if a is None or b is None:
            return "Load a run in each slot to choose between them.", "dim"
        if reason := why_no_choice(a, b):
            return reason, "warn"
        judged = self._session.verdicts.answer_for(a, b) and not self._activities.is_asking
        return "You have judged this pair." if judged else "Which feels better?", "dim"

    def _marks_of(self, slot: int) -> QWidget:
        parts = (self.notes[slot], *(self.buttons[f"{verb}-{'ab'[slot]}"] for verb in _MARKS.values()))
        marks = Panel(row(*parts, spacing=2))
        # The choices stay where they are when the marks are hidden.
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        policy.setRetainSizeWhenHidden(True)
        marks.setSizePolicy(policy)
        return marks

    def start_guard(self) -> None:
        self._guard.start(GUARD_MS)
        self.refresh()

    def _begin_note(self, slot: int) -> None:
        if not self._marks[slot].isHidden():
            self.notes[slot].setFocus()
        else:
            self._begin_reason()

    def _begin_tick_note(self) -> None:
        if any(self._slots.pair):
            self.tick_note.begin()
        elif self._slots.blind:
            self._begin_reason()

    def _begin_reason(self) -> None:
        if self._questions.on_screen:
            self.question.reason.setFocus()
        else:
            # The words that follow would be taken for shortcuts.
            self._session.notices.tell(Notice("Notes are hidden until you have chosen.", topic="note", anonymous=True))
            self._guard.start(_NO_NOTE_MS)
            self.refresh()

    def _choose(self, answer: Answer) -> None:
        self._activities.choose(answer, self.question.reason_for_choice())

    def _on_chosen(self, choice: Verdict, was_asked: bool) -> None:
        if was_asked:
            self.start_guard()
        self._saved("Saved", choice)

    def _mark(self, slot: int, mark: Mark) -> None:
        if run := self._slots.pair[slot]:
            new = None if self._session.verdicts.mark_of(run.key) == mark else mark
            self._on_saving()
            self._session.judging.give(lambda judge: judge.mark(run, new), partial(self._saved, "Saved"), self._refused)

    def _undo(self) -> None:
        self.drafts.save()
        self._history.undo()

    def _on_saving(self) -> None:
        """A verdict is about to be saved. Any note that is being typed is saved before it."""
        self.tick_note.save()
        self.drafts.save()
        if self.writing:
            self.note_finished.emit()
        self._outcome = "Saving…", "dim"
        self.refresh()

    def _saved(self, word: str, verdict: Verdict) -> None:
        if self._slots.blind:
            self._outcome = f"{word}.", "good"
        elif self._lacks_files(verdict):
            lost = "Its files were deleted or written over, so no copy is kept."
            self._outcome = f"{word}: {verdict.summary}. {lost}", "warn"
        else:
            self._outcome = f"{word}: {verdict.summary}.", "good"
        self.refresh()

    def _lacks_files(self, verdict: Verdict) -> bool:
        """Whether this verdict would keep a copy of a run that is no longer on disk as it was judged."""
        if not self._session.is_scanned:
            return False
        for judged in verdict.runs:
            listed = self._session.listed(judged)
            wanted = any(at >= verdict.at for _, at in self._session.verdicts.wanting(judged))
            if wanted and (listed is None or listed.digest != judged.digest):
                return True
        return False

    def _refused(self, refusal: Refusal) -> None:
        text = str(refusal)
        if not text.startswith("Not saved"):
            text = f"Not saved. {text}"
        self._outcome = text, "bad"
        self.refresh()
