"""The verdict store."""
