# Run by standalone.py, which draws the icons first.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

here = Path(SPECPATH)
sys.path[:0] = [str(here), str(here.parent)]

import notices
import standalone
from runbox_desktop import __version__

analysis = Analysis(
    [str(here / "launcher.py")],
    pathex=[str(here.parent)],
    datas=[(str(here.parent / name), f"runbox_desktop/_{name}") for name in ("resources", "docs")],
    hiddenimports=collect_submodules("runbox_desktop") + collect_submodules("av") + collect_submodules("rich._unicode_data"),
    hookspath=[str(here / "hooks")],
    excludes=standalone.UNNEEDED_MODULES,
)
binaries = [entry for entry in analysis.binaries if standalone.is_needed(entry[0])]
datas = [entry for entry in analysis.datas if standalone.is_needed(entry[0])]
notices.write(
    standalone.NOTICES,
    [(name, source) for name, source, kind in binaries if kind != "SYMLINK"],
    [source for _, source, _ in analysis.pure + analysis.scripts],
)

modules = PYZ(analysis.pure)
icon = {"win32": str(standalone.WORK / "icon.ico"), "darwin": str(standalone.WORK / "icon.icns")}.get(sys.platform)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in (("runbox", True), (standalone.NAME, False))
]
folder = COLLECT(*programs, binaries, datas, name=standalone.NAME, upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        Tree(str(standalone.NOTICES), prefix="notices"),
        name="Runbox Desktop.app",
        icon=icon,
        version=__version__,
        bundle_identifier=standalone.NAME,
        # Left to itself, PyInstaller may take the console program for the app.
        info_plist={"CFBundleExecutable": standalone.NAME, "LSBackgroundOnly": False, "NSHighResolutionCapable": True}
        | {"LSMinimumSystemVersion": "14.0"},
    )
