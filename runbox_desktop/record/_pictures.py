"""Turning what a game has drawn into RGB pixels."""

import io
import warnings
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from runbox_desktop.media.pixels import why_too_large
from runbox_desktop.record import _values
from runbox_desktop.record._error import RecordError

_LONGEST_SIDE = 16384
_PNG_OR_JPEG = (b"\x89PNG", b"\xff\xd8\xff")


@runtime_checkable
class Surface(Protocol):
    """As much of a pygame Surface as is needed, so that pygame is no dependency."""

    def get_size(self) -> tuple[int, int]: ...
    def get_bytesize(self) -> int: ...
    def get_view(self, kind: Any, /) -> Any: ...


Picture: TypeAlias = NDArray[np.uint8] | bytes | bytearray | memoryview | Surface


def pixels_of(picture: object, size: tuple[int, int] | None) -> NDArray[np.uint8]:
    if isinstance(picture, bytes | bytearray | memoryview):
        data = bytes(picture)
        pixels = _from_file(data) if size is None and data.startswith(_PNG_OR_JPEG) else _from_bytes(data, size)
    elif size is not None:
        raise RecordError("size goes only with a picture given as bytes. Leave it out.")
    elif isinstance(picture, np.ndarray):
        pixels = picture
    elif isinstance(picture, Surface):
        pixels = _from_surface(picture)
    else:
        raise _values.wrong("The picture", picture, "an array, a PNG, a JPEG, bytes with a size, or a Surface")
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4):
        raise RecordError(
            f"The picture is {pixels.dtype} of shape {pixels.shape}. Give uint8 of shape (height, width, 3 or 4)."
        )
    _sides((pixels.shape[1], pixels.shape[0]))
    # A screen does not show its alpha channel, and games leave anything in it.
    return pixels[:, :, :3]


def _sides(size: object) -> tuple[int, int]:
    if not isinstance(size, tuple | list) or len(size) != 2:
        raise _values.wrong("size", size, "size=(width, height) with bytes that are no PNG or JPEG")
    width = _values.whole("The picture's width", size[0], 1, _LONGEST_SIDE)
    height = _values.whole("The picture's height", size[1], 1, _LONGEST_SIDE)
    if reason := why_too_large(width, height):
        raise RecordError(f"The picture is {reason}. Draw it smaller.")
    return width, height


def _from_bytes(data: bytes, size: object) -> NDArray[np.uint8]:
    width, height = _sides(size)
    area = width * height
    if len(data) not in (area * 3, area * 4):
        raise RecordError(
            f"The picture has {len(data):,} bytes. At {width}×{height}, give {area * 3:,} (RGB) or {area * 4:,} (RGBA)."
        )
    return np.frombuffer(data, np.uint8).reshape(height, width, -1)


def _from_file(data: bytes) -> NDArray[np.uint8]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
        with image:
            _sides(image.size)
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise RecordError(f"The picture can't be read ({error}). Give the bytes of a whole PNG or JPEG.") from error


def _from_surface(surface: Any) -> NDArray[np.uint8]:
    width, height = _sides(surface.get_size())
    if surface.get_bytesize() < 3:
        # Palette and 16-bit surfaces have no view by channel.
        deep = type(surface)((width, height), 0, 24)
        deep.blit(surface, (0, 0))
        surface = deep
    # Copied, as the surface stays locked while a view of it lives. By channel is several times faster than at once.
    return np.stack([np.asarray(surface.get_view(channel)).T for channel in "RGB"], axis=-1)
