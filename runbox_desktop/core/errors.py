"""The one exception that means "tell the user". Any other is a bug."""


class Refusal(Exception):
    """Something can't be done. The message names the cause and the fix."""
