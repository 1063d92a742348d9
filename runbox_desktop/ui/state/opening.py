"""What the bay holds when a project opens: the pair that was asked for, or that was last in use, or the newest."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from runbox_desktop.core.comparing.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.services.projects.open_request import OpenRequest
from runbox_desktop.services.projects.settings import LastInUse
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Opening(QObject):
    def __init__(self, session: Session, slots: Slots, follow: QAction) -> None:
        super().__init__(slots)
        self.request: OpenRequest | None = None
        """What to load once it is listed. It lapses when anything else is loaded."""
        self.remembers = True
        self._session, self._slots, self._follow = session, slots, follow
        slots.replaced.connect(partial(setattr, self, "request", None))
        session.opened.connect(self._on_opened)
        session.scanned.connect(self._load)
        session.leaving.connect(self._remember)

    def expect(self, key: str, tick: int | None = None) -> None:
        """Load this in B as soon as it is listed."""
        self.request = OpenRequest(b=key, tick=tick)
        self._load()

    @property
    def _last(self) -> LastInUse | None:
        project = self._session.project
        return self._session.preferences.settings.of(project).last if project and self.remembers else None

    def _on_opened(self) -> None:
        self.request = OpenRequest()
        if last := self._last:
            self._follow.setChecked(last.following)
            self._slots.player.set_loop(last.looping, None)

    def _remember(self) -> None:
        project, slots, transport = self._session.project, self._slots, self._slots.player.transport
        if project is None or not self.remembers:
            return
        fields: dict[str, object] = {"following": self._follow.isChecked(), "looping": transport.looping}
        if any(slots.pair):
            a, b = (run.key if run else None for run in slots.pair)
            fields |= {"a": a, "b": b, "tick": transport.tick, "loop_range": transport.loop_range}
        last = (self._last or LastInUse()).model_copy(update=fields)
        self._session.preferences.change(lambda stored: setattr(stored.own(project), "last", last))

    def _load(self) -> None:
        request, slots, catalog = self.request, self._slots, self._session.catalog
        if request is None:
            return
        named = bool(request.a or request.b)
        last = self._last if not named else None
        a, b = self._find(request if named else last)
        if last and (a or b):
            slots.set_pair(a, b)
            slots.player.set_loop(last.looping, last.loop_range)
            slots.player.go(last.tick)
        else:
            b = b if named else catalog.newest_passed()
            a = slots.partner(b) if b and not request.a else a
            if not (a or b):
                return
            slots.set_pair(a, b)
            slots.player.go(0)
        if request.tick is not None:
            slots.player.go(request.tick)
            if request.tick != slots.player.transport.tick:
                message = f"There is no tick {request.tick}: these runs end at {slots.player.transport.last}."
                self._session.notices.tell(Notice(message, topic="slots"))
        slots.filled_unasked.emit()

    def _find(self, keys: OpenRequest | LastInUse | None) -> tuple[Item | None, Item | None]:
        """Neither, when one of the pair that was last in use is gone."""
        try:
            a, b = map(self._session.catalog.get, (keys.a, keys.b) if keys else (None, None))
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "slots")
            return None, None
        lost = isinstance(keys, LastInUse) and (bool(a), bool(b)) != (bool(keys.a), bool(keys.b))
        return (None, None) if lost or (a and b and why_incomparable(a, b)) else (a, b)
