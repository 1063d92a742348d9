"""The verdict panel. It shows only what the store holds, and says "saved" only after the commit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Answer, Mark, Verdict
from runbox_desktop.playback.bay import A, B
from runbox_desktop.services.judging import Judge, why_no_choice
from runbox_desktop.ui.actions import Actions
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.slots import Slots
from runbox_desktop.ui.theme import SLOT_NAMES
from runbox_desktop.ui.verdict.notes import Drafts, NoteBox
from runbox_desktop.ui.verdict.undo import History
from runbox_desktop.ui.widgets import (
    STRETCH,
    ElidedLabel,
    Panel,
    SlotBadge,
    button,
    column,
    label,
    row,
    set_role,
    tip,
    tool,
)

_ANSWERS: dict[Answer, str] = {"a": "A is better", "tie": "No difference", "b": "B is better"}
_MARKS: dict[Mark, str] = {"liked": "like", "rejected": "reject"}


class VerdictPane(Panel):
    note_finished = Signal()

    def __init__(self, session: Session, slots: Slots, actions: Actions) -> None:
        super().__init__()
        self._session, self._slots, self._actions = session, slots, actions
        self._outcome: tuple[str, str] | None = None
        self._pair: list[str | None] = []
        self.drafts = Drafts(session, self)
        self._history = History(session, slots, self._saved, self._refused)
        self.choices = {
            answer: button(text, actions[f"choose-{answer}"].trigger, answer) for answer, text in _ANSWERS.items()
        }
        self.notes = [NoteBox(f"Note on {name}", self.drafts) for name in SLOT_NAMES]
        self.buttons = {name: tool(actions[name]) for name in ("like-a", "reject-a", "like-b", "reject-b", "undo")}
        self._labels = [ElidedLabel("title"), ElidedLabel("title")]
        self.status = label(role="dim", wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status.setMinimumHeight(self.fontMetrics().lineSpacing() * 2)
        self.setLayout(
            column(
                row(label("Verdict", "heading"), STRETCH, self.buttons["undo"]),
                row(self.choices["a"], self.choices["b"]),
                self.choices["tie"],
                self.status,
                self._slot_rows(A),
                self._slot_rows(B),
                margins=(11, 6, 11, 10),
            )
        )
        for answer, choice in self.choices.items():
            choice.setCheckable(True)
            choice.setMinimumHeight(34)
            choice.setToolTip(actions[f"choose-{answer}"].toolTip())
            actions.bind({f"choose-{answer}": partial(self._choose, answer)})
        for slot, side in enumerate("ab"):
            actions.bind({f"{verb}-{side}": partial(self._mark, slot, mark) for mark, verb in _MARKS.items()})
            actions.bind({f"note-{side}": self.notes[slot].setFocus})
            self.notes[slot].finished.connect(self.note_finished)
        actions.bind({"undo": self._undo, "redo": self._history.redo})
        self.drafts.saved.connect(partial(self._saved, "Saved"))
        self.drafts.refused.connect(self._refused)
        for signal in (slots.changed, session.judged):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def failed(self) -> bool:
        """The last thing that the operator did was not saved."""
        return self._outcome is not None and self._outcome[1] == "bad"

    def refresh(self) -> None:
        verdicts, (a, b) = self._session.verdicts, self._slots.pair
        pair = [run.key + run.digest if run else None for run in (a, b)]
        if pair != self._pair and not self.failed:
            self._outcome = None
        self._pair = pair
        answer = verdicts.answer_for(a, b) if a and b else None
        for each, choice in self.choices.items():
            choice.setEnabled(a is not None and b is not None and why_no_choice(a, b) is None)
            choice.setChecked(each == answer)
            self._actions[f"choose-{each}"].setEnabled(choice.isEnabled())
        for slot, (side, run) in enumerate(zip("ab", (a, b), strict=True)):
            self._labels[slot].setText(run.label if run else "")
            self.notes[slot].show_run(run)
            mark = verdicts.mark_of(run.key) if run else None
            for given, verb in _MARKS.items():
                action = self._actions[f"{verb}-{side}"]
                action.setEnabled(run is not None and (run.why_unjudgeable is None or mark == given))
                action.setChecked(mark == given)
            self._actions.set_icon(f"like-{side}", *(("liked", "like") if mark == "liked" else ("like", "text")))
            self._actions.set_icon(f"reject-{side}", "rejected", "bad" if mark == "rejected" else "text")
        last = self._history.undoable(verdicts)
        self._actions["redo"].setEnabled(self._history.redoable is not None)
        self._actions["undo"].setEnabled(last is not None)
        self._actions["undo"].setToolTip(tip(f"Undo: {last.summary}") if last else "Nothing to undo")
        text, role = self._outcome or self._state(a, b)
        self.status.setText(text)
        set_role(self.status, role)

    def _state(self, a: Run | None, b: Run | None) -> tuple[str, str]:
        for name, run in zip(SLOT_NAMES, (a, b), strict=True):
            if run and run.why_unjudgeable:
                return run.why_unjudgeable, "warn"
            if run and self._session.verdicts.warnings_for(run):
                return f"{name} has changed since it was judged.", "warn"
        if a is None or b is None:
            return "Load a run in each slot to choose between them.", "dim"
        if reason := why_no_choice(a, b):
            return reason, "warn"
        return "You have judged this pair." if self._session.verdicts.answer_for(a, b) else "Which feels better?", "dim"

    def _slot_rows(self, slot: int) -> QLayout:
        marks = (self.buttons[f"{verb}-{'ab'[slot]}"] for verb in _MARKS.values())
        return column(row(SlotBadge(slot), 4, self._labels[slot], *marks, spacing=2), self.notes[slot], spacing=2)

    def _choose(self, answer: Answer) -> None:
        a, b = self._slots.pair
        if a and b:
            self._act(lambda judge: judge.choose(a, b, answer))

    def _mark(self, slot: int, mark: Mark) -> None:
        if run := self._slots.pair[slot]:
            new = None if self._session.verdicts.mark_of(run.key) == mark else mark
            self._act(lambda judge: judge.mark(run, new))

    def _undo(self) -> None:
        self.drafts.save()
        self._history.undo()

    def _act(self, act: Callable[[Judge], Verdict]) -> None:
        self.drafts.save()
        self._outcome = "Saving…", "dim"
        self._session.judge(act, partial(self._saved, "Saved"), self._refused)
        self.refresh()

    def _saved(self, word: str, verdict: Verdict) -> None:
        self._outcome = f"{word}: {verdict.summary}.", "good"
        self.refresh()

    def _refused(self, refusal: Refusal) -> None:
        text = str(refusal)
        self._outcome = (text if text.startswith("Not saved") else f"Not saved. {text}"), "bad"
        self.refresh()
