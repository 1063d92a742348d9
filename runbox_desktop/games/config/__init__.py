"""A project's runbox.toml."""
