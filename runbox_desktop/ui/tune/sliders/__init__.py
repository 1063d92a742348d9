"""The form of the Tune pane: a slider for each number, and the measures under them."""
