"""An exception that nobody expected goes to a file, and the user is told where."""

import traceback
from datetime import UTC, datetime

from runbox_desktop import __version__, disk

_MOST_BYTES = 1 << 20


def log_crash(error: BaseException) -> str:
    """Returns the sentence for the user."""
    what = f"Something went wrong that should not have ({type(error).__name__}: {error})."
    path = disk.user_folder("log") / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"\n{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} runbox {__version__}\n")
            log.writelines(traceback.format_exception(error))
    except OSError as failure:
        return f"{what} It could not be logged to {path}: {failure.strerror}."
    return f"{what} The details are in {path}"
