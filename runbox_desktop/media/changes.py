"""How much each picture of a clip differs from the one before. Reading all of it finds any damage too."""

import math
from collections.abc import Callable, Iterable
from itertools import islice

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from runbox_desktop.media.container import BrokenClip, opened
from runbox_desktop.media.damage import pictures_in
from runbox_desktop.media.decoding import pictures_of
from runbox_desktop.media.difference import distance
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.probe import Clip, probe_file

# A codec's errors average out over so many pixels each way, and a move of one pixel still shows.
_SHRINK = 4


def changes_in_copy(playable: Playable, check_cancelled: Callable[[], None]) -> bytes:
    return _changes(islice(pictures_in(playable.present(), check_cancelled), playable.hidden, None), playable.clip)


def changes_in_clip(path: str, check_cancelled: Callable[[], None]) -> tuple[Clip, bytes]:
    with opened(path) as file:
        clip = probe_file(file, check_cancelled)
        return clip, _changes(pictures_of(file, clip, check_cancelled), clip)


def _changes(pictures: Iterable[av.VideoFrame], clip: Clip) -> bytes:
    changes = bytearray()
    reformatter = VideoReformatter()
    before = None
    width, height = (math.ceil(side / _SHRINK) for side in clip.coded_size)
    for picture in pictures:
        small = reformatter.reformat(picture, width, height, "yuv444p", interpolation="AREA", threads=1)
        now = np.asarray(small.to_ndarray(), np.uint8)
        changes.append(0 if before is None else distance(now, before).max())
        before = now
    if len(changes) != clip.count:
        raise BrokenClip(f"only {len(changes)} of its {clip.count} pictures can be decoded")
    return bytes(changes)
