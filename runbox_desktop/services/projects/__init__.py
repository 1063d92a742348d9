"""Finding a project, reading all that it has, and the user's settings for it."""
