"""An entry's actions, as events."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.item import NOTHING
from runbox_desktop.core.scalars import number, unquote
from runbox_desktop.core.text import scalar
from runbox_desktop.sources.ledger.row import StoredRow

CLICK = 6
GRID = 64


class ActionLog(Sequence[Event]):
    """An entry's events, read from the file when they are first looked at."""

    __slots__ = ("_read", "_stored")

    def __init__(self, stored: StoredRow) -> None:
        self._stored = stored
        self._read: tuple[Event, ...] | None = None

    @property
    def _events(self) -> tuple[Event, ...]:
        if self._read is None and (row := self._stored.read()):
            actions = (row.get("outcome") or NOTHING).get("actions") or ()
            self._read = tuple(event_of(at, action) for at, action in enumerate(actions, 1))
        return self._read or ()

    def __len__(self) -> int:
        return len(self._events)

    def __iter__(self) -> Iterator[Event]:
        return iter(self._events)

    @overload
    def __getitem__(self, at: int) -> Event: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Event]: ...
    def __getitem__(self, at: int | slice) -> Event | Sequence[Event]:
        return self._events[at]


def event_of(tick: int, action: Any) -> Event:
    parts = action if isinstance(action, list) else [action]
    code, *place = parts or [None]
    if unquote(code) == CLICK:
        x, y = map(number, place) if len(place) == 2 else (None, None)
        return Event(tick, "click", x, y, NOTHING)
    return Event(tick, f"key {scalar(unquote(code))}", None, None, NOTHING)
