"""Playing the real game with changing values, and choosing between two tunings by their feel."""
