"""Tracks, and the moments and measures that are worked out from them."""
