"""Recording a run from a Python game."""
