"""The run tree."""
