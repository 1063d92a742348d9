"""What each kind of source adds to the window."""
