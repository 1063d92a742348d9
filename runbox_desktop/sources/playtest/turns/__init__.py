"""How a persona plays such a game, and chooses each action."""
