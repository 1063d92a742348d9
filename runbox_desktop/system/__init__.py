"""The app's folders, whole-file writes, locks and child processes."""
