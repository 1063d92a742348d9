"""What happened in a run, and when."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

NOTE = "note"


@lru_cache(maxsize=4096)
def fold(key: str) -> str:
    """A key without its spelling: `RunAt`, `runAt` and `run_at` fold alike."""
    return key.replace("_", "").replace("-", "").lower()


class Event(NamedTuple):
    tick: int
    name: str
    x: float | None
    y: float | None
    fields: Mapping[str, Any]
    """All else that the game wrote on the event."""

    def field(self, name: str) -> Any:
        if name in self.fields:
            return self.fields[name]
        folded = fold(name)
        if folded == "x":
            return self.x
        if folded == "y":
            return self.y
        if folded == "frame":
            return self.tick
        return next((value for key, value in self.fields.items() if fold(key) == folded), None)
