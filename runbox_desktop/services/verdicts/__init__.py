"""Giving, asking for, keeping and moving verdicts."""
