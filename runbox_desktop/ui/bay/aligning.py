"""Sliding B against A, and going to where they first differ. An offset is never out of sight."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.core.comparing.matching import Alignment, aligned_divergence
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.wording import events_word
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import chip, menu_button, menu_text, row, tip
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.state.notices import Notice
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_MOST_KINDS = 30


class Aligning(QWidget):
    def __init__(self, session: Session, slots: Slots, actions: Actions) -> None:
        super().__init__()
        self._session, self._slots, self._actions = session, slots, actions
        self.menu = QMenu(self)
        self._button = menu_button("Align", self.menu)
        self.offset = chip("Remove the offset", actions["unalign"].trigger)
        self.setLayout(row(self.offset, self._button))
        actions.bind(
            {
                "align": self._on_span_start,
                "nudge-earlier": partial(self._nudge, -1),
                "nudge-later": partial(self._nudge, 1),
                "unalign": lambda: slots.align(Alignment()),
                "first-event": self._go_to_first_event,
            }
        )
        self.menu.aboutToShow.connect(self._fill)
        slots.changed.connect(self._refresh)
        self._refresh()

    def _fill(self) -> None:
        self.menu.clear()
        for kind in self._slots.shared_kinds[:_MOST_KINDS]:
            action = self.menu.addAction(
                f"Both at Their First {menu_text(kind)}", partial(self._slots.align, Alignment(kind))
            )
            action.setCheckable(True)
            action.setChecked(kind == self._slots.alignment.kind)
        for names in (("nudge-earlier", "nudge-later", "unalign"), ("first-event", "first-track", "first-picture")):
            self.menu.addSeparator()
            self.menu.addActions([self._actions[name] for name in names])

    def _on_span_start(self) -> None:
        if not self._slots.align_on_span_start():
            text = "These runs have no kind of event in common to align on."
            self._session.notices.tell(Notice(text, topic="slots", anonymous=True))

    def _nudge(self, by: int) -> None:
        self._slots.align(self._slots.alignment._replace(nudge=self._slots.alignment.nudge + by))

    def _go_to_first_event(self) -> None:
        a, comparison = self._slots.a, self._slots.comparison
        found = aligned_divergence(comparison, self._slots.player.offsets[B]) if comparison else None
        if found is None:
            self._session.notices.tell(
                Notice(f"No {events_word(a)[:-1] if a else 'event'} differs.", topic="difference")
            )
        else:
            self._slots.player.go(found.tick)

    def _refresh(self) -> None:
        kind, nudge = self._slots.alignment
        player = self._slots.player
        paired = len(player.clips) == 2 and all(player.clips)
        offset = player.offsets[B] - player.offsets[A]
        self._actions.enable(paired, "align", "nudge-earlier", "nudge-later", "first-picture")
        self._actions.enable(paired and self._slots.comparison is not None, "first-event")
        self._button.setEnabled(paired)
        self._actions["unalign"].setEnabled(bool(kind or nudge))
        self.offset.setVisible(bool(kind or nudge))
        if self._slots.blind and kind:
            # Which run is the later one would tell them apart.
            self.offset.setText(f"at {menu_text(kind[:12])}" + (f" {amount(nudge, signed=True)}" if nudge else ""))
            self.offset.setToolTip("Click to remove the offset.")
            return
        if kind and not (offset or nudge):
            self.offset.setText(f"both at {menu_text(kind[:12])}")
            self.offset.setToolTip("Both have it at the same tick. Click to stop aligning on it.")
            return
        self.offset.setText(
            f"B {amount(offset, signed=True)}" + (f" at {menu_text(kind[:12])}" if kind and not nudge else "")
        )
        way = "later" if offset > 0 else "earlier"
        self.offset.setToolTip(
            tip(f"B is shown {abs(offset)} ticks {way}. The timeline counts A's ticks.\nClick to remove the offset.")
        )
