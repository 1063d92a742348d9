"""The `runbox` executable."""

import sys
from collections.abc import Sequence

from runbox_desktop.cli.main import run
from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.opening import Opening, Reply


def _open_window(opening: Opening) -> Reply | None:
    try:
        from runbox_desktop.ui.app import run_window
    except ImportError as error:
        raise Refusal(
            f"Qt can't be loaded: {error}. Install the system library that it names; "
            "in a checkout, `python packaging/bootstrap.py setup` does."
        ) from error
    return run_window(opening)


def main(argv: Sequence[str] | None = None) -> int:
    return run(sys.argv[1:] if argv is None else argv, _open_window)


if __name__ == "__main__":
    sys.exit(main())
