"""Reading a run's own clip from end to end. Unlike a player, this does not hide damage behind other pictures."""

from collections.abc import Callable, Generator
from contextlib import closing
from io import BufferedReader
from typing import cast

import av
import numpy as np

from runbox_desktop.media.colours import Colours
from runbox_desktop.media.container import DECODER_LIMITS, BrokenClip, video_of
from runbox_desktop.media.convert import Converter, over_black
from runbox_desktop.media.damage import whole_pictures
from runbox_desktop.media.probe import Clip, has_alpha_beside

Pictures = Generator[av.VideoFrame, None, None]


def pictures_of(file: BufferedReader, clip: Clip, check_cancelled: Callable[[], None], *, threads: int = 1) -> Pictures:
    """One picture for each of the clip's timestamps, all of the first one's size and with no alpha.

    A picture that had to be resized or laid over black is RGB.
    """
    converter, colours = Converter(clip), Colours(clip)
    alpha_counts = clip.has_alpha and _is_ever_opaque(file, clip, check_cancelled)
    count = 0
    with closing(_decoded(file, check_cancelled, threads)) as decoded:
        for picture in decoded:
            if alpha_counts:
                rgba = np.asarray(colours.to_rgb(picture, alpha=True).to_ndarray(), np.uint8)
                picture = av.VideoFrame.from_ndarray(over_black(rgba), "rgb24")
            if (picture.width, picture.height) != clip.coded_size:
                picture = av.VideoFrame.from_ndarray(converter.as_stored(picture, clip.coded_size), "rgb24")
            first = count
            count += 1
            while count in clip.repeats:
                count += 1
            if count > clip.count:
                raise BrokenClip(f"it decodes to more than its {clip.count} pictures")
            yield from [picture] * (count - first)
    if count < clip.count:
        raise BrokenClip(f"only {count} of its {clip.count} pictures can be decoded")


def _is_ever_opaque(file: BufferedReader, clip: Clip, check_cancelled: Callable[[], None]) -> bool:
    """A frame buffer may give good colours under an alpha that is 0 everywhere."""
    colours = Colours(clip)
    with closing(_decoded(file, check_cancelled, 1)) as decoded:
        return any(colours.to_rgb(picture, alpha=True).to_ndarray()[..., 3].any() for picture in decoded)


def _decoded(file: BufferedReader, check_cancelled: Callable[[], None], threads: int) -> Pictures:
    with video_of(file) as (container, stream):
        decoder = stream.codec_context
        if has_alpha_beside(stream):
            name = "libvpx" if decoder.codec.canonical_name == "vp8" else "libvpx-vp9"
            decoder = cast(av.VideoCodecContext, av.CodecContext.create(name, "r"))
            decoder.options = dict(DECODER_LIMITS)
        decoder.thread_count, decoder.thread_type = threads, "AUTO"
        yield from whole_pictures(container.demux(stream), decoder, check_cancelled)
