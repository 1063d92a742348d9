"""Which runs are in A and B or on the wall, and how that follows the operator and the output folder."""

import secrets
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.comparing.comparison import Comparison, why_incomparable
from runbox_desktop.core.comparing.matching import Alignment, common_kinds
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.presentation.numbers import SLOT_NAMES
from runbox_desktop.ui.playback.synced_player import A, B, SyncedPlayer
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session

WALL_SIZES = range(3, 10)
_MIB = 1 << 20


class Slots(QObject):
    """The panes see the runs only through this. During a blind choice it answers as if the slots were empty."""

    changed = Signal()
    filled_unasked = Signal()
    """The app, and not a click, chose the runs."""
    taken_over = Signal()
    """The operator chose the runs."""
    replaced = Signal()
    """Other runs are about to be loaded, whoever chose them."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.player = SyncedPlayer(session.game_setting, self)
        self.wall: list[Item] = []
        self.blind = False
        self.alignment = Alignment()
        self.unmasked: tuple[Item | None, Item | None] = (None, None)
        """Only for giving a verdict on the pair. Nothing of it may be shown."""
        self._comparison: Comparison | None = None
        self._before_wall: tuple[Item | None, Item | None] = (None, None)
        self._autoplaying = False
        self._session = session
        session.opened.connect(lambda: self.set_pair(None, None))
        session.scanned.connect(self._on_scanned)
        session.retried.connect(self.player.retry)
        self.player.moved.connect(self._on_moved)
        session.preferences.changed.connect(self._on_configured)

    @property
    def pair(self) -> tuple[Item | None, Item | None]:
        return (None, None) if self.blind else self.unmasked

    @property
    def pair_without_wall(self) -> tuple[Item | None, Item | None]:
        """The pair, or while the wall is up, the pair that leaving the wall would bring back."""
        a, b = self.pair
        if not self.wall:
            return a, b
        earlier = [self._current(run) if run else None for run in self._before_wall]
        earlier_keys = [run.key if run else None for run in earlier]
        if all(run is None or run.key == key for run, key in zip((a, b), earlier_keys, strict=True)):
            # Nothing was sent from the wall to a slot.
            return earlier[A], earlier[B]
        if a is None and b is not None:
            rivals = (self._champion(b), *earlier)
            a = next((run for run in rivals if run and run.key != b.key and not why_incomparable(run, b)), None)
        return a, b

    @property
    def a(self) -> Item | None:
        return self.pair[A]

    @property
    def b(self) -> Item | None:
        return self.pair[B]

    @property
    def comparison(self) -> Comparison | None:
        return None if self.blind else self._comparison

    @property
    def shown(self) -> list[Item | None]:
        """What the bay may name and mark in each of its places, on the wall too."""
        return [None, None] if self.blind else self.player.runs

    @property
    def shared_kinds(self) -> list[str]:
        """The kinds of event that both have, and so can be aligned on."""
        a, b = self.unmasked
        kinds = common_kinds(a, b) if a and b else []
        return sorted(kinds) if self.blind else kinds

    @property
    def foremost(self) -> Item | None:
        """The run that the other panes are about when none is selected."""
        return self.b or self.a

    @property
    def watching(self) -> bool:
        """The operator has pressed play."""
        return self.player.transport.playing and not self._autoplaying

    def slots_of(self, key: str) -> list[int]:
        return [slot for slot, run in enumerate(self.pair) if run and run.key == key]

    def own_tick(self, slot: int) -> int:
        return self.player.showing.tick - self.player.offsets[slot]

    def go_in(self, slot: int, tick: int) -> None:
        """Go to a tick of this slot's own run."""
        self.player.go(tick + self.player.offsets[slot])

    def go_to(self, run: Item, tick: int) -> None:
        self.pick(run)
        self.go_in(next(iter(self.slots_of(run.key)), B), tick)

    def pick(self, run: Item) -> None:
        """A plain click: the run goes in B, beside A if they can be compared."""
        if not self.slots_of(run.key):
            self.set_pair(
                self.a if self.a and self.a.comparison_group == run.comparison_group else self.partner(run), run
            )

    def compare_with_approved(self, run: Item) -> None:
        """Load the run beside the approved one, at their first difference if that is known."""
        if approved := self._session.approvals.of(run):
            listed = self._session.catalog.runs.get(approved.run.origin)
            self.set_pair(listed if listed and listed.digest == approved.run.digest else approved.run, run)
            ticks = [each.tick for each in self._session.approvals.changes_in(run) if each.tick is not None]
            first = self._comparison.first_divergence if self._comparison else None
            self.player.pause()
            self.go_in(B, min(ticks, default=first or 0))

    def land(self, run: Item) -> None:
        """A new run goes in B, beside its baseline or the current best."""
        stays = self.a and self.a.comparison_group == run.comparison_group and self.a.key != run.key
        self.set_pair(self._champion(run) or (self.a if stays else self.partner(run)), run)
        self.filled_unasked.emit()

    def play_pair(self, a: Item | None, b: Item) -> None:
        """Load the pair and play it, with the tick and the loop as they were."""
        self.set_pair(a, b)
        self._autoplay()
        self.filled_unasked.emit()

    def put(self, slot: int, run: Item) -> None:
        other = self.pair[1 - slot]
        if other and other.key == run.key:
            other = self.pair[slot]
        elif other and (reason := why_incomparable(run, other)):
            self._session.notices.tell(Notice(f"{SLOT_NAMES[1 - slot]} is ejected. {reason}", topic="slots"))
            other = None
        self.set_pair(*((run, other) if slot == A else (other, run)))

    def send(self, slot: int, run: Item) -> None:
        """Put a run of the wall in a slot. The wall stays up."""
        other = self.pair[1 - slot]
        other = self.pair[slot] if other and other.key == run.key else other
        self._load(*((run, other) if slot == A else (other, run)))

    def eject(self, slot: int) -> None:
        self.set_pair(*((None, self.b) if slot == A else (self.a, None)))

    def swap(self) -> None:
        self.alignment = self.alignment._replace(nudge=-self.alignment.nudge)
        self._load_in_place(self.unmasked[B], self.unmasked[A], a_was_in=B)

    def align(self, alignment: Alignment) -> None:
        self.alignment = alignment
        self._load(*self.unmasked)

    def align_on_span_start(self) -> bool:
        """Align on the span's start, or else on the first kind that both have. Returns whether there is one."""
        kinds, b = self.shared_kinds, self.unmasked[B]
        if kinds and b:
            self.align(Alignment(b.rule.start if b.rule.start in kinds else kinds[0]))
        return bool(kinds)

    def set_pair(self, a: Item | None, b: Item | None) -> None:
        self.taken_over.emit()
        self._replace(a, b)

    def show_wall(self, runs: Sequence[Item]) -> None:
        """Put these runs on the wall, or with none leave it. A run that is not on it can't be judged meanwhile."""
        self.taken_over.emit()
        a, b = self._before_wall = self.pair_without_wall
        if runs:
            keys = {run.key for run in runs}
            a, b = (run if run and run.key in keys else None for run in (a, b))
        self._replace(a, b, wall=runs)

    def offer(self, a: Item, b: Item | None, *, blind: bool, playing: bool = True) -> None:
        """Put up a pair for a choice, from its start. With `playing`, it loops at once."""
        self.player.pause()
        transport = self.player.transport
        same = any(run and run.comparison_group == a.comparison_group for run in self.player.runs)
        kind, loop = (self.alignment.kind, transport.loop_range) if same else (None, None)
        if blind:
            # Emptied first: pictures that changed sides in place, or did not, would give the shuffle away.
            self._replace(None, None, blind=blind)
        self.alignment = Alignment(kind)
        self._replace(*((b, a) if blind and secrets.randbits(1) else (a, b)), blind=blind)
        self.player.set_loop(transport.looping or playing, loop)
        self.player.go(transport.bounds[0] if playing else 0)
        if playing:
            self._autoplay()
        self.filled_unasked.emit()

    def unblind(self, *, forget: bool = False) -> None:
        """With `forget`, the runs are taken out and nobody learns which was which."""
        self.blind = False
        a, b = (None, None) if forget else self.unmasked
        self._load_in_place(a, b, a_was_in=A)

    def _autoplay(self) -> None:
        self.player.play()
        self._autoplaying = self.player.transport.playing

    def _on_moved(self) -> None:
        if not self.player.transport.playing:
            self._autoplaying = False

    def _champion(self, run: Item) -> Item | None:
        """The run that this one has to beat: its baseline, or else its scenario's best."""
        found = (self._session.baseline_of(run), self._session.best_in(run.group))
        return next((each for each in found if each and each.key != run.key), None)

    def partner(self, run: Item) -> Item | None:
        return self._champion(run) or self._session.catalog.passed_before(run)

    def _replace(self, a: Item | None, b: Item | None, *, wall: Sequence[Item] = (), blind: bool = False) -> None:
        before = next(filter(None, self.player.runs), None)
        self.replaced.emit()
        self.wall, self.blind = list(wall), blind
        # A nudge was for the pair that it was made on. Aligning on an event holds for any pair.
        self.alignment = Alignment(self.alignment.kind)
        self._load(a, b)
        after = next(filter(None, self.player.runs), None)
        if before and after and before.comparison_group != after.comparison_group:
            self.player.set_loop(self.player.transport.looping, None)
            self.player.go(0)

    def _load(self, a: Item | None, b: Item | None) -> None:
        ignored = self._session.game_setting(a.game).ignore_fields if a else ()
        known = self._comparison if self._comparison and self._comparison.ignored_fields == ignored else None
        if known and isinstance(a, Run) and a is known.b and b is known.a:
            self._comparison = known.swapped()
        elif not (known and a is known.a and b is known.b):
            self._comparison = Comparison.of(a, b, ignored) if a and b else None
        self.unmasked = a, b
        offset = self.alignment.offset(a, b) if a and b and not self.wall else None
        if offset is None:
            offset, self.alignment = 0, Alignment()
        # The timeline counts A's ticks. Blind, it starts with the earlier run, so that it is the same either way round.
        start = max(-offset, 0) if self.blind else 0
        self.player.load(self.wall or [a, b], [] if self.wall else [start, start + offset])
        self.changed.emit()

    def _load_in_place(self, a: Item | None, b: Item | None, *, a_was_in: int) -> None:
        """The playhead and the loop move with the runs, to keep the same two pictures."""
        transport, before = self.player.transport, self.player.offsets[a_was_in]
        tick, loop = transport.tick, transport.loop_range
        self._load(a, b)
        if shift := self.player.offsets[A] - before:
            self.player.set_loop(transport.looping, loop and (loop[0] + shift, loop[1] + shift))
            self.player.seek(tick + shift)

    def _on_configured(self) -> None:
        settings = self._session.preferences.settings
        self.player.set_budgets(settings.memory_cache_mib * _MIB, settings.disk_cache_mib * _MIB)
        if any(
            clip_player and clip_player.setting != self._session.game_setting(clip_player.run.game)
            for clip_player in self.player.clips
        ):
            self._load(*self.unmasked)

    def _on_scanned(self) -> None:
        if self.blind:
            # The choice is between the runs as they were offered, and a change on one side would tell which it is.
            return
        before = [*self.pair, *self.wall]
        now = [self._current(run) if run else None for run in before]
        if any(new is not old for new, old in zip(now, before, strict=True)):
            self.wall = list(filter(None, now[2:]))
            self._load(now[A], now[B])
        for name, old, new in zip(SLOT_NAMES, before, now, strict=False):
            if old and new and old.digest != new.digest and (old.passed or isinstance(old, Run)):
                self._session.notices.tell(
                    Notice(f"“{old.label}” was written again. {name} shows it as it is now.", topic="slots")
                )
                self.filled_unasked.emit()

    def _current(self, loaded: Item) -> Item:
        """A run that is deleted, or whose clip is, stays on screen from the copy of its clip."""
        catalog, verdicts = self._session.catalog, self._session.verdicts
        pinned = verdicts.key_of(Judged.of(loaded))
        # A baseline that is written over stays the baseline, from its kept copy.
        found = catalog.runs.get(pinned if pinned == verdicts.baseline_for(loaded) else loaded.key)
        if found is None:
            return loaded
        lost_its_clip = loaded.clip is not None and (found.clip is None or found.kept)
        return loaded if (found.key, found.digest) == (loaded.key, loaded.digest) and lost_its_clip else found
