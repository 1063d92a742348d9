"""The one clip inside a page: for each tick, both runs' pictures above a bar code of that tick.

A browser keeps no two videos together, and does not say reliably which picture it shows. One clip can't split, and
the page reads the tick from the very pixels that it shows.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from runbox_desktop.core.timing.transport import Transport
from runbox_desktop.export.sides import TICK_BITS, Side, every_tick, pictures_of, sound_of
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.pixels import fitted
from runbox_desktop.presentation.overlays import Overlays

_LARGEST = (1280, 720)
_CELL = 8
_BLOCK = 16


def _whole_blocks(length: int) -> int:
    return -(-length // _BLOCK) * _BLOCK


def write_page_video(
    sides: Sequence[Side], timeline: Transport, overlays: Overlays, path: Path, progress: Callable[[float], None]
) -> dict[str, Any]:
    """Returns what the page must know to take the clip apart."""
    ticks, rate = every_tick(timeline), timeline.rate.limit_denominator(1001)
    sizes = [fitted(side.playable.clip.size, _LARGEST) if side.playable else (0, 0) for side in sides]
    lefts = (0, _whole_blocks(sizes[0][0]))
    top, code_width = _whole_blocks(max(height for _, height in sizes)), 2 * TICK_BITS * _CELL
    canvas = np.zeros((top + _BLOCK, max(lefts[1] + _whole_blocks(sizes[1][0]), code_width), 3), np.uint8)
    sound = sound_of([side.recorded for side in sides], ticks[0])
    with (
        pictures_of(sides, sizes, overlays) as pictures,
        ClipWriter(path, rate, {"crf": "18", "g": "20", "bf": "0"}, sound) as writer,
    ):
        for index, tick in enumerate(ticks):
            progress(index / len(ticks))
            for left, pixels in zip(lefts, pictures(tick), strict=True):
                if pixels is not None:
                    canvas[: pixels.shape[0], left : left + pixels.shape[1]] = pixels
            bits = (index >> np.arange(TICK_BITS)) & 1
            # Each bit comes twice, the second time inverted, so that a blank picture is no tick at all.
            canvas[top:, :code_width] = np.repeat(np.concatenate([bits, 1 - bits]) * 255, _CELL)[None, :, None]
            writer.add(canvas)
    return {
        "rate": float(rate),
        "sound": sound is not None,
        "size": canvas.shape[1::-1],
        "boxes": [(left, 0, *size) for left, size in zip(lefts, sizes, strict=True)],
        "code": {"row": top + _BLOCK // 2, "cell": _CELL, "bits": TICK_BITS},
    }
