"""Reading a clip from end to end, for what a player hides: it shows damage as pieces of other pictures."""

from collections.abc import Callable, Iterator
from pathlib import Path

import av

from runbox_desktop.media.probe import BrokenClip, opened, video_of


def sound_pictures(path: str | Path, breathe: Callable[[], None]) -> Iterator[av.VideoFrame]:
    with opened(path) as file, video_of(file) as (container, stream):
        stream.codec_context.thread_count = 1
        for index, picture in enumerate(container.decode(stream)):
            if picture.is_corrupt:
                raise BrokenClip(f"it is damaged at picture {index}, and would show wrong pictures")
            yield picture
            breathe()


def check_pictures(path: str | Path, breathe: Callable[[], None] = lambda: None) -> None:
    """Raises BrokenClip at the first picture that is damaged."""
    for _ in sound_pictures(path, breathe):
        pass
