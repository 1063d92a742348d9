"""Retiming the takes of a batch, before they are recorded or in place of their previews."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from runbox_desktop.games.takes import Take
from runbox_desktop.presentation.timing_words import moves_text, untried_text
from runbox_desktop.services.previews.previewer import CheckCancelled, Previewer
from runbox_desktop.services.timing.timings import Budget, Retiming, Timings, tape_with_goal


def retime_all(
    previewer: Previewer,
    takes: Sequence[Take],
    budget: Budget,
    jobs: int,
    check: CheckCancelled,
    played: Callable[[], object] = lambda: None,
) -> list[Retiming | None]:
    """In the order of the takes. A take whose scenario has no goal is not played, and has None."""
    harness = previewer.harness
    is_alone = jobs == 1 or len(takes) == 1

    def retime(take: Take) -> Retiming | None:
        if tape_with_goal(harness, take) is None:
            return None
        return Timings(harness, take).retime(previewer, check, budget, ahead=is_alone, played=played)

    with ThreadPoolExecutor(jobs, "retime") as pool:
        return list(pool.map(retime, takes))


def outcome_text(retiming: Retiming) -> str:
    """What was moved, and what was not tried. It is empty if there was no search."""
    if retiming.nearest is None:
        return ""
    assert retiming.take.retimed
    moves = retiming.take.retimed.moves
    found = f"Retimed: {moves_text(moves)}." if moves else "It misses its goal."
    return f"{found} {untried_text(retiming.nearest)}".strip()


def remark_on(retiming: Retiming) -> str:
    return f"{retiming.take.scenario} ({retiming.take.label}): {outcome_text(retiming)}"
