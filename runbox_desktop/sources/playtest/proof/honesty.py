"""What a playtest checks about itself: that its input reached the game, and that the game replays."""

import re
from collections.abc import Sequence

from runbox_desktop.core.text import count_of
from runbox_desktop.sources.playtest.files import Step
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.screen import HURRIED, IDLE, SECOND_TRY_FACTOR, WAIT, without_numbers

INPUT_CHANGED_NOTHING = "input-changed-nothing"
DOES_NOT_REPLAY = "does-not-replay"
ANSWERED_LATE = "answered-late"
NOT_SEARCHED = "not-searched"
GAME_CHANGED = "game-changed"
STOPPED_AT_SAVES = "stopped-at-saves"
NOT_PLAYED = (INPUT_CHANGED_NOTHING, NOT_SEARCHED, GAME_CHANGED)
"""With one of these, a playtest that has no reproduced finding shows nothing."""
MOST_STEPS_REPLAYED = 60
_NONSENSE = "qwfp"
_HOW_TO_REACH_IT = {
    "text": "Check actions and setup in runbox.toml against what the game takes.",
    "web": "Give the game's keys, the controls to add, or a setup that gets past its menu, in runbox.toml.",
    "adapter": "Check that the adapter applies each action, and that its state hash follows the game.",
}


def without_missed(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if not step.missed]


def actions_of(steps: Sequence[Step]) -> list[str]:
    return [step.action or "" for step in without_missed(steps)[1:]]


def input_mattered(replayer: Replayer, steps: Sequence[Step]) -> bool:
    """Whether any of these steps showed something that waiting would not have shown."""
    steps = without_missed(steps)
    driver = replayer.game.config.driver
    if any(step.ended for step in steps[1:]) and driver != "web":
        return True
    if driver == "text":
        return _text_mattered(replayer, steps[1:])
    if len({step.state for step in steps}) == 1:
        return any(step.troubles for step in steps[1:])
    if driver == "adapter":
        return True
    waited = replayer.screens([_as_waiting(action) for action in actions_of(steps)])
    return any(screen is None or screen.state != step.state for step, screen in zip(steps, waited, strict=False))


def _text_mattered(replayer: Replayer, steps: Sequence[Step]) -> bool:
    """A game that understands nothing says so each time, perhaps with the word or a count of moves."""
    replies = [_without_word(step.state, step.action or "") for step in steps]
    if len({step.state for step in steps}) < 2 or len(set(replies)) < 2:
        return False
    if len(set(map(without_numbers, replies))) > 1:
        return True
    _, *screens = replayer.screens([_NONSENSE] * len(steps))
    return [_without_word(screen.state, _NONSENSE) for screen in screens if screen] != replies


def _without_word(reply: str, word: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", "", reply, flags=re.IGNORECASE)


def _as_waiting(action: str) -> str:
    if action.startswith(HURRIED):
        return HURRIED + IDLE
    return WAIT if action == WAIT else IDLE


def first_difference(replayer: Replayer, steps: Sequence[Step]) -> int | None:
    """Plays the start of a playthrough again, and returns the first step that shows something else."""
    # A hang takes long to see again, and has a proof of its own.
    numbers = [at for at, step in enumerate(steps[:MOST_STEPS_REPLAYED]) if not step.missed and step.ended != "hang"]
    if not numbers:
        return None
    screens = replayer.screens([steps[number].action or "" for number in numbers[1:]])
    for number, screen in zip(numbers, screens, strict=False):
        if screen is None or screen.state != steps[number].state:
            return number
    return None


def input_changed_nothing(driver: str, actions: int) -> str:
    return (
        f"In {count_of(actions, 'action')}, input changed nothing that waiting would not have changed, "
        f"so the game was not really played. {_HOW_TO_REACH_IT[driver]}"
    )


def does_not_replay(evidence: str) -> str:
    return (
        f"The game does not replay: with the same seed and actions, {evidence}. A finding may not come back, "
        "and none can be verified as gone. Make all of the game's chance follow the seed, and none of it the clock."
    )


def stopped_at_saves(playthrough: str) -> str:
    return (
        f"{playthrough} was ended at a pager that warns of losing saved games, so what lies behind it was not played. "
        "If the saves can be spared, add that pager's line to prompt in runbox.toml."
    )


def answered_late(timeout: float) -> str:
    return (
        f"The game once gave no answer in {timeout:g} s, but did on a second try, so that is not counted as a hang. "
        f"From then on it was given {timeout * SECOND_TRY_FACTOR:g} s. If this computer is slow, raise timeout."
    )
