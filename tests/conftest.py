import json
import os
import threading

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":
    # The offscreen platform does not ask Windows for its fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
os.environ["SVT_LOG"] = "0"

from runbox_desktop.__main__ import main
from runbox_desktop.ui.playback.backend import configure_qt
from tests import kit

pytest_plugins = ["tests.hangs", "tests.programs"]

configure_qt()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own verdicts, and none leaves a thread running."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("RUNBOX_HOME", str(folder))
    before = set(threading.enumerate())
    yield folder
    # watchdog shares one inotify reader between all observers, for the life of the process.
    left = [
        each for each in set(threading.enumerate()) - before if type(each).__name__ not in ("_DummyThread", "InotifyFD")
    ]
    for thread in left:
        thread.join(2)
    assert not [thread for thread in left if thread.is_alive()]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / ".harness-out").mkdir(parents=True)
    return folder


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")

    def clip(name):
        path = folder / name
        return path if path.exists() else kit.write_clip(path, **kit.RECIPES[name])

    return clip


class Runbox:
    def __init__(self, project, capsys):
        self.project, self._capsys = project, capsys

    def bare(self, *arguments):
        self._capsys.readouterr()
        code = main([str(each) for each in arguments])
        return code, *self._capsys.readouterr()

    def text(self, *arguments, code=0):
        got, out, err = self.bare(*arguments, "--root", self.project)
        assert got == code, err
        return out

    def __call__(self, *arguments, code=0):
        return json.loads(self.text(*arguments, "--json", code=code), parse_constant=pytest.fail)

    def refusal(self, *arguments):
        code, out, err = self.bare(*arguments, "--root", self.project)
        assert (code, out) == (2, "")
        assert "went wrong" not in err
        return err


@pytest.fixture
def runbox(project, capsys):
    return Runbox(project, capsys)
