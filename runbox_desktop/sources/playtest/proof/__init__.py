"""Playing a fault again, to prove it and to find a short way to it."""
