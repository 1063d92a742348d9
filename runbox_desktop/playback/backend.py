"""Choosing how Qt decodes."""

from PySide6.QtCore import QLoggingCategory

from runbox_desktop.processes import set_for_ourselves


def configure_qt() -> None:
    """Call this before the first player is made."""
    set_for_ourselves("QT_MEDIA_BACKEND", "ffmpeg")
    # Hardware decoders differ in what they hand over. Software decoding is the same on every machine.
    set_for_ourselves("QT_FFMPEG_DECODING_HW_DEVICE_TYPES", ",")
    set_for_ourselves("QT_FFMPEG_ENCODING_HW_DEVICE_TYPES", ",")
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
