"""What people said, and what stands as a result."""
