"""Pixels as Qt images."""

from PySide6.QtGui import QImage

from runbox_desktop.media.pixels import Paintable, size_of


def as_image(pixels: Paintable) -> QImage:
    """It shares the pixels' memory. Copy it to keep it."""
    width, height = size_of(pixels)
    samples = pixels if isinstance(pixels, memoryview) else pixels.data
    return QImage(samples, width, height, width * 3, QImage.Format.Format_RGB888)
