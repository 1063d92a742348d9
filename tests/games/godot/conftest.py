import pytest

from runbox_desktop.games.godot.saves import home_variable


@pytest.fixture
def headless(godot_program, monkeypatch):
    """Godot with no display, where the system can have that."""
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def real_saves(tmp_path, monkeypatch):
    """Where the small game's user:// is when a person plays it."""
    monkeypatch.setenv(home_variable(), str(tmp_path / "person"))
    below = {"APPDATA": "Godot", "HOME": "Library/Application Support/Godot"}.get(home_variable(), "godot")
    folder = tmp_path / "person" / below / "app_userdata" / "Small"
    folder.mkdir(parents=True)
    return folder
