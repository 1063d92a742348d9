"""Decoding into a bounded cache, and the one clock."""
