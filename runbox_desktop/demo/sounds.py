"""The sample games' sounds."""

import numpy as np
from numpy.typing import NDArray

RATE = 24_000


def sweep(start: float, end: float, seconds: float, loudness: float, noise: float = 0) -> NDArray[np.float64]:
    """A tone that glides between two pitches and dies away."""
    share = np.linspace(0, 1, round(seconds * RATE))
    phase = np.cumsum(start * (end / start) ** share) * 2 * np.pi / RATE
    hiss = np.convolve(np.random.default_rng(3).uniform(-1, 1, len(share)), np.ones(12) / 5, "same")
    tone = (np.sin(phase) + np.sin(3 * phase) / 5) * (1 - noise) + hiss * noise
    return np.asarray(tone * loudness * (1 - share) ** 2 * np.minimum(share * 60, 1))
