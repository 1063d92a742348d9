"""A Godot project as its files have it. Nothing here runs Godot, or writes a file."""
