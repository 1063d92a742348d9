"""Comparisons and tables as files to share, made without Qt."""
