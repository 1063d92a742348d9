"""Choosing the next pair to judge."""
