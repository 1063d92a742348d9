"""The one table of actions, and their handlers by subject."""
