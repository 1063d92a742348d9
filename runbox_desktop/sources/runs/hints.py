"""watchdog's events, as the places to scan again."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from runbox_desktop.core.runs.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.tracks.track_format import SOUND_NAMES, TRACKS_NAMES
from runbox_desktop.sources.runs.given_name import NAME_FILE
from runbox_desktop.sources.runs.scanner import RUN_DEPTH, ScannedFolder

# Opens and reads are left out: our own scan would queue thousands of them ahead of the next real change.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_RUN_FILES = (RESULT_NAME, NAME_FILE, *TRACKS_NAMES, *SOUND_NAMES)
# It warns of lost events, which are made up for by a scan. With no handler at all, Python prints that.
logging.getLogger("watchdog").addHandler(logging.NullHandler())


def _is_run_file(name: str) -> bool:
    return name.lower() in _RUN_FILES or is_video(name)


class _Hints(events.FileSystemEventHandler):
    def __init__(self, root: str, hint: Callable[[ScannedFolder, bool], None]) -> None:
        self._root = root
        self._hint = hint

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in filter(None, (event.src_path, event.dest_path)):
            parts = Path(os.path.relpath(os.fsdecode(path), self._root)).parts
            if parts[:1] == ("..",):
                continue
            if len(parts) > RUN_DEPTH and not _is_run_file(parts[-1]):
                continue
            if parts[-1:] == (RESULT_NAME,) and not event.is_directory:
                parts = parts[:-1]
            elif not parts and event.event_type == events.EVENT_TYPE_DELETED:
                self._hint((), True)
            self._hint(parts[:RUN_DEPTH], False)


def _observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # By default our own reads are events, and all events are held back for a second.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(timeout=0.1, notify_filter=changes)
    return Observer()


def observer_for(root: str, hint: Callable[[ScannedFolder, bool], None]) -> BaseObserver:
    """`hint` is given a place, and whether the root itself is gone. Start the observer, and stop it."""
    observer = _observer()
    observer.schedule(_Hints(root, hint), root, recursive=True, event_filter=_EVENTS)
    return observer
