"""Playing a scenario with its presses moved, to find their leeway or a timing that reaches its goal."""
