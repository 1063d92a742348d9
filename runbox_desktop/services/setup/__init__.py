"""Getting a game ready to be recorded."""
