"""A scenario's goal as the aim of a search: at which tick could this tape end, and meet it?"""

import math
from collections.abc import Sequence

import numpy as np

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.tracks.conditions import read_condition
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.goal_judging import judge_goal
from runbox_desktop.core.tracks.moments import Unmeasurable, edge_in, truth_of
from runbox_desktop.core.tracks.tracks import Track, Tracks
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.linked.inputs import input_tracks
from runbox_desktop.games.protocol import Cell
from runbox_desktop.sources.playtest.exploring.outings import GoalNews
from runbox_desktop.sources.playtest.exploring.places import PlaceGrid, Position
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape


class GoalAim:
    """It only guides the search. Whether a tape meets the goal is decided by a run of that tape."""

    def __init__(self, goal: Goal, game: Game, grid: PlaceGrid) -> None:
        self._goal, self._game = goal, game
        self._end = [read_condition(text) for text in goal.end]
        on_the_way = [read_condition(text) for text in goal.happens if "<" in text or " >" in text]
        self._limits = [
            (grid.axes.index(each.track), 1 if each.test == "<" else -1, each.limit)
            for each in (*self._end, *on_the_way)
            if each.track in grid.axes and each.test in ("<", ">")
        ]

    def distance_from(self, position: Position) -> float:
        return sum(max(sign * (position[axis] - limit), 0) for axis, sign, limit in self._limits)

    def judge(self, played: PlayedTape) -> GoalNews:
        tracks, first = _tracks_of(played), played.first_tick
        events = [Event(each.tick - first, each.name, None, None, {}) for each in played.events]
        steps = [self._first_row_of(text, tracks, events) for text in self._goal.happens]
        lost = min((self._first_row_of(text, tracks, events) for text in self._goal.never), default=math.inf)
        rows = np.arange(len(played.rows))
        rows = rows[(rows >= max(steps, default=0)) & (rows < lost)]
        for condition in self._end:
            try:
                truth = truth_of(condition, tracks)
            except Unmeasurable:
                rows = rows[:0]
            else:
                rows = np.intersect1d(rows, truth.ticks[truth.values])
        return GoalNews(
            first + int(rows[0]) + 1 if len(rows) else None,
            first + int(lost) + 1 if math.isfinite(lost) else None,
            [first + row + 1 for row in steps],
        )

    def _first_row_of(self, text: str, tracks: Tracks, events: Sequence[Event]) -> float:
        """Infinite if it does not happen, or if its track has no value in this play."""
        if text in self._game.events and text not in self._game.signals:
            moment = self._game.events[text].strip()
            text = moment if edge_in(moment) else f"{moment}:on"
        try:
            row = judge_goal(Goal(never=(text,)), tracks, events, known_events=self._game.signals).lost_at
        except Refusal:
            return math.inf
        return math.inf if row is None else row


def _tracks_of(played: PlayedTape) -> Tracks:
    columns: dict[str, dict[int, Cell]] = {}
    for at, row in enumerate(played.rows):
        for name, value in row.items():
            columns.setdefault(name, {})[at] = value
    for name, values in input_tracks(played.tape).items():
        columns[name] = dict(enumerate(values[: len(played.rows)]))
    return Tracks({name: _track_of(name, cells) for name, cells in columns.items()}, 0, max(len(played.rows) - 1, 0))


def _track_of(name: str, cells: dict[int, Cell]) -> Track:
    ticks, values = np.array(list(cells), np.int64), list(cells.values())
    if all(isinstance(each, bool) for each in values):
        return Track(name, "flag", ticks, np.array(values, bool))
    if not any(isinstance(each, str) for each in values):
        return Track(name, "number", ticks, np.array(values, float))
    states, codes = np.unique([str(each) for each in values], return_inverse=True)
    return Track(name, "state", ticks, codes, states.tolist())
