"""Reading a run's tracks file."""
