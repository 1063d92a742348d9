"""An entry's actions, as events."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from runbox_desktop.core.display import scalar
from runbox_desktop.core.events import Event
from runbox_desktop.core.run import NOTHING
from runbox_desktop.core.scalars import number, unquote

if TYPE_CHECKING:
    from runbox_desktop.ledger.entry import Entry


CLICK = 6
GRID = 64


class Actions(Sequence[Event]):
    """An entry's events, read from the file when they are first looked at."""

    __slots__ = ("_entry",)

    def __init__(self, entry: "Entry") -> None:
        self._entry = entry

    def __len__(self) -> int:
        return len(self._entry.events)

    def __iter__(self) -> Iterator[Event]:
        return iter(self._entry.events)

    @overload
    def __getitem__(self, at: int) -> Event: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Event]: ...
    def __getitem__(self, at: int | slice) -> Event | Sequence[Event]:
        return self._entry.events[at]


def event_of(tick: int, action: Any) -> Event:
    code, *place = (action or [None]) if isinstance(action, list) else [action]
    if unquote(code) == CLICK:
        x, y = map(number, place) if len(place) == 2 else (None, None)
        return Event(tick, "click", x, y, NOTHING)
    return Event(tick, f"key {scalar(unquote(code))}", None, None, NOTHING)
