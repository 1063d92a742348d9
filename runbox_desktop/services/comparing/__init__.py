"""Measuring, checking and comparing runs."""
