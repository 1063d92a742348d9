"""results.jsonl: one row for each game. Its version is that of state.json."""

import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from runbox_desktop.simulation import limits
from runbox_desktop.simulation.records import Episode

NAME = "results.jsonl"
CANCELLED = "The batch was cancelled before this game finished."
OUT_OF_TIME = "The batch reached its time limit before this game finished."
OUT_OF_ACTIONS = "The batch reached its action limit before this game finished."
LEAKED = "The batch was refused, as the adapter leaks state between games."
_UNFINISHED = (CANCELLED, OUT_OF_TIME, OUT_OF_ACTIONS, LEAKED)
_KEYS = ("index", *Episode._fields[1:])


def is_unfinished(episode: Episode) -> bool:
    """The row stands in for a game that a resume will play."""
    return episode.reason in _UNFINISHED


def row_of(episode: Episode) -> bytes:
    return json.dumps(dict(zip(_KEYS, episode, strict=True))).encode() + b"\n"


def read_episodes(folder: Path, runs: int) -> Iterator[Episode]:
    """In the order of the file, without rows that are cut off, damaged or repeated."""
    seen = bytearray(runs)
    try:
        with (folder / NAME).open("rb") as file:
            for line in file:
                if (episode := _episode(line, runs)) and not seen[episode.number]:
                    seen[episode.number] = 1
                    yield episode
    except FileNotFoundError:
        return


def by_number(folder: Path, runs: int) -> Iterator[Episode | None]:
    """An entry for each game. Only the rows' places are held in memory."""
    places, place = array("q", [-1]) * runs, 0
    (folder / NAME).touch()
    with (folder / NAME).open("rb") as file:
        for line in file:
            if (episode := _episode(line, runs)) and places[episode.number] < 0:
                places[episode.number] = place
            place += len(line)
        for place in places:
            file.seek(max(place, 0))
            yield None if place < 0 else _episode(file.readline(), runs)


def write_rows(path: Path, episodes: Iterable[Episode]) -> None:
    with path.open("wb") as file:
        file.writelines(map(row_of, episodes))


def _episode(line: bytes, runs: int) -> Episode | None:
    try:
        row: Any = json.loads(line)
        episode = Episode(*[row[key] for key in _KEYS])
        sound = (
            type(episode.number) is type(episode.steps) is int
            and type(episode.strategy) is type(episode.seed) is str
            and 0 <= episode.number < runs
            and episode.status in ("completed", "truncated", "failed")
            and isinstance(episode.outcome, str | None)
            and isinstance(episode.reason, str | None)
            and all(type(each) in (int, float) and abs(each) <= limits.METRIC_SIZE for each in episode.metrics.values())
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return episode if sound else None
