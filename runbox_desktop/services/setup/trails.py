"""Comparing the surveys of two runs: which nodes moved differently, and from which tick."""

import base64

import numpy as np
from numpy.typing import NDArray

from runbox_desktop.games.protocol import Survey, SurveyedNode

Rows = NDArray[np.float64]
TOLERANCE = 0.001


def rows_of(node: SurveyedNode) -> Rows:
    """Each is a tick, a place and three angles."""
    rows = np.frombuffer(base64.b64decode(node.trail), "<f4").reshape(-1, 7)
    return np.nan_to_num(np.asarray(rows, np.float64))


def ticks_of_motion(node: SurveyedNode) -> list[int]:
    rows = rows_of(node)
    has_moved = np.any(rows[1:, 1:] != rows[:-1, 1:], axis=1)
    return [int(each) for each in rows[1:, 0][has_moved]]


def wrapped(angles: Rows) -> Rows:
    """The size of each, the short way round."""
    return np.abs((angles + np.pi) % (2 * np.pi) - np.pi)


class Parting:
    """How one node's trail differs between two runs that both have the node."""

    def __init__(self, node: SurveyedNode, other: SurveyedNode | None, until: int) -> None:
        """Without `other`, the node stood still in the other run."""
        own = rows_of(node)
        others = rows_of(other) if other and other.trail else own[:1]
        ticks = np.union1d(own[:, 0], others[:, 0])
        ticks = ticks[(ticks < until) & (ticks >= max(own[0, 0], others[0, 0]))]
        apart = _poses_at(own, ticks) - _poses_at(others, ticks)
        is_moved = np.abs(apart[:, :3]).max(axis=1) > TOLERANCE
        differing = ticks[is_moved | (wrapped(apart[:, 3:]).max(axis=1) > TOLERANCE)]
        self.node = node
        self.tick = int(differing[0]) if len(differing) else None
        self.only_turns = not is_moved.any()


def _poses_at(rows: Rows, ticks: Rows) -> Rows:
    return rows[np.searchsorted(rows[:, 0], ticks, side="right") - 1, 1:]


def partings(one: Survey, other: Survey, until: int) -> list[Parting]:
    """For the nodes of `one` that both runs have, and that differ before this tick."""
    others = {each.key: each for each in other.nodes}
    still = set(other.still)
    until = min(until, one.until, other.until)
    shared = [each for each in one.nodes if each.trail and (each.key in others or each.key in still)]
    found = [Parting(each, others.get(each.key), until) for each in shared]
    return [each for each in found if each.tick is not None]


def first_differences(a: Survey, b: Survey, until: int) -> dict[str, int]:
    """By its path, the first tick on which a node differs. One that only one run has differs from when it is made."""
    found: dict[str, int] = {}
    for one, other in ((a, b), (b, a)):
        keys = {each.key for each in other.nodes} | set(other.still)
        last = min(until, a.until, b.until)
        differing = [(each.path, each.born) for each in one.nodes if each.key not in keys and each.born < last]
        differing += [(each.node.path, each.tick or 0) for each in partings(one, other, until)]
        for path, tick in differing:
            name = "the scene" if path == "." else path
            found[name] = min(tick, found.get(name, tick))
    return found
