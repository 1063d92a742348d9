"""Finding damage inside a clip. A player hides it, by showing pieces of other pictures without a word."""

from collections.abc import Callable
from pathlib import Path

from runbox_desktop.media.probe import BrokenClip, opened, video_of


def check_pictures(path: str | Path, breathe: Callable[[], None] = lambda: None) -> None:
    """Decode every picture, and raise BrokenClip at the first that is damaged."""
    with opened(path) as file, video_of(file) as (container, stream):
        stream.codec_context.thread_count = 1
        for index, picture in enumerate(container.decode(stream)):
            if picture.is_corrupt:
                raise BrokenClip(f"it is damaged at picture {index}, and would show wrong pictures")
            breathe()
