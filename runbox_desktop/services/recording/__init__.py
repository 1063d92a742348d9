"""Running a game, and making runs of what it did."""
