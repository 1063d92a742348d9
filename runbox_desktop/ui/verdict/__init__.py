"""Giving verdicts."""
