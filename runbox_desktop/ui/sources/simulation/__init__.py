"""What only simulations show."""
