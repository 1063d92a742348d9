"""Replaces PyInstaller's hook. Plugins dropped here, and not after the analysis, leave their libraries behind too."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies  # type: ignore[import-untyped]

UNNEEDED = re.compile(
    r"[\\/](egldeviceintegrations|generic)[\\/]"
    r"|[\\/](lib)?q(eglfs|gtk3|linuxfb|minimal|minimalegl|pdf|tvirtualkeyboardplugin|vkkhrdisplay|vnc)\.\w+$"
)

hiddenimports, _binaries, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in _binaries if not UNNEEDED.search(source)]
