"""What the operator is told."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal


class Notice(NamedTuple):
    text: str
    error: bool = False
    """An error stays until it is closed."""
    topic: str = ""
    """A notice replaces the last one on its topic. One without text only takes that away."""
    offer: tuple[str, Callable[[], object]] | None = None
    stays: bool = False
    anonymous: bool = False
    """It says nothing of any run, so it may be shown during a blind choice."""


class Notices(QObject):
    posted = Signal(Notice)

    def tell(self, notice: Notice) -> None:
        """Show the notice. This may be called from any thread."""
        self.posted.emit(notice)

    def refuse(self, refusal: Refusal, topic: str = "") -> None:
        self.tell(Notice(str(refusal), error=True, topic=topic))
