"""The commands that record: a run, a sweep, a guided tuning and a tape."""
