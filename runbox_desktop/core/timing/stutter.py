"""Telling a capture that repeats pictures, or froze, from a game that stands still.

A *repeat* is a picture that looks like the one before it, and a *hold* is a stretch of repeats.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise

from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.extras import is_filmed_by_ticks
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.timebase import Timebase

# How much a picture changed is the largest step of any sample, at a quarter of its size. An encoder goes on refining
# a picture that it is given again: always by about _STILL, and at low quality by up to _REFINING.
_STILL, _REFINING = 6, 24
_REFINING_SHARE = 1 / 8
_LONGEST_HOLD = 10
_FEWEST_HOLDS = 3
_LEAST_SHARE, _MOSTLY = 0.25, 0.6
# Outside a span that moves, a hold may be an idle animation, whose pictures last longer than a late capture's do.
_FEWEST_ANYWHERE, _LONGEST_ANYWHERE = 10, 2
_FEWEST_IN_A_BEAT = 5
# Longer than the pause that games make on a hit.
_FROZEN_SECONDS, _FEWEST_FROZEN = 0.25, 3


def picture_faults(run: Item, timebase: Timebase, changes: Sequence[int]) -> list[RunWarning]:
    """`changes` says of each picture how much it differs from the one before, from 0 to 255."""
    if isinstance(run, Run) and is_filmed_by_ticks(run.unknown):
        # Its repeats are the game's own, as when the player has left the view. A minimised window can still freeze.
        return _frozen(run, timebase, changes)
    return [*_repeating(run, timebase, changes), *_frozen(run, timebase, changes)]


def _stretches(flags: Sequence[bool]) -> list[range]:
    """Each stretch of flags that are all true."""
    found = []
    at = 0
    for flag, same in groupby(flags):
        length = len(list(same))
        if flag:
            found.append(range(at, at + length))
        at += length
    return found


def _moving(run: Item, timebase: Timebase) -> list[tuple[range, float]]:
    """For each span in which the game moves: the pictures that should each be new, and how far it moves."""
    places = {(event.tick, event.name): (event.x, event.y) for event in run.markers}
    found = []
    for span in run.measurement.spans:
        if span.end is None:
            continue
        ends = ((span.start, run.rule.start), (span.end, span.aborted_by or run.rule.end))
        start, end = (places.get(each, (None, None)) for each in ends)
        moves = (abs(b - a) for a, b in zip(start, end, strict=True) if a is not None and b is not None)
        distance = max(moves, default=0) if span.value is None or run.rule.axis == "frame" else abs(span.value)
        if distance:
            found.append((range(timebase.picture_at(span.start) + 1, timebase.picture_at(span.end) + 1), distance))
    return found


def _least_frozen(timebase: Timebase) -> float:
    """How many pictures a hold must last to count as frozen."""
    return max(float(timebase.tick_rate) * _FROZEN_SECONDS / timebase.stride, _FEWEST_FROZEN)


def _repeating(run: Item, timebase: Timebase, changes: Sequence[int]) -> list[RunWarning]:
    def is_repeat(at: int) -> bool:
        if not _STILL < changes[at] <= _REFINING:
            return changes[at] <= _STILL
        sides = changes[max(at - _LONGEST_HOLD, 0) : at], changes[at + 1 : at + 1 + _LONGEST_HOLD]
        return changes[at] <= min(max(side, default=0) for side in sides) * _REFINING_SHARE

    repeats = [at > 0 and is_repeat(at) for at in range(len(changes))]
    longest = max(_LONGEST_HOLD, _least_frozen(timebase))
    holds = [each for each in _stretches(repeats) if len(each) <= longest and each.stop < len(repeats)]
    starts = [each.start for each in holds]
    inside_spans = 0
    spread = False
    for pictures, distance in _moving(run, timebase):
        own = holds[bisect_left(starts, pictures.start) : bisect_left(starts, pictures.stop)]
        held = sum(map(len, own))
        # Under a pixel a tick, a game that draws on whole pixels repeats by itself, and changes once for each pixel.
        if own and abs(len(pictures) - held - distance) > max(distance * 0.1, 1):
            inside_spans += len(own)
            # The top of a jump holds too, but only in one part of the span.
            if len(own) >= _FEWEST_HOLDS and own[-1].stop - own[0].start >= len(pictures) / 2:
                spread = True
            if len(own) > 1 and held >= _MOSTLY * len(pictures):
                spread = True
    short = [each for each in holds if len(each) <= _LONGEST_ANYWHERE]
    beats = [later.start - earlier.start for earlier, later in pairwise(short)]
    steady = inside_spans > 0 and len(beats) >= _FEWEST_IN_A_BEAT and max(beats) - min(beats) <= 1
    held = sum(map(len, short))
    new = repeats.count(False)
    everywhere = timebase.stride == 1 and len(short) >= _FEWEST_ANYWHERE and held >= _LEAST_SHARE * (held + new)
    may_be_idle = inside_spans == 0 and bool(_moving(run, timebase))
    if not (spread or steady or (everywhere and not may_be_idle)):
        return []
    message = (
        f"Pictures repeat while the game moves: only {new} of {len(repeats)} are new, so they may be of other ticks."
    )
    return [RunWarning("repeated-pictures", message, "Pictures repeat")]


def _covers_much_of(span: range, still: range, least_frozen: float) -> bool:
    shared = min(still.stop, span.stop) - max(still.start, span.start)
    return shared >= max(min(least_frozen, len(span) / 2), _FEWEST_FROZEN)


def _frozen(run: Item, timebase: Timebase, changes: Sequence[int]) -> list[RunWarning]:
    def is_still(at: int) -> bool:
        # A keyframe in a still clip differs a little from the pictures around it.
        alone = all(each <= _STILL for each in (*changes[at - 1 : at], *changes[at + 1 : at + 2]))
        return changes[at] <= (_REFINING if alone else _STILL)

    moving = [pictures for pictures, _ in _moving(run, timebase)]
    placed = [event for event in run.markers if event.x is not None or event.y is not None]
    ticks = [event.tick for event in placed]
    least = _least_frozen(timebase)
    found = []
    for still in _stretches([at > 0 and is_still(at) for at in range(len(changes))]):
        if len(still) < _FEWEST_FROZEN or (len(still) < least and still.stop < len(changes)):
            continue
        first, last = timebase.tick_of(still.start - 1), timebase.tick_of(still[-1])
        events = placed[bisect_left(ticks, first) : bisect_right(ticks, last)]
        events_move = any(a.tick < b.tick and (a.x, a.y) != (b.x, b.y) for a, b in pairwise(events))
        if events_move or any(_covers_much_of(span, still, least) for span in moving):
            message = f"The picture stands still from tick {first} to {last}, while the events show the game moving."
            # A clip that never changes may never have shown the game, so its first picture is in doubt too.
            begin = 0 if still.start == 1 else first + 1
            end = run.frames + 1 if still.stop == len(changes) else timebase.tick_of(still.stop)
            found.append(RunWarning("frozen-picture", message, "The picture stands still", range(begin, end)))
    return found
