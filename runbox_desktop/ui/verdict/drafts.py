"""Notes that are typed. Each is kept until it is known to be on disk."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.services.projects.project import Project
from runbox_desktop.ui.state.session import Session

_PAUSE_MS = 2500


@dataclass(eq=False)
class TickNote:
    project: Project | None
    run: Item
    tick: int
    text: str
    question: str | None
    sent: bool = False


class Drafts(QObject):
    """Notes that are typed and not yet saved. They outlast a change of slot or project."""

    saved = Signal(object)
    refused = Signal(object)
    collecting = Signal()
    """The last moment to hand over what is typed elsewhere."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._texts: dict[tuple[Project | None, str], tuple[Item, str]] = {}
        self._sent: dict[tuple[Project | None, str], str] = {}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.save)
        self._at_ticks: list[TickNote] = []
        session.leaving.connect(self.finish)

    @property
    def unsaved(self) -> list[tuple[Item, str]]:
        return [*self._texts.values(), *((each.run, each.text) for each in self._at_ticks)]

    def note_at(self, run: Item, tick: int, text: str, question: str | None = None) -> None:
        self._at_ticks.append(TickNote(self._session.project, run, tick, text, question))
        self.save()

    def finish(self) -> None:
        self.collecting.emit()
        self.save()

    def text_for(self, run: Item) -> str:
        draft = self._texts.get((self._session.project, run.key + run.digest))
        return draft[1] if draft else self._stored(run)

    def _stored(self, run: Item) -> str:
        return self._session.verdicts.note_of(self._session.verdicts.key_of(Judged.of(run)))

    def edit(self, run: Item, text: str) -> None:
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
        for note in self._at_ticks:
            if note.project == self._session.project and not note.sent:
                self._send_at_tick(note)

    def _send_at_tick(self, note: TickNote) -> None:
        def saved(verdict: object) -> None:
            self._at_ticks.remove(note)
            self.saved.emit(verdict)

        def refused(refusal: Refusal) -> None:
            note.sent = False
            self.refused.emit(refusal)

        note.sent = True
        self._session.judging.give(
            lambda judge: judge.note_at(note.run, note.tick, note.text, note.question), saved, refused
        )

    def _send(self, place: tuple[Project | None, str], run: Item, text: str) -> None:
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
        self._session.judging.give(lambda judge: judge.note(run, text), saved, refused)
