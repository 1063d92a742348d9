"""Seeded batches of games, played through an adapter. One game is an episode."""
