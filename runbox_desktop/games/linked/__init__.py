"""A game that speaks the protocol: what is the same for every engine."""
