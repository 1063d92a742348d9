"""Recording and tuning: the Tune pane, its dialogs, and its pages in the drawer."""
