"""Playing one game to its end."""

from contextlib import closing
from typing import Literal, NamedTuple

from runbox_desktop.games.adapter.adapter import Adapter, AdapterLaunch
from runbox_desktop.games.adapter.protocol import Fault, StepReply
from runbox_desktop.sources.simulation.config import SimulationConfig
from runbox_desktop.sources.simulation.policies import NoMove, choose, seed_of, strategy_of
from runbox_desktop.sources.simulation.records import Episode


class GameFailure(NamedTuple):
    stage: Literal["start", "protocol", "policy"]
    kind: str | None = None
    action: str | None = None
    """The action that got no proper reply."""


class SimulatedGame(NamedTuple):
    episode: Episode
    steps: list[StepReply]
    failure: GameFailure | None


def play_fresh(launch: AdapterLaunch, settings: SimulationConfig, number: int) -> SimulatedGame:
    with closing(launch()) as adapter:
        return play_game(adapter, settings, number)


def play_game(adapter: Adapter, settings: SimulationConfig, number: int) -> SimulatedGame:
    """A game that fails closes the adapter."""
    strategy, seed = strategy_of(settings, number), seed_of(settings, number)
    steps: list[StepReply] = []
    status: Literal["completed", "truncated", "failed"] = "failed"
    action = reason = failure = None
    try:
        seen = adapter.start(seed, strategy.name, settings.max_steps)
        steps.append(seen.step)
        while not seen.step.done and len(steps) <= settings.max_steps:
            action = choose(strategy, seed, len(steps) - 1, seen.actions)
            seen = adapter.step(action)
            steps.append(seen.step)
        if seen.step.done:
            status = "completed"
        else:
            status = "truncated"
            reason = f"It reached max_steps ({settings.max_steps}) before it ended."
    except Fault as fault:
        failure = GameFailure("protocol" if steps else "start", fault.kind, action)
        reason = adapter.last_words(str(fault))
    except NoMove as no_move:
        failure = GameFailure("policy")
        reason = adapter.last_words(str(no_move))
    outcome = steps[-1].outcome if status == "completed" else None
    metrics = steps[-1].metrics if steps else {}
    episode = Episode(number, strategy.name, seed, status, max(len(steps) - 1, 0), outcome, metrics, reason)
    return SimulatedGame(episode, steps, failure)
