"""Parts that any pane may use."""
