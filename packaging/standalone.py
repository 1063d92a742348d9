"""Build dist/runbox-desktop, a folder that runs without Python.

usage: python packaging/standalone.py     (after `pip install ".[build]"`)
"""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

NAME = "runbox-desktop"
ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build"
NOTICES = WORK / "notices"

UNNEEDED_MODULES = [
    *("PySide6.QtMultimediaWidgets", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL.ImageTk", "PIL._avif", "pyqtgraph.examples", "pyqtgraph.opengl", "readline", "setuptools", "tkinter"),
    # Imported only if they happen to be installed, as they are beside the development tools.
    *("hypothesis", "mypy", "pygame", "pygments", "pytest"),
    # The extras, which are installed with Python only, and what the benchmarks bring.
    *("mcp", "playwright", "pandas", "scipy"),
    *("tree_sitter_html", "tree_sitter_javascript", "tree_sitter_typescript"),
]
# The app is in English only. A graphics driver needs its own system's C++ runtime, which may be newer than ours.
# libmvec is part of glibc, and must match the rest of it.
_UNNEEDED_FILES = re.compile(r"PySide6[\\/](Qt[\\/])?translations[\\/]|lib(stdc\+\+|gcc_s|mvec)\.so")


def is_needed(bundled_name: str) -> bool:
    return not _UNNEEDED_FILES.match(bundled_name)


def draw_icons(folder: Path) -> None:
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    canvas = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    icon = Image.frombytes("RGBA", (canvas.width(), canvas.height()), bytes(canvas.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    icon.save(folder / "icon.ico")
    icon.save(folder / "icon.icns")
    icon.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "icon.png")


def main() -> int:
    if sys.argv[1:]:
        print(__doc__)
        return 0 if sys.argv[1] in ("-h", "--help") else 2
    if not importlib.util.find_spec("PyInstaller"):
        print('PyInstaller is not installed. Run: pip install ".[build]"', file=sys.stderr)
        return 2
    draw_icons(WORK)
    folder = ROOT / "dist" / NAME
    places = ["--workpath", str(WORK), "--distpath", str(folder.parent)]
    if subprocess.call([sys.executable, "-m", "PyInstaller", "-y", *places, str(ROOT / "packaging" / "runbox.spec")]):
        return 1
    shutil.copytree(NOTICES, folder / "notices")
    if sys.platform == "linux":
        shutil.copy(WORK / "icon.png", folder / f"{NAME}.png")
        shutil.copy(ROOT / "resources" / f"{NAME}.desktop", folder)
    print(f"Built {folder}. Read notices/NOTICES.md in it before you hand it on.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
