"""Playing one game to its end."""

from contextlib import closing
from typing import Literal, NamedTuple

from runbox_desktop.adapters.adapter import Adapter, Launch
from runbox_desktop.adapters.protocol import Fault, Step
from runbox_desktop.sources.simulation.config import SimulationConfig
from runbox_desktop.sources.simulation.policies import NoMove, choose, seed_of, strategy_of
from runbox_desktop.sources.simulation.records import Episode


class Failure(NamedTuple):
    stage: Literal["start", "protocol", "policy"]
    kind: str | None = None
    action: str | None = None
    """The action that got no proper reply."""


class Game(NamedTuple):
    episode: Episode
    steps: list[Step]
    failure: Failure | None


def play_fresh(launch: Launch, settings: SimulationConfig, number: int) -> Game:
    with closing(launch()) as adapter:
        return play_game(adapter, settings, number)


def play_game(adapter: Adapter, settings: SimulationConfig, number: int) -> Game:
    """A game that fails closes the adapter."""
    strategy, seed = strategy_of(settings, number), seed_of(settings, number)
    steps: list[Step] = []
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
            status, reason = "truncated", f"It reached max_steps ({settings.max_steps}) before it ended."
    except Fault as fault:
        failure, reason = Failure("protocol" if steps else "start", fault.kind, action), adapter.last_words(str(fault))
    except NoMove as no_move:
        failure, reason = Failure("policy"), adapter.last_words(str(no_move))
    outcome = steps[-1].outcome if status == "completed" else None
    metrics = steps[-1].metrics if steps else {}
    episode = Episode(number, strategy.name, seed, status, max(len(steps) - 1, 0), outcome, metrics, reason)
    return Game(episode, steps, failure)
