"""Sharing the memory for pictures between the clips in the bay."""

from collections.abc import Sequence

from runbox_desktop.media.pixels import Size, fitted
from runbox_desktop.media.probe import Clip
from runbox_desktop.ui.playback.cache import picture_bytes

SMOOTH_BELOW = 2
"""A picture that is enlarged this much or more keeps square pixels."""
# What the decoders of one clip hold is counted against the budget too.
_PICTURES_IN_DECODERS = 60


def plan(clips: Sequence[tuple[Clip, int]], box: Size | None, memory: int) -> list[tuple[Size, int]]:
    """For each clip, with its stride: the size to decode it to, and the bytes that its cache may hold."""
    sizes = [fitted(clip.size, box) if box else clip.size for clip, _ in clips]
    working = sum(clip.size[0] * clip.size[1] * 3 // 2 * _PICTURES_IN_DECODERS for clip, _ in clips)
    budget = max(memory - working, memory // 4)

    def needs_at(sizes: list[Size]) -> list[int]:
        return [picture_bytes(size) * clip.count for size, (clip, _) in zip(sizes, clips, strict=True)]

    if box:
        # Smoothing a small clip up to its frame is most of a step's time, so it is done ahead when there is room.
        enlarged = [fitted(clip.size, box, most=SMOOTH_BELOW) for clip, _ in clips]
        enlarged = [
            large if large[0] < SMOOTH_BELOW * own[0] else own for large, own in zip(enlarged, sizes, strict=True)
        ]
        sizes = enlarged if sum(needs_at(enlarged)) <= budget else sizes
    weights = [picture_bytes(size) / stride for size, (_, stride) in zip(sizes, clips, strict=True)]
    return list(zip(sizes, share_out(budget, needs_at(sizes), weights), strict=True))


def share_out(budget: int, needs: Sequence[int], weights: Sequence[float]) -> list[int]:
    """Split the budget by weight. What one does not need goes to the others."""
    shares = [0] * len(needs)
    left = sorted(range(len(needs)), key=lambda each: needs[each] / weights[each], reverse=True)
    while left:
        fair = int(budget * weights[left[-1]] / sum(weights[each] for each in left))
        taker = left.pop()
        shares[taker] = min(needs[taker], fair)
        budget -= shares[taker]
    return shares
