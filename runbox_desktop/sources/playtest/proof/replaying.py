"""Playing stored actions in a fresh game, and seeing whether a later build still has a finding."""

from collections.abc import Iterator, Sequence

from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.files import Finding, Seed, Step, Verified
from runbox_desktop.sources.playtest.proof.dead_ends import replies_in_a_dead_end
from runbox_desktop.sources.playtest.screen import Screen, without_numbers

_BREAKDOWNS = ("crash", "hang", "error")


class Replayer:
    def __init__(self, game: PlayedGame, seed: Seed, persona: str) -> None:
        self.game = game
        self._seed, self._persona = seed, persona

    def screens(self, actions: Sequence[str], *, pictures: bool = False) -> Iterator[Screen | None]:
        """The first screen, and one for each action until the game ends. None for an action that is not there."""
        self.game.driver.pictures = pictures
        screen = self.game.start(self._seed, self._persona)
        yield screen
        for action in actions:
            if screen.ended:
                return
            after = self.game.act(action)
            yield after
            screen = after or screen

    def verify(self, finding: Finding, stored: Sequence[Step]) -> Verified:
        """`stored` begins with the steps that its actions gave when it was found."""
        screens = []
        for screen in self.screens(finding.repro):
            if screen is None:
                return "diverged"
            if screen.shows(finding.kind, finding.sign):
                return "still-there"
            screens.append(screen)
        if len(screens) <= len(finding.repro):
            return "diverged"
        last = screens[-1]
        # A game that dies at the same step with other words is not fixed.
        if finding.kind != "error" and last.ended in ("crash", "hang"):
            return "still-there"
        if finding.kind == "dead-end" and replies_in_a_dead_end(self.game, last, thorough=True) is not None:
            return "still-there"
        if self.game.latest.ended in _BREAKDOWNS or self._went_astray(screens[:-1], stored):
            return "diverged"
        return "gone"

    def _went_astray(self, screens: Sequence[Screen], stored: Sequence[Step]) -> bool:
        """A text game takes any line, so only its replies show whether the actions still lead the same way."""
        if self.game.driver.shows_state:
            return False
        now = [without_numbers(each.state) for each in screens]
        return now != [without_numbers(each.state) for each in stored[: len(screens)]]
