"""Finding what a player hides: it shows damage as pieces of other pictures."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av

from runbox_desktop.media.container import BrokenClip, opened, video_of


def whole_pictures(
    packets: Iterable["av.Packet[av.VideoStream]"], decoder: av.VideoCodecContext, check_cancelled: Callable[[], None]
) -> Iterator[av.VideoFrame]:
    """Raises BrokenClip at the first picture that is damaged."""
    # An empty packet with a timestamp is a picture that repeats. The one without ends the stream.
    decoded = (picture for packet in packets if packet.size or packet.pts is None for picture in decoder.decode(packet))
    for index, picture in enumerate(decoded):
        if picture.is_corrupt:
            raise BrokenClip(f"it is damaged at picture {index}, and would show wrong pictures")
        yield picture
        check_cancelled()


def pictures_in(path: str | Path, check_cancelled: Callable[[], None]) -> Iterator[av.VideoFrame]:
    with opened(path) as file, video_of(file) as (container, stream):
        stream.codec_context.thread_count = 1
        yield from whole_pictures(container.demux(stream), stream.codec_context, check_cancelled)


def check_whole(path: str | Path, check_cancelled: Callable[[], None]) -> None:
    """Decode every picture, which raises BrokenClip at one that is damaged."""
    for _ in pictures_in(path, check_cancelled):
        pass
