"""What the person is told while they play, in the game's label and in the window."""

from typing import NamedTuple


class HandStatus(NamedTuple):
    in_hand: str = ""
    """Such as "A", "2" or "Your tuning". It is empty until the game has said what it has."""
    has_pair: bool = False
    may_choose: bool = False
    note: str = ""
    is_a_side: bool = False
    """What is in hand is one of the pair."""

    @property
    def title(self) -> str:
        return f"{self.in_hand} in hand" if self.in_hand else "Starting…"

    @property
    def label(self) -> str:
        """It is ASCII, unless the note is not, as a game's font may have no more."""
        keys = ["F5 again"]
        if self.has_pair:
            keys.append("F6 swap")
        if self.may_choose:
            keys += ["F7 this is better", "F8 no difference"]
        return "\n".join(filter(None, (self.title, "   ".join(keys), self.note)))
