"""Which seed and strategy a game gets, and which action a strategy takes."""

import hashlib
from collections.abc import Mapping

from runbox_desktop.core.text import excerpt
from runbox_desktop.sources.simulation.config import SimulationConfig, Strategy


class NoMove(Exception):
    """The strategy has no action to take, through no fault of the adapter."""


def seed_of(settings: SimulationConfig, number: int) -> str:
    """Decimal digits that fit a double, so that a game in any language can read them as a number."""
    return str(_draw(f"{settings.seed}:{number}"))


def strategy_of(settings: SimulationConfig, number: int) -> Strategy:
    return settings.strategies[number % len(settings.strategies)]


def choose(strategy: Strategy, seed: str, taken: int, legal: Mapping[str, Mapping[str, float]]) -> str:
    if strategy.policy == "random":
        return sorted(legal)[_draw(f"{seed}:action:{taken}") % len(legal)]
    if strategy.policy == "scored":
        scored = [(-scores[strategy.name], action) for action, scores in legal.items() if strategy.name in scores]
        if not scored:
            raise NoMove(f"No legal action has a score for “{strategy.name}”.")
        return min(scored)[1]
    if taken >= len(strategy.actions):
        raise NoMove(f"The script ran out after {taken} actions, before the game ended.")
    if (action := strategy.actions[taken]) not in legal:
        raise NoMove(
            f"The script's action {taken + 1}, {excerpt(action)}, is illegal. Legal: {excerpt(sorted(legal))}."
        )
    return action


def _draw(text: str) -> int:
    # Not the random module, whose choices may change between versions of Python.
    return int.from_bytes(hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()[:6])
