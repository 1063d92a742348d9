"""Searching for a better tuning."""
