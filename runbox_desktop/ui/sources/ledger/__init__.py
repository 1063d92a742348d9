"""What only a ledger shows."""
