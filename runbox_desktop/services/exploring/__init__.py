"""Searching a game that can be played tick by tick: for faults, or for a way to a goal."""
