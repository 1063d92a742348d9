"""Run output on disk: reading it, listing it and watching it."""
