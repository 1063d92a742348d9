"""From decoded samples to RGB, in the clip's own colours."""

import av
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from runbox_desktop.media.pixels import Size
from runbox_desktop.media.probe import Clip

# By H.273 code. An untagged clip is BT.601, which is what FFmpeg makes of PNG files unless it is told otherwise.
_MATRICES: dict[int, int] = {1: Colorspace.ITU709, 4: Colorspace.FCC, 7: Colorspace.SMPTE240M, 9: 9, 10: 9}


class Colours:
    """It converts one clip's pictures, for one thread at a time."""

    def __init__(self, clip: Clip) -> None:
        self._clip = clip
        self._to_rgb, self._to_packed = VideoReformatter(), VideoReformatter()

    def to_rgb(self, picture: av.VideoFrame, size: Size | None = None, *, alpha: bool = False) -> av.VideoFrame:
        """With `alpha` the result is RGBA, and no `size` may be given."""
        width, height = size or (picture.width, picture.height)
        scaled = (width, height) != (picture.width, picture.height)
        packed = "rgba" if alpha else "rgb24"
        # swscale scales to planes with SIMD and to packed RGB without, so two steps take half the time of one.
        rgb = self._to_rgb.reformat(
            picture,
            width,
            height,
            "gbrp" if scaled else packed,
            src_colorspace=_MATRICES.get(self._clip.colorspace, Colorspace.ITU601),
            src_color_range=ColorRange.JPEG if self._clip.full_range else ColorRange.MPEG,
            dst_color_range=ColorRange.JPEG,
            interpolation=Interpolation.BILINEAR if width > picture.width else Interpolation.AREA,
            threads=1,
        )
        return self._to_packed.reformat(rgb, format="rgb24", threads=1) if scaled else rgb

    def to_yuv420(self, picture: av.VideoFrame) -> av.VideoFrame:
        """The result keeps the clip's colours and range. It is not tagged so, and Qt then leaves its samples alone."""
        own_range = ColorRange.JPEG if self._clip.full_range else ColorRange.MPEG
        matrix = _MATRICES.get(self._clip.colorspace, Colorspace.ITU601)
        if picture.format.name != "yuv420p":
            picture = self._to_packed.reformat(
                picture,
                format="yuv420p",
                src_colorspace=matrix,
                dst_colorspace=matrix,
                src_color_range=ColorRange.JPEG if picture.format.is_rgb else own_range,
                dst_color_range=own_range,
            )
        picture.color_range = ColorRange.MPEG
        return picture
