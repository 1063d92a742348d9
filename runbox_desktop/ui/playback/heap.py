"""Giving freed memory back to the system."""

import sys
from contextlib import suppress


def trim_heap() -> None:
    """glibc keeps what a player's threads freed in heaps of their own, and each new player has new threads."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
