"""A choice between two runs whose sides are shuffled, and whose names are hidden."""

from runbox_desktop.ui.activities.activity import Activity


class BlindChoice(Activity):
    """This is the current activity while the pair is hidden and no other activity is under way."""

    def toggle(self) -> None:
        """Shuffle and hide the loaded pair, or reveal it again."""
        a, b = self._slots.pair
        if self._slots.blind:
            self._slots.unblind()
        elif a and b:
            self._slots.offer(a, b, blind=True, playing=False)
