"""The box for a run's note. What was typed is kept until it is known to be on disk."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Judged
from runbox_desktop.services.project import Project
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.widgets import is_typing

_PAUSE_MS = 2500


class Drafts(QObject):
    """Notes that are typed and not yet saved. They outlast a change of slot or project."""

    saved = Signal(object)
    refused = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._texts: dict[tuple[Project | None, str], tuple[Run, str]] = {}
        self._sent: dict[tuple[Project | None, str], str] = {}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        session.leaving.connect(self.save)

    @property
    def unsaved(self) -> list[tuple[Run, str]]:
        return list(self._texts.values())

    def text_for(self, run: Run) -> str:
        draft = self._texts.get((self._session.project, run.key + run.digest))
        return draft[1] if draft else self._stored(run)

    def _stored(self, run: Run) -> str:
        return self._session.verdicts.note_of(self._session.verdicts.key_of(Judged.of(run)))

    def edit(self, run: Run, text: str) -> None:
        self._texts[self._session.project, run.key + run.digest] = run, text
        self._pause.start()

    def save(self) -> None:
        self._pause.stop()
        for place, (run, text) in list(self._texts.items()):
            if place[0] != self._session.project or self._sent.get(place) == text:
                continue
            if place not in self._sent and text == self._stored(run):
                del self._texts[place]
            else:
                self._send(place, run, text)

    def _send(self, place: tuple[Project | None, str], run: Run, text: str) -> None:
        def answered() -> None:
            if self._sent.get(place) == text:
                del self._sent[place]

        def saved(verdict: object) -> None:
            answered()
            if place in self._texts and self._texts[place][1] == text and place not in self._sent:
                del self._texts[place]
            self.saved.emit(verdict)

        def refused(refusal: Refusal) -> None:
            answered()
            self.refused.emit(refusal)

        self._sent[place] = text
        self._session.judge(lambda judge: judge.note(run, text), saved, refused)


class NoteBox(QPlainTextEdit):
    finished = Signal()

    def __init__(self, name: str, drafts: Drafts) -> None:
        super().__init__(placeholderText=f"{name}…", tabChangesFocus=True)
        self._drafts = drafts
        self._run: Run | None = None
        self._offered: Run | None = None
        self._filling = False
        self.setAccessibleName(name)
        self.setToolTip("Saved as you pause, or with Enter. Shift+Enter starts a new line.")
        self.setFixedHeight(self.fontMetrics().lineSpacing() * 2 + 12)
        self.setAcceptDrops(False)
        self.textChanged.connect(self._on_typed)

    def show_run(self, run: Run | None) -> None:
        self._offered = run
        if self.hasFocus() and self._run and run and run.key == self._run.key and not self.isReadOnly():
            # The run was written again in mid-sentence. The note is about the one that was seen.
            run = self._run
        if self._run and (run is None or run.key != self._run.key):
            self._drafts.save()
        self._run = run
        text = self._drafts.text_for(run) if run else ""
        if text != self.toPlainText():
            self._filling = True
            self.setPlainText(text)
            self.moveCursor(self.textCursor().MoveOperation.End)
            self._filling = False
        # Never disabled: it would lose the keyboard, and the rest of a note would be taken for shortcuts.
        self.setReadOnly(run is None or run.why_unjudgeable is not None)
        self.style().polish(self)
        self.setPlaceholderText("" if self.isReadOnly() else f"{self.accessibleName()}…")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and is_typing(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Escape or (enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self._drafts.save()
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._drafts.save()
        self.show_run(self._offered)

    def _on_typed(self) -> None:
        if self._run and not self._filling:
            self._drafts.edit(self._run, self.toPlainText())
