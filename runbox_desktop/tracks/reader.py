"""From a tracks file to Tracks. A file that can't be read gives no tracks, and a warning."""

import os
from collections.abc import Callable

from runbox_desktop.core.loose_json import text_of
from runbox_desktop.core.problems import RunWarning, Unreadable
from runbox_desktop.core.tracks.track_format import MOST_TRACK_BYTES
from runbox_desktop.core.tracks.tracks import Tracks
from runbox_desktop.system.sharing import open_shared, patiently
from runbox_desktop.tracks.columns import tracks_of
from runbox_desktop.tracks.csv_cells import csv_cells
from runbox_desktop.tracks.jsonl_cells import jsonl_cells

_LFS_POINTER = "version https://git-lfs.github.com/spec/"


def read_tracks(path: str, check_cancelled: Callable[[], None] = lambda: None) -> Tracks:
    name = os.path.basename(path)
    try:
        if (size := os.path.getsize(path)) > MOST_TRACK_BYTES:
            raise Unreadable(f"it is {size / 2**20:,.0f} MiB, over the limit of 512 MiB.", "Record fewer tracks.")
        warnings: list[RunWarning] = []
        text = text_of(patiently(lambda: _bytes_of(path)), name, warnings)
        if text.startswith(_LFS_POINTER):
            cause = "it is a Git LFS pointer, and not the file itself."
            raise Unreadable(cause, "Run `git lfs pull`, or check the project out with LFS.")
        read_cells = jsonl_cells if name.endswith(".jsonl") else csv_cells
        cells = read_cells(text, check_cancelled)
        if cells.cut_off:
            warnings.append(RunWarning("tracks-cut-off", f"The last row of {name} is cut off, and is left out."))
        return tracks_of(cells, tuple(warnings), check_cancelled)
    except Unreadable as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror or error}."
    return Tracks(warnings=(RunWarning("tracks-unreadable", f"{name} can't be read: {cause}"),))


def _bytes_of(path: str) -> bytes:
    with open_shared(path) as file:
        return file.read()
