"""Reading a run's tracks file, through Arrow."""
