"""Ticks, pictures and sound on one timeline."""
