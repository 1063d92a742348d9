"""Runs without pictures that are not saved, and finding the values that give wanted measures."""
