"""What the person is doing: browsing, a blind choice, a pick, a guided tuning or answering a question."""
