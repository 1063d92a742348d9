"""Taking a tuning out of the window: to the clipboard, into the game's files, or into the running game."""
