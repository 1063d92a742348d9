import configparser
import importlib.util
import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).parent.parent


def script(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "packaging" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_desktop_entry_starts_the_launcher_that_a_wheel_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    entry = configparser.ConfigParser(interpolation=None)
    entry.read_string((ROOT / "resources" / "runbox-desktop.desktop").read_text(encoding="utf-8"))
    assert project["gui-scripts"][entry["Desktop Entry"]["Exec"].split()[0]] == project["scripts"]["runbox"]


def test_each_icon_is_the_drawing_with_clear_corners(qapp, tmp_path):
    script("standalone").draw_icons(tmp_path)
    for kind in ("ico", "icns", "png"):
        with Image.open(tmp_path / f"icon.{kind}") as file:
            icon = file.convert("RGBA")
        assert icon.getpixel((0, 0))[3] == 0
        assert (0xFF, 0xA9, 0x4D, 0xFF) in [color for _, color in icon.getcolors(1 << 16)]


@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("PySide6/Qt/translations/qt_de.qm", False),
        ("PySide6\\translations\\qt_de.qm", False),
        ("libstdc++.so.6", False),
        ("PySide6/Qt/lib/libQt6Core.so.6", True),
        ("runbox_desktop/_resources/icon.svg", True),
    ],
)
def test_what_the_build_leaves_out(name, needed):
    assert script("standalone").is_needed(name) == needed


def test_without_streams_a_refusal_goes_to_a_log(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("RUNBOX_HOME", str(tmp_path))
        patch.setattr(sys, "argv", ["runbox-desktop", str(tmp_path / "absent")])
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        with pytest.raises(SystemExit, match="2"):
            runpy.run_path(str(ROOT / "packaging" / "launcher.py"), run_name="__main__")
        sys.stderr.close()
    assert "absent" in (tmp_path / "log" / "launcher.log").read_text(encoding="utf-8")


def test_notices_name_what_is_bundled_and_own_up_to_what_they_cannot_trace(monkeypatch, tmp_path):
    info = tmp_path / "site" / "reel-1.2.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: reel\nVersion: 1.2\nLicense-Expression: MIT\n")
    (info / "RECORD").write_text("reel.so,,\nreel-1.2.dist-info/LICENSE,,\n")
    (info / "LICENSE").write_text("Permission")
    (library := info.with_name("reel.so")).touch()
    notices, folder = script("notices"), tmp_path / "notices"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(info.parent), *filter(lambda each: "-packages" not in each, sys.path)])
        patch.setenv("PATH", "")
        notices.write(folder, [("reel.so", str(library)), ("stray.so", str(tmp_path / "stray.so"))], [])
    contents = (folder / "CONTENTS.txt").read_text(encoding="utf-8")
    assert "reel 1.2: MIT\n" in contents
    assert "(licences not collected)\n\n  stray.so" in contents
    assert (folder / "reel" / "LICENSE").read_text() == "Permission"
