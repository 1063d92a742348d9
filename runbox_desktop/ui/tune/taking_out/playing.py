"""Play in the Tune pane: it links the real game, which then follows the sliders."""

from contextlib import suppress

from PySide6.QtCore import QObject

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.games.takes import Take
from runbox_desktop.services.by_hand.pairs import changes_between, take_of, take_with
from runbox_desktop.ui.activities.by_hand import LinkedGame
from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.tune.sliders.form import TuneForm


class PlayActions(QObject):
    def __init__(self, context: Context, game: LinkedGame, activities: Activities, form: TuneForm) -> None:
        super().__init__(context.window)
        self._session, self._slots = context.session, context.slots
        self._game, self._activities, self._form = game, activities, form
        context.actions.bind({"play-sliders": self.play_sliders})
        form.controls.changed.connect(self._follow_sliders)

    def play_run(self, run: Item) -> None:
        if sides := self._slots.slots_of(run.key):
            self._game.play_pair(sides[0])
        elif harness := self._game.harness_of(run):
            try:
                self._game.play(harness, take_of(harness, run))
            except Refusal as refusal:
                self._session.notices.refuse(refusal, "tuning")

    def play_sliders(self) -> None:
        take = self._sliders()
        if take and self._form.harness and self._form.harness.command("play"):
            self._game.play(self._form.harness, take)

    def play_what_is_loaded(self, game: str | None) -> bool:
        """Plays the pair that is asked about, or values that have no run yet, or B. Returns false if it can't."""
        if self._activities.is_asking and self._game.can_play_pair:
            self._game.play_pair()
            return True
        harness, run = self._form.harness, self._slots.foremost
        if harness and harness.command("play") and game in (None, harness.name) and self._has_new_values():
            self.play_sliders()
            return True
        if run and game in (None, run.game) and self._game.harness_of(run):
            self.play_run(run)
            return True
        return False

    def _sliders(self) -> Take | None:
        """None while what is typed is not a value, and during a blind choice."""
        form = self._form
        if form.start and form.group and not self._slots.blind:
            with suppress(Refusal):
                return take_with(form.group[1], form.start.tuning | form.controls.read(), form.start.seed)
        return None

    def _has_new_values(self) -> bool:
        sliders, harness = self._sliders(), self._form.harness
        if sliders is None or harness is None:
            return False
        with suppress(Refusal):
            return all(changes_between(take_of(harness, run), sliders) for run in self._slots.pair if run)
        return False

    def _follow_sliders(self) -> None:
        """The form also moves the sliders itself, when another run is loaded. That must not take a pair out of hand."""
        if self._game.hand is None or self._form.is_refreshing:
            return
        if (take := self._sliders()) and self._form.harness:
            self._game.tune(self._form.harness, take)
