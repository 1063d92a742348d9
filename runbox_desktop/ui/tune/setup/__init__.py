"""From a game that was never recorded to its first sliders."""
