"""What only a playtest shows."""
