"""Editing a scenario's tape: undo and saving, playing on from a tick, and starting a new scenario at one."""
