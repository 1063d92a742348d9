"""Playing stored actions in a fresh game, and seeing whether a later build still has a finding."""

from collections.abc import Iterator, Sequence

from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.files import Finding, Seed, Verified
from runbox_desktop.sources.playtest.proof.dead_ends import replies_in_a_dead_end
from runbox_desktop.sources.playtest.screen import Screen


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

    def verify(self, finding: Finding) -> Verified:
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
        if finding.kind == "dead-end":
            return "gone" if replies_in_a_dead_end(self.game, last, thorough=True) is None else "still-there"
        # A game that dies at the same step with other words is not fixed.
        if finding.kind != "error" and last.ended in ("crash", "hang"):
            return "still-there"
        return "gone"
