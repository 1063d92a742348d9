"""Heavy clips of real game pictures: a game's own clips, tiled at their own size until they fill the picture."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from pathlib import Path
from typing import Literal

import av
import numpy as np

from benchmarks import harness
from benchmarks.clips import PICTURES, RATE, SIZES, X264_DEFAULTS, clip_of, numbered, repeat, write_result
from runbox_desktop.media.encode import RECORDING_OPTIONS, ClipWriter
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.system.files import scratch_in

SECONDS = 60
MEGABITS = {"720p": 9, "1080p": 12}
Kind = Literal["heavy", "default", "recorded"]


def _tile(clips: Sequence[Path], first: int) -> Iterator[Pixels]:
    for turn in count(first):
        with av.open(str(clips[turn % len(clips)])) as clip:
            yield from (np.asarray(each.to_ndarray(format="rgb24"), np.uint8) for each in clip.decode(video=0))


def _pictures(clips: Sequence[Path], size: tuple[int, int], side: int) -> Iterator[Pixels]:
    width, height = size
    down, across, _ = next(_tile(clips, 0)).shape
    corners = list(product(range(0, height, down), range(0, width, across)))
    tiles = [islice(_tile(clips, at + side), 17 * at, None) for at in range(len(corners))]
    pixels = np.zeros((height, width, 3), np.uint8)
    for index in range(PICTURES):
        for (top, left), tile in zip(corners, tiles, strict=True):
            part = next(tile)[: min(down, height - top), : min(across, width - left)]
            pixels[top : top + part.shape[0], left : left + part.shape[1]] = part
        yield numbered(pixels, index)


def project(source: Path, size: str, kind: Kind) -> Path:
    """A pair of runs. Ten seconds are encoded, and repeated. It is kept, as encoding takes longer than measuring."""
    clips = sorted(source.rglob("*.mp4"))
    rate = MEGABITS[size] * 1000
    options = {
        "heavy": X264_DEFAULTS | {"crf": "12", "x264-params": f"vbv-maxrate={rate}:vbv-bufsize={rate}"},
        "default": X264_DEFAULTS,
        "recorded": RECORDING_OPTIONS,
    }[kind]
    name = hashlib.sha256(repr((clips, options)).encode()).hexdigest()[:8]
    root = harness.WORK / f"{kind}-{size}-{name}"
    # Only the peer plays the default encode, and it has one clip.
    runs = ["a"] if kind == "default" else ["a", "b"]
    for side, run in enumerate(runs):
        path = clip_of(root, run)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with scratch_in(root) as scratch:
                with ClipWriter(scratch, RATE, options) as clip:
                    for picture in _pictures(clips, SIZES[size], side):
                        clip.add(picture)
                repeat(scratch, path, SECONDS * RATE // PICTURES)
            write_result(path.parent, side, SECONDS)
    return root


def megabits(root: Path) -> float:
    return clip_of(root, "a").stat().st_size * 8 / SECONDS / 1e6
