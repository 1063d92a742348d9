"""The sample project: two small games, simulated and drawn here."""
