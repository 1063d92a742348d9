"""The protocol by which a game is played in a process of its own."""
