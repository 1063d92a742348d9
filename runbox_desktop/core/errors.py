"""The one exception that means "tell the user". Any other is a bug."""


class Refusal(Exception):
    """Something can't be done. The message names the cause and the fix."""


class MissingLibrary(Refusal):
    def __init__(self, error: ImportError) -> None:
        super().__init__(
            f"Qt can't be loaded: {error}. Install the system library that it names; "
            "in a checkout, `python packaging/bootstrap.py setup` does."
        )
