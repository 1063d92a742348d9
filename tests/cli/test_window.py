import pytest

from runbox_desktop.cli.window import _project_here


@pytest.mark.parametrize("sign", ["project.godot", "index.html", "package.json", "hop.html"])
def test_the_window_opens_on_a_game_in_the_working_folder_unless_that_is_the_home(tmp_path, monkeypatch, sign):
    monkeypatch.chdir(tmp_path)
    assert _project_here() is None
    (tmp_path / sign).touch()
    assert _project_here().folder == tmp_path
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    assert _project_here() is None
