"""The games of a project: how each is described, started, played and edited."""
