"""results.jsonl: one row for each game. Its version is that of state.json."""

import json
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter

from runbox_desktop.sources.simulation.records import Episode

NAME = "results.jsonl"
CANCELLED = "The batch was cancelled before this game finished."
OUT_OF_TIME = "The batch reached its time limit before this game finished."
OUT_OF_ACTIONS = "The batch reached its action limit before this game finished."
LEAKED = "The batch was refused, as the adapter leaks state between games."
_UNFINISHED = (CANCELLED, OUT_OF_TIME, OUT_OF_ACTIONS, LEAKED)
_ROW = TypeAdapter(Episode, config=ConfigDict(defer_build=True))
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
                episode = _episode(line, runs)
                if episode and not seen[episode.number]:
                    seen[episode.number] = 1
                    yield episode
    except FileNotFoundError:
        return


def by_number(folder: Path, runs: int) -> Iterator[Episode | None]:
    """An entry for each game. Only the rows' places are held in memory."""
    places = array("q", [-1]) * runs
    place = 0
    (folder / NAME).touch()
    with (folder / NAME).open("rb") as file:
        for line in file:
            episode = _episode(line, runs)
            if episode and places[episode.number] < 0:
                places[episode.number] = place
            place += len(line)
        for place in places:
            if place < 0:
                yield None
            else:
                file.seek(place)
                yield _episode(file.readline(), runs)


def write_rows(path: Path, episodes: Iterable[Episode]) -> None:
    with path.open("wb") as file:
        file.writelines(map(row_of, episodes))


def _episode(line: bytes, runs: int) -> Episode | None:
    try:
        episode = _ROW.validate_python(json.loads(line))
    except (ValueError, RecursionError):
        return None
    return episode if episode.number < runs else None
