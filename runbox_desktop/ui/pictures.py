"""Pixels as Qt images."""

from PySide6.QtGui import QImage

from runbox_desktop.media.encode import Pixels


def as_image(pixels: Pixels) -> QImage:
    """It shares the pixels' memory. Copy it to keep it."""
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, width * 3, QImage.Format.Format_RGB888)
