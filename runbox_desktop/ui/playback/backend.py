"""Choosing how Qt decodes."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import PySide6
from PySide6.QtCore import QLoggingCategory

from runbox_desktop.system.environment import set_for_ourselves

_QUIET = -8


def configure_qt() -> None:
    """Call this before the first player is made."""
    set_for_ourselves("QT_MEDIA_BACKEND", "ffmpeg")
    # Hardware decoders differ in what they hand over. Software decoding is the same on every machine.
    set_for_ourselves("QT_FFMPEG_DECODING_HW_DEVICE_TYPES", ",")
    set_for_ourselves("QT_FFMPEG_ENCODING_HW_DEVICE_TYPES", ",")
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")


@cache
def hush_ffmpeg() -> None:
    """Qt's FFmpeg complains on stderr of hardware that is not used, and Qt has no switch for that.

    Call this once a player has been made, and so has loaded the library. PyAV has an FFmpeg of its own.
    """
    import ctypes

    home = Path(PySide6.__file__).parent
    for pattern in ("Qt/lib/libavutil.so.??", "Qt/lib/libavutil.??.dylib", "avutil-??.dll"):
        for library in home.glob(pattern):
            with suppress(OSError, AttributeError):
                ctypes.CDLL(str(library)).av_log_set_level(_QUIET)
