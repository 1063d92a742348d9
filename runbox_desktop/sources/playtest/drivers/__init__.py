"""How a text game, a page and an adapter are seen and played, one screen at a time."""
