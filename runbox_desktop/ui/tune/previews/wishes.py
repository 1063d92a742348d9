"""What the person asks of the measures, by typing over one or locking it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from runbox_desktop.services.previews.fitting import Fitted
from runbox_desktop.ui.tune.sliders.form import TuneForm


class Wish(NamedTuple):
    typed: Mapping[str, float] = {}
    held: str | None = None
    """The slider that they moved, which must stay where they put it."""


class Wishes(QObject):
    changed = Signal()
    typed = Signal()
    """A measure was entered. It is looked for again, even if that has failed before."""

    def __init__(self, form: TuneForm) -> None:
        super().__init__(form)
        self.locks: dict[str, float] = {}
        self.open: Wish | None = None
        """What has been asked for, and has not been given yet."""
        self.once_given: Callable[[], object] | None = None
        self._form = form
        form.controls.moved.connect(self._on_moved)
        form.outcomes.typed.connect(self._on_typed)
        form.outcomes.lock_toggled.connect(self._on_lock_toggled)
        form.outcomes.is_on.clicked.connect(self.forget)

    def forget(self) -> None:
        self.locks = {}
        self.give_up()

    def give_up(self) -> None:
        self.open = self.once_given = None

    def follow(self, wish: Wish | None, fitted: Fitted) -> None:
        """Takes in what a preview or a fit has found for this wish, which may no longer be the open one."""
        if wish is None and self.open is None:
            # The values were loaded from elsewhere, so a lock now holds what they give.
            values = fitted.preview.values
            self.locks = {name: value for name in self.locks if (value := values.get(name)) is not None}
        elif wish == self.open:
            for name, moved in fitted.moved.items():
                self._form.controls.by_name[name].set_value(moved)

    def close(self, *, is_reached: bool) -> None:
        """The open wish has had its answer."""
        then = self.once_given
        self.give_up()
        if then and is_reached:
            then()

    def _on_moved(self, name: str) -> None:
        self.once_given = None
        self.open = Wish(held=name) if self.locks else None
        self.changed.emit()

    def _on_typed(self, name: str, value: float) -> None:
        if name in self.locks:
            self.locks[name] = value
        self.once_given = None
        self.open = Wish({name: value})
        self.typed.emit()
        self.changed.emit()

    def _on_lock_toggled(self, name: str, is_locked: bool) -> None:
        value = self._form.outcomes.rows[name].value
        if is_locked and value is not None:
            self.locks[name] = value
            # This finds out which numbers change it, before a slider is moved.
            self.open = self.open or Wish()
        else:
            self.locks.pop(name, None)
        if self.open and not (self.open.typed or self.locks):
            self.give_up()
        self.changed.emit()
