"""Finding the player: the node that moves differently when the tape's later input is left out.

The earlier input is kept, as it may be what gets through a menu. Each such *cut* is replayed, the nodes that differ are
scored, and the one with the highest sum over all cuts is the player.
"""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from runbox_desktop.games.protocol import Survey, SurveyedNode
from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.recording.batch import usual_jobs
from runbox_desktop.services.setup.trails import Parting, partings
from runbox_desktop.services.setup.trials import Outcome, Trials

_SECONDS_AFTER_A_CUT = 3
_LAG_TICKS = 4
"""A body that is pushed moves a little later than the sprite that is turned."""
_ROLE_SCORES = {"body": 4, "solid": 1, "camera": -3}
_PLAYER_NAME = re.compile("player|hero", re.IGNORECASE)


class Cut(NamedTuple):
    tick: int
    with_pointer: bool = False
    """The pointer stops too. It is otherwise kept, or whatever aims at it would be the first to differ."""

    def of(self, tape: Tape, tick_rate: int) -> Tape:
        holds = {name: [each for each in holds if each.first < self.tick] for name, holds in tape.holds.items()}
        tape = tape._replace(ticks=min(tape.ticks, self.tick + _SECONDS_AFTER_A_CUT * tick_rate), holds=holds)
        if not self.with_pointer:
            return tape
        return tape._replace(
            pointer_at=[each for each in tape.pointer_at if each.tick < self.tick],
            pointer_by=[each for each in tape.pointer_by if each.tick < self.tick],
        )


def find_player(trials: Trials, tape: Tape, whole: Outcome) -> SurveyedNode | None:
    """`whole` is the survey of the whole tape."""

    def differences(cut: Cut) -> list[Parting]:
        shorter = cut.of(tape, whole.tick_rate)
        try:
            survey = trials.survey(shorter).survey
        except GameFault:
            return []
        # What differs before the cut does so by chance.
        return [each for each in partings(whole.survey, survey, shorter.ticks) if (each.tick or 0) >= cut.tick]

    with ThreadPoolExecutor(usual_jobs(), "find the player") as pool:
        for cuts in rounds_of_cuts(tape):
            if player := likeliest(whole.survey, list(pool.map(differences, cuts))):
                return player
    return None


def rounds_of_cuts(tape: Tape) -> list[list[Cut]]:
    """A later round is played only if no node differed in the earlier ones."""
    holds = sorted(each for holds in tape.holds.values() for each in holds)
    moves = sorted(each.tick for each in (*tape.pointer_at, *tape.pointer_by))
    first, second = [], []
    if holds:
        # A menu takes taps, and the longest hold is most likely a move.
        longest = max(holds, key=lambda each: each.release - each.first)
        first = [Cut(each.first) for each in (holds[0], longest, holds[len(holds) // 2])]
        second = [Cut(holds[len(holds) * quarters // 4].first) for quarters in (1, 3)] + [Cut(holds[-1].first)]
    if moves:
        pointer_cuts = [Cut(moves[len(moves) * thirds // 3], with_pointer=True) for thirds in (1, 2)]
        only_clicks = all(name.startswith("mouse:") for name, each in tape.holds.items() if each)
        (first if only_clicks else second).extend(pointer_cuts)
    return [sorted(set(first)), sorted(set(second) - set(first))]


def likeliest(survey: Survey, by_cut: Sequence[Sequence[Parting]]) -> SurveyedNode | None:
    scores: Counter[str] = Counter()
    for found in by_cut:
        earliest = min((each.tick or 0 for each in found), default=0)
        for parting in found:
            score = _score(survey, parting, earliest)
            # Squared, so that one clear cut outweighs several in which a node was only a bystander.
            scores[parting.node.key] += max(score, 1) ** 2
    nodes = [each for each in survey.nodes if each.key in scores]
    return max(nodes, key=lambda each: (scores[each.key], -each.key.count("/")), default=None)


def _score(survey: Survey, parting: Parting, earliest: int) -> int:
    node = parting.node
    score = _ROLE_SCORES.get(node.role, 0)
    if node.origin.script:
        score += 2
    if node.reads_input or (node.role == "body" and _is_steered_by_a_relative(survey, node)):
        score += 3
    if _PLAYER_NAME.search(node.key.rpartition("/")[2]):
        score += 2
    if parting.only_turns:
        score -= 3
    lag = (parting.tick or 0) - earliest
    if lag == 0:
        score += 5
    elif lag <= _LAG_TICKS:
        score += 4
    return score


def _is_steered_by_a_relative(survey: Survey, node: SurveyedNode) -> bool:
    """A state below it reads the input, or its parent does and is not the whole level."""
    parent = node.key.rpartition("/")[0]
    return any(
        each.key.startswith(node.key + "/") or (each.key == parent and parent.count("/") > 1)
        for each in survey.nodes
        if each.reads_input
    )
