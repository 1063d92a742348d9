"""What only a recorded run shows."""
