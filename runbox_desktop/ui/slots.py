"""Which runs are in A and B or on the wall, and how that follows the operator and the output folder."""

import math
import secrets
import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.comparison import Comparison, why_incomparable
from runbox_desktop.core.display import SLOT_NAMES
from runbox_desktop.core.matching import Alignment
from runbox_desktop.core.run import Run
from runbox_desktop.core.verdict import Judged
from runbox_desktop.playback.bay import A, B, Bay
from runbox_desktop.services.opening import Opening
from runbox_desktop.ui.notices import Notice
from runbox_desktop.ui.session import Session

WALL_SIZES = range(3, 10)
_MIB = 1 << 20


class Slots(QObject):
    changed = Signal()
    filled_unasked = Signal()
    """The app, and not a click, chose the runs."""
    taken_over = Signal()
    """The operator chose the runs."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.bay = Bay(session.game_setting, self)
        self.a: Run | None = None
        self.b: Run | None = None
        self.wall: list[Run] = []
        self.blind = False
        self.comparison: Comparison | None = None
        self.alignment = Alignment()
        self.opening: Opening | None = None
        """What to load once there are runs. It lapses when the operator loads anything."""
        self.filled_at = -math.inf
        """When the app last chose the runs, by `time.monotonic`."""
        self._session = session
        self.filled_unasked.connect(self._note_filling)
        session.opened.connect(self._on_opened)
        session.glanced.connect(self._on_glanced)
        session.scanned.connect(self._on_scanned)
        session.retried.connect(self.bay.retry)
        session.configured.connect(self._on_configured)

    @property
    def pair(self) -> tuple[Run | None, Run | None]:
        return self.a, self.b

    @property
    def foremost(self) -> Run | None:
        """The run that the other panes are about when none is selected."""
        return self.b or self.a

    def slots_of(self, key: str) -> list[int]:
        return [slot for slot, run in enumerate(self.pair) if run and run.key == key]

    def own_tick(self, slot: int) -> int:
        return self.bay.showing.tick - self.bay.offsets[slot]

    def go_in(self, slot: int, tick: int) -> None:
        """Go to a tick of this slot's own run."""
        self.bay.go(tick + self.bay.offsets[slot])

    def go_to(self, run: Run, tick: int) -> None:
        self.pick(run)
        self.go_in(next(iter(self.slots_of(run.key)), B), tick)

    def pick(self, run: Run) -> None:
        """A plain click: the run goes in B, beside A if they can be compared."""
        if not self.slots_of(run.key):
            self.set_pair(self.a if self.a and self.a.arena == run.arena else self._partner(run), run)

    def land(self, run: Run) -> None:
        """A new run goes in B, beside its baseline."""
        stays = self.a and self.a.arena == run.arena and self.a.key != run.key
        self.set_pair(self._baseline(run) or (self.a if stays else self._partner(run)), run)
        self.filled_unasked.emit()

    def expect(self, key: str) -> None:
        """Load this in B as soon as it is listed."""
        self.opening = Opening(b=key)
        self._on_scanned()

    def put(self, slot: int, run: Run) -> None:
        other = self.pair[1 - slot]
        if other and other.key == run.key:
            other = self.pair[slot]
        elif other and (reason := why_incomparable(run, other)):
            self._session.tell(Notice(f"{SLOT_NAMES[1 - slot]} is ejected. {reason}", topic="slots"))
            other = None
        self.set_pair(*((run, other) if slot == A else (other, run)))

    def send(self, slot: int, run: Run) -> None:
        """From the wall, which stays up."""
        other = self.pair[1 - slot]
        other = self.pair[slot] if other and other.key == run.key else other
        self._load(*((run, other) if slot == A else (other, run)))

    def eject(self, slot: int) -> None:
        self.set_pair(*((None, self.b) if slot == A else (self.a, None)))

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

    def set_pair(self, a: Run | None, b: Run | None) -> None:
        self.taken_over.emit()
        self._replace(a, b)

    def show_wall(self, runs: Sequence[Run]) -> None:
        """With no runs, go back to the pair."""
        self.taken_over.emit()
        a, b = (run if run and (not runs or any(run.key == each.key for each in runs)) else None for run in self.pair)
        self._replace(a, b, wall=runs)

    def offer(self, a: Run, b: Run, *, blind: bool) -> None:
        """Put up a pair for a choice, from its start."""
        # Emptied first: pictures that changed sides in place, or did not, would give the shuffle away.
        self.bay.pause()
        transport, same = self.bay.transport, any(run and run.arena == a.arena for run in self.bay.runs)
        kind, loop = (self.alignment.kind, transport.loop_range) if same else (None, None)
        self._replace(None, None, blind=blind)
        self.alignment = Alignment(kind)
        self._replace(*((b, a) if blind and secrets.randbits(1) else (a, b)), blind=blind)
        self.bay.set_loop(transport.looping, loop)
        self.filled_unasked.emit()

    def unblind(self, *, forget: bool = False) -> None:
        """With `forget`, the runs are taken out and nobody learns which was which."""
        self.blind = False
        self._load(*((None, None) if forget else self.pair))

    def _note_filling(self) -> None:
        self.filled_at = time.monotonic()

    def _baseline(self, run: Run) -> Run | None:
        key = self._session.verdicts.baseline_for(run)
        return self._session.catalog.runs.get(key) if key and key != run.key else None

    def _partner(self, run: Run) -> Run | None:
        return self._baseline(run) or self._session.catalog.passed_before(run)

    def _replace(self, a: Run | None, b: Run | None, *, wall: Sequence[Run] = (), blind: bool = False) -> None:
        before = next(filter(None, self.bay.runs), None)
        self.opening, self.wall, self.blind = None, list(wall), blind
        # A nudge was for the pair that it was made on. Aligning on an event holds for any pair.
        self.alignment = Alignment(self.alignment.kind)
        self._load(a, b)
        if before and (after := next(filter(None, self.bay.runs), None)) and before.arena != after.arena:
            self.bay.set_loop(self.bay.transport.looping, None)
            self.bay.go(0)

    def _load(self, a: Run | None, b: Run | None) -> None:
        ignored = self._session.game_setting(a.game).ignore_fields if a else ()
        if a is not self.a or b is not self.b or (self.comparison and self.comparison.ignored_fields != ignored):
            self.comparison = Comparison.of(a, b, ignored) if a and b else None
        self.a, self.b = a, b
        offset = self.alignment.offset(a, b) if a and b and not self.wall else None
        if offset is None:
            self.alignment = Alignment()
        self.bay.load(self.wall or [a, b], [] if self.wall else [0, offset or 0])
        self.changed.emit()

    def _on_opened(self) -> None:
        self.set_pair(None, None)
        self.opening = Opening(self._session.project)

    def _on_configured(self) -> None:
        settings = self._session.settings
        self.bay.set_budgets(settings.memory_cache_mib * _MIB, settings.disk_cache_mib * _MIB)
        if any(reel and reel.setting != self._session.game_setting(reel.run.game) for reel in self.bay.reels):
            self._load(*self.pair)

    def _on_glanced(self, few: Catalog) -> None:
        """Most likely the opening pair. The whole catalog puts it right, unless the operator has begun on it."""
        if self.opening == Opening(self._session.project) and (b := few.newest_passed()):
            # A baseline always has a kept copy, which is known before the runs are.
            pinned = self._session.verdicts.baseline_for(b)
            baseline = next((each.run for each in self._session.kept.copies if each.run.key == pinned != b.key), None)
            self._load(baseline or few.passed_before(b), b)
            self.filled_unasked.emit()

    def _on_scanned(self) -> None:
        if self.opening and self.b and not self.opening.b and (self.bay.transport.tick or self.bay.transport.playing):
            self.opening = None
        if self.opening:
            self._open(self.opening)
            return
        if self.blind:
            # The choice is between the runs as they were offered, and a change on one side would tell which it is.
            return
        before = [*self.pair, *self.wall]
        now = [self._current(run) if run else None for run in before]
        if any(new is not old for new, old in zip(now, before, strict=True)):
            self.wall = list(filter(None, now[2:]))
            self._load(now[A], now[B])
        for name, old, new in zip(SLOT_NAMES, before, now, strict=False):
            if old and new and old.digest != new.digest and (old.passed or not old.detail):
                self._session.tell(
                    Notice(f"“{old.label}” was written again. {name} shows it as it is now.", topic="slots")
                )
                self.filled_unasked.emit()

    def _current(self, loaded: Run) -> Run:
        """A run that is deleted, or whose clip is, stays on screen from the copy of its clip."""
        catalog, verdicts = self._session.catalog, self._session.verdicts
        pinned = verdicts.key_of(Judged.of(loaded))
        # A baseline that is written over stays the baseline, from its kept copy.
        found = catalog.runs.get(pinned if pinned == verdicts.baseline_for(loaded) else loaded.key)
        if found is None:
            return loaded
        lost_its_clip = loaded.clip is not None and (found.clip is None or found.kept)
        return loaded if (found.key, found.digest) == (loaded.key, loaded.digest) and lost_its_clip else found

    def _open(self, opening: Opening) -> None:
        catalog = self._session.catalog
        a, b = (catalog.runs.get(key or "") for key in (opening.a, opening.b))
        if not (opening.a or opening.b):
            b = catalog.newest_passed()
        if b and not opening.a:
            a = self._partner(b)
        if a or b:
            if a is self.a and b is self.b:
                self.opening = None
            else:
                self.set_pair(a, b)
            self.bay.go(opening.tick or 0)
            if opening.tick is not None and opening.tick != self.bay.transport.tick:
                message = f"There is no tick {opening.tick}: these runs end at {self.bay.transport.last}."
                self._session.tell(Notice(message, topic="slots"))
            self.filled_unasked.emit()
