"""A game that runbox.toml gives a `record` command for."""
