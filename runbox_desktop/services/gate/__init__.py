"""Approving runs, and holding the game to them."""
