"""Godot 4: reading a project's files, and starting it with the add-on."""
