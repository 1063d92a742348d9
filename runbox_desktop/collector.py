"""Keeping Python's cycle collector from being felt."""

import gc
import time

_FELT_SECONDS = 0.006
_began = 0.0


def _after_a_slow_one(phase: str, info: dict[str, int]) -> None:
    global _began
    if phase == "start":
        _began = time.perf_counter()
    elif info["generation"] == 2 and time.perf_counter() - _began > _FELT_SECONDS:
        gc.freeze()


def keep_collections_short() -> None:
    """A full collection stops every thread while it goes over all objects: most of a second with 100,000 runs.

    So what has survived a slow one is left out of the next. It is still freed when nothing refers to it.
    """
    if _after_a_slow_one not in gc.callbacks:
        gc.freeze()
        gc.set_threshold(2500, 3, 1)
        gc.callbacks.append(_after_a_slow_one)


def leave_out_what_is_here() -> None:
    if _after_a_slow_one in gc.callbacks:
        gc.freeze()
