"""How near the tuner comes to a simulated judge's taste: `python -m benchmarks.tuner`."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict
from runbox_desktop.core.tuning.taste import Floats, Preference, Taste, UnitPoint, next_pair

SHAPES = ("bowl", "peak", "ridge", "two peaks", "cone")
_SEEDS = 100
_TARGETS = ((2, 20, 0.04), (4, 30, 0.10))


class Trial(NamedTuple):
    regret: float
    mixed: bool


def taste_of(shape: str, dimensions: int, random: np.random.Generator) -> Callable[[Floats], Floats]:
    """A utility that is scaled from 0 to 1 over the cube."""
    best, second = random.uniform(0.1, 0.9, (2, dimensions))
    turn = np.linalg.qr(random.normal(size=(dimensions, dimensions)))[0] * np.geomspace(0.4, 1.6, dimensions)

    def raw(points: Floats) -> Floats:
        squared, other = (((points - each) ** 2).sum(axis=1) / dimensions for each in (best, second))
        shapes: dict[str, Floats] = {
            "bowl": -squared,
            "peak": np.exp(-squared / 0.08),
            "ridge": np.exp(-(((points - best) @ turn) ** 2).sum(axis=1) / dimensions / 0.1),
            "two peaks": np.maximum(np.exp(-squared / 0.06), 0.7 * np.exp(-other / 0.06)),
            "cone": -np.sqrt(squared),
        }
        return shapes[shape]

    values = raw(np.vstack([best, random.random((4000, dimensions))]))
    return lambda points: np.asarray((raw(points) - values.min()) / np.ptp(values))


def trial(seed: int, dimensions: int, count: int, method: str, noise: float = 0.1) -> Trial:
    random = np.random.default_rng([seed, dimensions])
    utility = taste_of(SHAPES[seed % len(SHAPES)], dimensions, random)

    def anywhere() -> UnitPoint:
        return tuple(random.random(dimensions).tolist())

    def snap(points: Floats) -> Floats:
        return points.clip(0, 1)

    start = anywhere()
    made: list[Preference] = []
    for _ in range(count):
        if method == "random":
            a, b = anywhere(), anywhere()
        else:
            a, challenger = next_pair(made, start, (), snap, ahead=method == "window")
            b = challenger or anywhere()
        felt = utility(np.array([a, b])) + random.normal(0, noise, 2)
        made.append(Preference(a, b) if felt[0] > felt[1] else Preference(b, a))
    taste = Taste(made, dimensions)
    return Trial(1 - float(utility(np.array([taste.suggestion(snap)]))[0]), taste.is_mixed)


def _report(_: Sequence[str]) -> None:
    print_head("Parameters", "Choices", "`tune`", "The window", "Random pairs", "Target", "")
    began = time.perf_counter()
    for dimensions, count, target in _TARGETS:
        ours, window, chance = (
            np.median([trial(seed, dimensions, count, method).regret for seed in range(_SEEDS)])
            for method in ("command", "window", "random")
        )
        figures = (f"{each:.3f}" for each in (ours, window, chance))
        print_row(dimensions, count, *figures, target, verdict(max(ours, window) <= target))
    steps = 2 * _SEEDS * sum(count for _, count, _ in _TARGETS)
    print(f"\nA step takes about {(time.perf_counter() - began) / steps * 1000:.0f} ms.\n")
    print_head("The judge's noise", "Called too mixed after 20 choices on 2 parameters")
    for noise in (0.03, 0.1, 0.3, 10):
        print_row(noise, f"{np.mean([trial(seed, 2, 20, 'window', noise).mixed for seed in range(_SEEDS)]):.0%}")


if __name__ == "__main__":
    harness.main({}, _report)
