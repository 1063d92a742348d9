"""Clips, through PyAV: probing, converting and encoding."""
