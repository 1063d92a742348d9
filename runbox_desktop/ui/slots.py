"""Which runs are in A and B, and how that follows the operator and the output folder."""

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.comparison import Comparison, why_incomparable
from runbox_desktop.core.matching import Alignment
from runbox_desktop.core.run import Run
from runbox_desktop.playback.bay import A, B, Bay
from runbox_desktop.services.opening import Opening
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session
from runbox_desktop.ui.theme import SLOT_NAMES

_MIB = 1 << 20


class Slots(QObject):
    changed = Signal()
    first_filled = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.bay = Bay(session.game_setting, self)
        self.a: Run | None = None
        self.b: Run | None = None
        self.comparison: Comparison | None = None
        self.alignment = Alignment()
        self.opening: Opening | None = None
        """What to load once there are runs. It lapses when the operator loads anything."""
        self._session = session
        self._gone: tuple[bool, ...] = (False, False)
        session.opened.connect(self._on_opened)
        session.scanned.connect(self._on_scanned)
        session.configured.connect(self._on_configured)

    @property
    def pair(self) -> tuple[Run | None, Run | None]:
        return self.a, self.b

    def slots_of(self, key: str) -> list[int]:
        return [slot for slot, run in enumerate(self.pair) if run and run.key == key]

    def is_gone(self, run: Run) -> bool:
        return run.key not in self._session.catalog.runs

    def pick(self, run: Run) -> None:
        """A plain click: the run goes in B, beside A if they can be compared and else beside its predecessor."""
        if not self.slots_of(run.key):
            fits = self.a is not None and self.a.group == run.group
            self.set_pair(self.a if fits else self._session.catalog.passed_before(run), run)

    def put(self, slot: int, run: Run) -> None:
        other = self.pair[1 - slot]
        if other and other.key == run.key:
            other = self.pair[slot]
        elif other and (reason := why_incomparable(run, other)):
            self._session.tell(Notice(f"{SLOT_NAMES[1 - slot]} is ejected. {reason}", topic="slots"))
            other = None
        self.set_pair(*((run, other) if slot == A else (other, run)))

    def swap(self) -> None:
        # The timeline counts A's ticks, so the playhead moves to keep the same two pictures.
        transport, offset = self.bay.transport, self.bay.offsets[B]
        tick, loop = transport.tick, transport.loop_range
        self.alignment = self.alignment._replace(nudge=-self.alignment.nudge)
        self._load(self.b, self.a)
        if offset:
            self.bay.set_loop(transport.looping, loop and (loop[0] - offset, loop[1] - offset))
            self.bay.seek(tick - offset)

    def align(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self._load(*self.pair)

    def go_in(self, slot: int, tick: int) -> None:
        """Go to a tick of this slot's own run."""
        self.bay.go(tick + self.bay.offsets[slot])

    def eject(self, slot: int) -> None:
        self.set_pair(*((None, self.b) if slot == A else (self.a, None)))

    def set_pair(self, a: Run | None, b: Run | None) -> None:
        self.opening = None
        before = self.b or self.a
        # A nudge was for the pair that it was made on. Aligning on an event holds for any pair.
        self.alignment = Alignment(self.alignment.kind)
        self._load(a, b)
        if before and (after := b or a) and before.group != after.group:
            self.bay.set_loop(self.bay.transport.looping, None)
            self.bay.go(0)

    def _load(self, a: Run | None, b: Run | None) -> None:
        if a is not self.a or b is not self.b:
            self.comparison = Comparison.of(a, b) if a and b else None
        self.a, self.b = a, b
        offset = self.alignment.offset(a, b) if a and b else None
        if offset is None:
            self.alignment = Alignment()
        self.bay.load([a, b], [0, offset or 0])
        self.changed.emit()

    def _on_opened(self) -> None:
        self.set_pair(None, None)
        self.opening = Opening()

    def _on_configured(self) -> None:
        settings = self._session.settings
        self.bay.set_budgets(settings.memory_cache_mib * _MIB, settings.disk_cache_mib * _MIB)
        self._load(*self.pair)

    def _on_scanned(self) -> None:
        runs = self._session.catalog.runs
        if self.opening:
            self._open(self.opening)
            return
        now = [_current(run, runs.get(run.key)) if run else None for run in self.pair]
        for slot in (A, B):
            old, new = self.pair[slot], now[slot]
            if old and new and old.digest != new.digest:
                message = f"“{old.label}” was written again. {SLOT_NAMES[slot]} shows it as it is now."
                self._session.tell(Notice(message, topic="slots"))
        gone = tuple(run is not None and self.is_gone(run) for run in now)
        if any(new is not old for new, old in zip(now, self.pair, strict=True)) or gone != self._gone:
            self._gone = gone
            self._load(*now)

    def _open(self, opening: Opening) -> None:
        catalog = self._session.catalog
        if opening.a or opening.b:
            a, b = (catalog.runs.get(key or "") for key in (opening.a, opening.b))
            if b and not opening.a:
                a = catalog.passed_before(b)
        else:
            a, b = catalog.opening_pair()
        if a or b:
            self.set_pair(a, b)
            self.bay.go(opening.tick or 0)
            if opening.tick is not None and opening.tick != self.bay.transport.tick:
                message = f"There is no tick {opening.tick}: these runs end at {self.bay.transport.last}."
                self._session.tell(Notice(message, topic="slots"))
            self.first_filled.emit()


def _current(loaded: Run, found: Run | None) -> Run:
    """A run that is deleted, or whose clip is, stays on screen from the copy of its clip."""
    return loaded if found is None or (found.clip is None and loaded.clip and found.digest == loaded.digest) else found
