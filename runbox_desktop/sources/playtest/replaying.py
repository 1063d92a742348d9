"""Bringing a fault back: to prove it, to find the shortest way to it, and to see whether a later build has it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from runbox_desktop.sources.playtest.dead_ends import replies_in_a_dead_end
from runbox_desktop.sources.playtest.files import Finding, Seed, Step
from runbox_desktop.sources.playtest.game import PlayedGame
from runbox_desktop.sources.playtest.screen import HURRIED, Screen, Trouble, first_line, without_numbers
from runbox_desktop.sources.playtest.shrinking import shrink, without_loops

_HASTY_SECONDS = 0.7
State = Literal["still-there", "gone", "diverged"]


class Proof(NamedTuple):
    trouble: Trouble
    numbers: list[int]
    """Of the playthrough's steps, those that it takes."""
    reproduced: bool


class Replayer:
    def __init__(self, game: PlayedGame, seed: Seed, persona: str) -> None:
        self._game, self._seed, self._persona = game, seed, persona

    def screens(self, actions: Sequence[str], *, pictures: bool = False) -> Iterator[Screen | None]:
        """The first, and one for each action until the game ends. None for an action that is not there."""
        self._game.driver.pictures = pictures
        yield (screen := self._game.start(self._seed, self._persona))
        for action in actions:
            if screen.ended:
                return
            yield (after := self._game.act(action))
            screen = after or screen

    def prove(self, trouble: Trouble, steps: Sequence[Step]) -> Proof:
        """It showed on the last of these."""
        actions, driver, numbers = _actions(steps), self._game.driver, list(range(1, len(steps)))
        failed: set[tuple[str, ...]] = set()

        def attempt(chosen: list[int]) -> list[int] | None:
            wanted, taken = tuple(actions[each] for each in chosen), []
            for number, screen in zip([0, *chosen], () if wanted in failed else self.screens(wanted), strict=False):
                taken += [number] * bool(screen and number)
                if screen and _shows(screen, trouble.kind, trouble.sign):
                    return taken
            failed.add(wanted)
            return None

        if (whole := attempt(numbers)) is None:
            return Proof(trouble, numbers, False)
        # Each replay of a hang waits for the limit.
        patience, driver.seconds = (
            driver.seconds,
            min(driver.seconds, _HASTY_SECONDS) if trouble.kind == "hang" else driver.seconds,
        )
        try:
            short = shrink(whole, attempt, _guesses(steps[: len(whole) + 1]))
        finally:
            driver.seconds = patience
        failed.clear()
        if all(attempt(short) == short for _ in range(1 if trouble.kind == "hang" else 3)):
            return Proof(trouble, short, True)
        return Proof(trouble, whole, trouble.kind == "hang" and attempt(whole) == whole)

    def dead_end(self, steps: Sequence[Step], stalled: int, is_known: Callable[[Trouble], bool]) -> Proof | None:
        """If these end in one. Nothing was seen to change in the last so many."""
        actions, numbers = _actions(steps), list(range(1, len(steps)))

        def stuck(chosen: list[int], *, thorough: bool = False) -> tuple[list[int], Screen, set[str]] | None:
            seen = zip([0, *chosen], self.screens([actions[each] for each in chosen]), strict=False)
            taken = {number: screen for number, screen in seen if screen}
            replies = replies_in_a_dead_end(self._game, last := taken[max(taken)], thorough=thorough)
            return None if replies is None else (list(taken)[1:], last, replies)

        def attempt(chosen: list[int]) -> list[int] | None:
            # Without its last step it might end in another trap.
            found = stuck(chosen) if chosen[-1:] == numbers[-1:] else None
            return found[0] if found and found[0][-1:] == numbers[-1:] else None

        def trap(arrival: Screen) -> Trouble:
            way_in, shown = actions[numbers[-1]] if numbers else "", without_numbers(first_line(arrival.text))
            title = (
                f"Nothing changes any more after “{first_line(way_in, 60)}”"
                if numbers
                else "No action changes anything"
            )
            return Trouble("dead-end", title, f"{way_in.removeprefix(HURRIED)} {shown}" if shows_state else shown)

        def earliest() -> list[int]:
            return numbers[: bisect_left(range(len(numbers)), True, key=lambda count: bool(stuck(numbers[:count])))]

        if shows_state := self._game.driver.shows_state:
            numbers = numbers[: len(numbers) - stalled]
            if is_known(trouble := trap(steps[len(numbers)].screen)):
                return Proof(trouble, numbers, True) if stuck(numbers) else None
        if not stuck(numbers, thorough=True):
            return None
        numbers = numbers if shows_state else earliest()
        if is_known(trouble := trap(steps[len(numbers)].screen)):
            return Proof(trouble, numbers, True)
        guesses = _guesses(steps[: len(numbers) + 1])
        while (short := shrink(numbers, attempt, guesses)) != numbers:
            numbers, guesses = short, []
            numbers = earliest() if stuck(numbers[:-1]) else numbers
        found = stuck(numbers, thorough=True)
        # Replies that depend on nothing but the action, from the very start, are how that game is.
        return None if found is None or (not numbers and len(found[2]) > 1) else Proof(trap(found[1]), numbers, True)

    def verify(self, finding: Finding) -> State:
        screens = []
        for screen in self.screens(finding.repro):
            if screen is None:
                return "diverged"
            if _shows(screen, finding.kind, finding.sign):
                return "still-there"
            screens.append(screen)
        if len(screens) <= len(finding.repro):
            return "diverged"
        if finding.kind == "dead-end":
            return "gone" if replies_in_a_dead_end(self._game, screens[-1], thorough=True) is None else "still-there"
        # A game that dies at the same step with other words is not mended.
        return "still-there" if finding.kind != "error" and screens[-1].ended in ("crash", "hang") else "gone"


def _actions(steps: Sequence[Step]) -> list[str]:
    return [step.action or "" for step in steps]


def _shows(screen: Screen, kind: str, sign: str) -> bool:
    return any((each.kind, each.sign) == (kind, sign) for each in screen.troubles)


def _guesses(steps: Sequence[Step]) -> list[list[int]]:
    numbers = list(range(1, len(steps)))
    return [numbers[-1:], numbers[-2:], without_loops(numbers, [step.state for step in steps])]
