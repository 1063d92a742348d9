"""Personas that play a game through its real interface, and what they ran into."""
