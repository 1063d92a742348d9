"""Reading a clip from end to end, for what a player hides: it shows damage as pieces of other pictures."""

from collections.abc import Callable, Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from runbox_desktop.media.difference import compared_size, distance
from runbox_desktop.media.probe import BrokenClip, opened, video_of

# An encoder goes on refining a picture that is given to it again, by about this much.
_REFINING = 12


def _pictures(path: str | Path, breathe: Callable[[], None]) -> Iterator[av.VideoFrame]:
    with opened(path) as file, video_of(file) as (container, stream):
        stream.codec_context.thread_count = 1
        for index, picture in enumerate(container.decode(stream)):
            if picture.is_corrupt:
                raise BrokenClip(f"it is damaged at picture {index}, and would show wrong pictures")
            yield picture
            breathe()


def check_pictures(path: str | Path, breathe: Callable[[], None] = lambda: None) -> None:
    """Raises BrokenClip at the first picture that is damaged."""
    for _ in _pictures(path, breathe):
        pass


def repeats_in(path: str | Path, breathe: Callable[[], None] = lambda: None) -> list[bool]:
    """Whether each picture is the one before again. It checks for damage too."""
    repeats, reformatter, before, size = [], VideoReformatter(), None, None
    for picture in _pictures(path, breathe):
        size = size or compared_size((picture.width, picture.height))
        small = reformatter.reformat(picture, *size, "yuv444p", interpolation="AREA", threads=1)
        now = np.asarray(small.to_ndarray(), np.uint8)
        repeats.append(before is not None and bool(distance(now, before).max() <= _REFINING))
        before = now
    return repeats
