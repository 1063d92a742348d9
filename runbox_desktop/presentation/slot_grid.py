"""Where each slot's picture goes, in the bay and in an exported picture alike."""

from typing import NamedTuple


class SlotGrid(NamedTuple):
    """Equal cells with a gap before each, and a header over and a footer under each."""

    width: float
    height: float
    gap: float
    header: float
    footer: float
    across: int = 2

    @property
    def pitch(self) -> float:
        return self.header + self.height + self.footer

    def cell(self, slot: int) -> tuple[float, float]:
        line, column = divmod(slot, self.across)
        return self.gap + column * (self.width + self.gap), line * self.pitch + self.header

    def corner(self, slot: int, width: float, height: float) -> tuple[float, float]:
        """The top left of a picture of this size, in the middle of its cell."""
        left, top = self.cell(slot)
        return left + (self.width - width) / 2, top + (self.height - height) / 2
