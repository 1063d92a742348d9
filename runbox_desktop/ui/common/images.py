"""Pixels as Qt images."""

from PySide6.QtGui import QImage

from runbox_desktop.media.pixels import Pixels, size_of


def as_image(pixels: Pixels) -> QImage:
    """It shares the pixels' memory. Copy it to keep it."""
    width, height = size_of(pixels)
    return QImage(pixels.data, width, height, width * 3, QImage.Format.Format_RGB888)
