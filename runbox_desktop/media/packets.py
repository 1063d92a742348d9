"""Where each picture lies in an MP4 file of ours, for a browser that decodes them one by one."""

from pathlib import Path
from typing import NamedTuple

from runbox_desktop.media.container import opened, video_of


class Packets(NamedTuple):
    header: bytes
    """The H.264 parameter sets, as an avcC box holds them."""
    places: list[tuple[int, int]]
    """The offset and the size of each picture."""
    keyframes: list[int]


def packets_of(path: Path) -> Packets:
    """The clip has no B-frames, so they are in the order that they are shown."""
    with opened(path) as file, video_of(file) as (container, stream):
        found = [(each.pos or 0, each.size, each.is_keyframe) for each in container.demux(stream) if each.size]
        keyframes = [index for index, each in enumerate(found) if each[2]]
        return Packets(bytes(stream.codec_context.extradata or b""), [each[:2] for each in found], keyframes)
