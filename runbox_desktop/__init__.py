"""Runbox Desktop: compare two runs of a game tick by tick, and say which feels better."""

__version__ = "0.1.0"
