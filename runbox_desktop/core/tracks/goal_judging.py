"""Whether a run reached its goal."""

import re
from collections.abc import Collection, Sequence

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.text import scalar, some_of
from runbox_desktop.core.tracks.conditions import Condition, MistypedCondition, has_a_sign, nearest, read_condition
from runbox_desktop.core.tracks.goal import Goal, GoalOutcome
from runbox_desktop.core.tracks.moments import Edge, Unmeasurable, edge_in, ticks_of, track_named, truth_of
from runbox_desktop.core.tracks.tracks import Track, Tracks

_LIKENESS_OF_A_SLIP = 0.75
_SPARE_TICKS = 2
"""Harnesses differ over whether the first tick and the last are counted, so the rows may end this much early."""


def judge_goal(
    goal: Goal,
    tracks: Tracks,
    events: Sequence[Event],
    *,
    frames: int = 0,
    known_events: Collection[str] = (),
    knows_all_events: bool = False,
    counted: Collection[str] = (),
) -> GoalOutcome:
    """`known_events` are those that the game can write, also if this run has none. `frames` is the run's length.

    `counted` are the events that the run's own tally has above 0.
    It refuses a goal that is mistyped, or that names something which the game does not have.
    """
    judge = _Judge(tracks, events, frames, known_events, knows_all_events, counted)
    misses = []
    for texts, why_missed in (
        (goal.end, judge.why_not_at_end),
        (goal.happens, judge.why_not_happened),
        (goal.never, judge.why_not_avoided),
    ):
        for text in texts:
            try:
                miss = why_missed(text)
            except Unmeasurable as reason:
                raise Refusal(f"The goal's “{text}” can't be checked: {reason}.") from reason
            except MistypedCondition as fault:
                raise Refusal(f"The goal's {fault}") from fault
            if miss:
                misses.append(miss)
    return GoalOutcome(tuple(misses), tuple(judge.cautions), judge.distance, judge.lost_at)


class _Judge:
    def __init__(
        self,
        tracks: Tracks,
        events: Sequence[Event],
        frames: int,
        known: Collection[str],
        knows_all_events: bool,
        counted: Collection[str],
    ) -> None:
        self.cautions: list[str] = []
        self.distance = 0.0
        self.lost_at: int | None = None
        self._tracks, self._events, self._knows_all_events = tracks, events, knows_all_events
        self._counted = counted
        self._event_names = list(dict.fromkeys([*(event.name for event in events), *known]))
        self._last_tick = tracks.last if tracks.last >= frames - _SPARE_TICKS else frames - 1

    def why_not_at_end(self, text: str) -> str | None:
        condition = read_condition(text)
        if condition.track in self._event_names and condition.track not in self._tracks.by_name:
            raise Unmeasurable(f"{condition.track} is an event, which belongs under happens or never")
        track = track_named(condition.track, self._tracks)
        truth = truth_of(condition, self._tracks)
        value = track.at(self._last_tick)
        if value is None or self._has_stopped(track):
            return f"“{text}” is not known at the end, where {track.name} has no value"
        if truth.at(self._last_tick):
            return None
        if track.kind == "flag":
            return f"“{text}” is not true at the end"
        if condition.test in ("<", ">") and isinstance(value, float):
            self.distance += abs(value - condition.limit)
        shown = round(value, 3) if isinstance(value, float) else value
        return f"“{text}” is not true at the end, where {track.name} is {scalar(shown)}"

    def why_not_happened(self, text: str) -> str | None:
        if self._first_tick(text) is not None:
            return None
        subject = self._subject_of(text)
        if isinstance(subject, Condition) and subject.test in ("<", ">"):
            values = track_named(subject.track, self._tracks).values
            if len(values):
                self.distance += float(abs(values - subject.limit).min())
        return f"“{text}” never happened"

    def why_not_avoided(self, text: str) -> str | None:
        tick = self._first_tick(text)
        if tick is not None:
            self.lost_at = tick if self.lost_at is None else min(tick, self.lost_at)
            return f"“{text}” happened at tick {tick}"
        subject = self._subject_of(text)
        if subject is None:
            if text in self._counted:
                return f"“{text}” happened, as “counts” in result.json says"
            if text not in self._event_names:
                self.cautions.append(
                    f"The goal's “{text}” did not happen, but the game is not known to have an event of that name. "
                    f'If it has, say so in result.json: "counts": {{"{text}": 0}}.'
                )
            return None
        track = track_named(subject.track, self._tracks)
        if not len(track.ticks):
            return f"“{text}” can't be ruled out, as {track.name} has no values"
        if self._has_stopped(track):
            return f"“{text}” can't be ruled out, as {track.name} ends at tick {track.ticks[-1]}"
        if isinstance(subject, Condition):
            self._caution_about_state(text, subject, track)
        return None

    def _has_stopped(self, track: Track) -> bool:
        """Whether its values end before the run does, as when the player was freed. The track has some.

        A flag or a state holds its last value, unless it had been written on every tick, changed or not.
        """
        if track.ticks[-1] >= self._last_tick:
            return False
        if track.kind == "number":
            return True
        has_no_gap = len(track.ticks) == track.ticks[-1] - track.ticks[0] + 1
        return bool(has_no_gap) and len(track.ticks) > len(track.changes.ticks)

    def _caution_about_state(self, text: str, condition: Condition, track: Track) -> None:
        if near := nearest(condition.value, track.states, _LIKENESS_OF_A_SLIP):
            self.cautions.append(f"The goal's “{text}” did not happen, but {track.name} was {near}. Is that meant?")

    def _first_tick(self, text: str) -> int | None:
        """A condition that is true from the first tick counts."""
        subject = self._subject_of(text)
        if subject is None:
            ticks = [event.tick for event in self._events if event.name == text]
        elif isinstance(subject, Edge):
            ticks = ticks_of(subject, self._tracks)
        else:
            truth = truth_of(subject, self._tracks)
            ticks = truth.ticks[truth.values][:1].tolist()
        return min(ticks, default=None)

    def _subject_of(self, text: str) -> Condition | Edge | None:
        """None stands for an event."""
        if any(event.name == text for event in self._events):
            return None
        if text in self._tracks.by_name and self._tracks.by_name[text].kind == "flag":
            return Condition(text, "on")
        if text in self._event_names:
            return None
        if has_a_sign(text) or text in self._tracks.by_name:
            return read_condition(text)
        if edge := edge_in(text):
            return edge
        self._refuse_a_wrong_name(text)
        return None

    def _refuse_a_wrong_name(self, name: str) -> None:
        """A harness writes only the events that happen, so there only a name that is nearly right is surely wrong."""
        if any(warning.code == "tracks-unreadable" for warning in self._tracks.warnings):
            raise Unmeasurable("the run has no such event, and its tracks can't be read")
        names = [*self._event_names, *self._tracks.by_name]
        if self._knows_all_events:
            near = nearest(name, names)
            hint = f"the nearest is {near}" if near else f"it has {some_of(names, 12) or 'none'}"
            raise Unmeasurable(f"the game has no such event or track ({hint})")
        # coin2 is no slip for coin1.
        others = [each for each in names if _without_digits(each) != _without_digits(name)]
        if near := nearest(name, others, _LIKENESS_OF_A_SLIP):
            raise Unmeasurable(
                f"the run has no such event or track (the nearest is {near}). "
                f'If it is an event, say so in result.json: "counts": {{"{name}": 0}}'
            )


def _without_digits(name: str) -> str:
    return re.sub(r"\d+", "#", name)
