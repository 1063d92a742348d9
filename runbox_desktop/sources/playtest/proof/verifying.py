"""Trying a playtest's findings on a later build. One is only called gone where a replay can show that."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.files import Finding, Playtest, Verified, read_steps
from runbox_desktop.sources.playtest.proof import honesty
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.screen import SECOND_TRY_FACTOR

_TRIES_OF_A_FLAKY_FINDING = 5
_SECONDS_BETWEEN_REPLAYS = 1.0
"""A game that takes its seed from the clock's seconds plays the same within one."""
_BUILD_DOES_NOT_REPLAY = "build-does-not-replay"


def verify(folder: Path, playtest: Playtest, game: PlayedGame, progress: Callable[[float], None]) -> list[Finding]:
    """Code can't tell whether an impression is gone, so those are left out."""
    game.driver.seconds = game.config.timeout * SECOND_TRY_FACTOR
    findings = [each for each in playtest.findings if each.kind != "impression"]
    states = {}
    for at, finding in enumerate(findings):
        progress(at / len(findings))
        states[finding.id] = _state_of(folder, finding, game, replays=honesty.DOES_NOT_REPLAY not in playtest.warnings)
    gone = [each for each in findings if states[each.id] == "gone"]
    playtest.warnings.pop(_BUILD_DOES_NOT_REPLAY, None)
    if gone and not _replays_today(folder, gone, game):
        playtest.warnings[_BUILD_DOES_NOT_REPLAY] = honesty.does_not_replay("this build played in two ways")
        for finding in gone:
            states[finding.id] = "diverged"
    for finding in findings:
        finding.verified = states[finding.id]
    return findings


def _state_of(folder: Path, finding: Finding, game: PlayedGame, *, replays: bool) -> Verified:
    replayer = Replayer(game, finding.seed, finding.persona)
    stored = honesty.without_missed(read_steps(folder, finding.replay))
    if replays and finding.status == "reproduced":
        return replayer.verify(finding, stored)
    # These actions did not always bring it back before, so it proves nothing if they don't now.
    tries = (replayer.verify(finding, stored) for _ in range(_TRIES_OF_A_FLAKY_FINDING))
    return "still-there" if "still-there" in tries else "diverged"


def _replays_today(folder: Path, findings: Sequence[Finding], game: PlayedGame) -> bool:
    """Plays each finding's actions twice, and one whole playthrough too, as a few actions may show no chance."""
    plays = [(each, each.repro) for each in findings]
    steps = read_steps(folder, findings[0].playthrough)
    plays.append((findings[0], honesty.actions_of(steps)[: honesty.MOST_STEPS_REPLAYED]))

    def states() -> list[str | None]:
        seen = []
        for finding, actions in plays:
            screens = Replayer(game, finding.seed, finding.persona).screens(actions)
            seen += [screen.state if screen else None for screen in screens]
        return seen

    first = states()
    time.sleep(_SECONDS_BETWEEN_REPLAYS)
    return states() == first
