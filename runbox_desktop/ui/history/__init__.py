"""A scenario over time, the verdict log, and the kept runs."""
