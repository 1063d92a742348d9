"""Lanes, paths and measures: what a run's tracks add to the window."""
