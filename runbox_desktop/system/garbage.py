"""How often Python looks for reference cycles."""

import gc


def collect_less_often() -> None:
    """A full collection stops every thread while it goes over all runs, and by default a scan sets off several."""
    gc.set_threshold(25_000, 4, 25)
