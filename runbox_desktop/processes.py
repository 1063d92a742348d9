"""What other programs are started with."""

import os
import sys

_OUR_QT_SETTINGS = ("QT_MEDIA_BACKEND", "QT_FFMPEG_DECODING_HW_DEVICE_TYPES", "QT_FFMPEG_ENCODING_HW_DEVICE_TYPES")
_SET_BY_THE_BUNDLE = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")


def child_environment() -> dict[str, str]:
    """The user's environment, without what this app and its standalone build added for themselves."""
    environment = {name: value for name, value in os.environ.items() if name not in _OUR_QT_SETTINGS}
    for name in _SET_BY_THE_BUNDLE if getattr(sys, "frozen", False) else ():
        environment.pop(name, None)
        if original := environment.pop(f"{name}_ORIG", None):
            environment[name] = original
    return environment
