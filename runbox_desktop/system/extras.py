"""The parts that are installed only on request."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from runbox_desktop.core.errors import Refusal


@contextmanager
def needing_extra(extra: str, what: str) -> Iterator[None]:
    """Around the imports that need it."""
    try:
        yield
    except ModuleNotFoundError as error:
        where = "This build lacks it, so install with Python" if getattr(sys, "frozen", False) else "Install it"
        fix = f'{where}, in a checkout of Runbox Desktop: pip install ".[{extra}]"'
        raise Refusal(f"{what} needs {error.name}. {fix}") from error
