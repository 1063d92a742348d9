"""An exception that nobody expected goes to a file, and the user is told where."""

import logging
from contextlib import closing
from logging.handlers import RotatingFileHandler

from runbox_desktop import __version__
from runbox_desktop.system.folders import user_folder

_MOST_BYTES = 1 << 20


def log_crash(error: BaseException) -> str:
    """Returns the sentence for the user."""
    what = f"Something went wrong that should not have ({type(error).__name__}: {error})."
    path = user_folder("log") / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(RotatingFileHandler(path, "a", _MOST_BYTES, 1, "utf-8", errors="backslashreplace")) as log:
            log.namer = lambda _: str(path.with_suffix(".old.log"))
            log.setFormatter(logging.Formatter(f"\n%(asctime)s runbox {__version__}"))
            log.handle(logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)}))
    except OSError as failure:
        return f"{what} It could not be logged to {path}: {failure.strerror}."
    return f"{what} The details are in {path}"
