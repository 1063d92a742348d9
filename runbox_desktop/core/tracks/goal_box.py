"""A goal as a box in the game's world, and the goal that a play suggests."""

from collections.abc import Mapping
from typing import NamedTuple

from runbox_desktop.core.tracks.conditions import Condition, MistypedCondition, read_condition
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.tracks import Tracks

_AXES = ("x", "y", "z")
_SHARE_OF_THE_WAY = 0.1
"""A proposed box reaches this share of the play's extent to each side."""


class GoalBox(NamedTuple):
    point: str
    sides: Mapping[str, tuple[float | None, float | None]]
    """For each axis, the least and the greatest value. None is a side that is open."""

    @property
    def conditions(self) -> tuple[str, ...]:
        texts = []
        for axis, ends in self.sides.items():
            for sign, end in zip("><", ends, strict=True):
                if end is not None:
                    texts.append(f"{self.point}.{axis} {sign} {end:.12g}")
        return tuple(texts)


def box_in(goal: Goal) -> GoalBox | None:
    """The box that the goal's `end` sets for the first point that it bounds."""
    bounds = [bound for bound in map(_bound_in, goal.end) if bound]
    if not bounds:
        return None
    point = _point_of(bounds[0])
    sides = {}
    for axis in _AXES:
        own = [each for each in bounds if each.track == f"{point}.{axis}"]
        if own:
            least = max((each.limit for each in own if each.test == ">"), default=None)
            greatest = min((each.limit for each in own if each.test == "<"), default=None)
            sides[axis] = least, greatest
    return GoalBox(point, sides)


def with_box(goal: Goal, box: GoalBox | None) -> Goal:
    """The goal with this box in place of its own, or with none. Its other conditions stay where they are."""
    replaced = {each.point for each in (box_in(goal), box) if each}

    def stays(text: str) -> bool:
        bound = _bound_in(text)
        return bound is None or _point_of(bound) not in replaced

    new = box.conditions if box else ()
    others = list(filter(stays, goal.end))
    at = next((at for at, text in enumerate(goal.end) if not stays(text)), 0)
    return goal._replace(end=(*others[:at], *new, *others[at:]))


def proposed_goal(tracks: Tracks, point: str | None = None) -> Goal | None:
    """To end where this play ended, and on the floor if it did. None if the point did not move, or is gone.

    Without `point`, it takes the first that is not the camera.
    """
    point = point or next((each for each in tracks.points if each != "camera"), None)
    axes = {axis: track for axis in _AXES if (track := tracks.number(f"{point}.{axis}"))}
    if point is None or not axes or any(track.at(tracks.last) is None for track in axes.values()):
        return None
    extent = max(float(track.values.max() - track.values.min()) for track in axes.values())
    if extent == 0:
        return None
    reach = float(f"{extent * _SHARE_OF_THE_WAY:.2g}")
    decimals = 1 - int(f"{reach:e}".partition("e")[2])
    sides = {}
    for axis, track in axes.items():
        middle = float(track.values[-1])
        sides[axis] = round(middle - reach, decimals), round(middle + reach, decimals)
    floor = tracks.by_name.get("on_floor")
    others = ("on_floor",) if floor and floor.at(tracks.last) is True else ()
    return with_box(Goal(end=others), GoalBox(point, sides))


def ends_in_the_air(tracks: Tracks) -> bool:
    """Such a play was cut off in a jump, so where it ended is no place that the person aimed for."""
    floor = tracks.by_name.get("on_floor")
    return bool(floor and floor.kind == "flag" and floor.values.any() and floor.at(tracks.last) is False)


def _bound_in(text: str) -> Condition | None:
    """The condition, if it sets one side of a box."""
    try:
        condition = read_condition(text)
    except MistypedCondition:
        return None
    point, _, axis = condition.track.rpartition(".")
    return condition if point and axis in _AXES and condition.test in ("<", ">") else None


def _point_of(bound: Condition) -> str:
    return bound.track.rpartition(".")[0]
