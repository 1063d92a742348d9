"""The numbers: a run's card, and B − A."""
