import ast
import importlib.util
import io
import subprocess
import sys
import venv
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "packaging" / "bootstrap.py"


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Machine:
    """A Debian machine on which commands are recorded and not run."""

    def __init__(self):
        self.commands = []
        self.failing = None
        self.absent = set()
        self.renamed = set()

    def run(self, command, **environment):
        self.commands.append((command, environment))
        return int(self.failing in command)

    def output_of(self, command):
        if command[0] == "apt-cache":
            return command[-1] if command[-1] in self.renamed else ""
        return "True"

    def ran(self, word):
        return [command for command, _ in self.commands if word in command]


@pytest.fixture
def bootstrap(tmp_path):
    spec = importlib.util.spec_from_file_location("bootstrap", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT = tmp_path / "my checkout"
    module.ROOT.mkdir()
    (module.ROOT / "pyproject.toml").write_text("[project]")
    return module


@pytest.fixture
def machine(bootstrap, tmp_path, monkeypatch):
    machine = Machine()
    (bootstrap.ROOT / ".venv").mkdir()
    (tmp_path / "Sans.ttf").touch()
    bootstrap.FONT_FOLDERS = [str(tmp_path)]
    bootstrap.run, bootstrap.output_of = machine.run, machine.output_of
    bootstrap.loads = lambda soname: soname not in machine.absent
    bootstrap.is_debian = bootstrap.is_root = lambda: True
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("shutil.which", lambda name: name)
    return machine


def test_an_old_python_is_told_what_is_needed():
    ast.parse(SCRIPT.read_text("utf-8"), feature_version=(3, 6))
    pretend = "import runpy, sys; sys.version_info = (3, 10); runpy.run_path(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", pretend, SCRIPT], capture_output=True, text=True)

    assert done.returncode == 2
    assert "needs Python 3.11" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["dance"], ["setup", "now"]])
def test_a_wrong_command_shows_the_usage(bootstrap, machine, capsys, arguments):
    assert bootstrap.main(arguments) == 2
    assert "usage:" in capsys.readouterr().err
    assert not machine.commands


def test_pytest_runs_offscreen_with_its_arguments_and_gives_its_status(bootstrap, machine):
    machine.failing = "pytest"

    assert bootstrap.main(["test", "-k", "a or b"]) == 1
    command, environment = machine.commands[-1]
    assert command[1:] == ["-m", "pytest", "-n", "2", "-k", "a or b"]
    assert environment == {"QT_QPA_PLATFORM": "offscreen", "PYTHONDONTWRITEBYTECODE": ""}


def test_pip_runs_only_when_something_is_new(bootstrap, machine):
    for command in ("demo", "demo", "test", "demo", "setup"):
        assert bootstrap.main([command]) == 0
    (bootstrap.ROOT / "pyproject.toml").write_text("[project] # changed")
    bootstrap.main(["demo"])

    assert [command[-1] for command in machine.ran("pip")] == [".", ".[dev]", "."]


def test_a_failed_install_is_tried_again(bootstrap, machine):
    machine.failing = "pip"

    assert [bootstrap.main(["demo"]) for _ in range(2)] == [2, 2]
    assert len(machine.ran("pip")) == 2
    assert not machine.ran("runbox_desktop")


def test_a_working_environment_is_used_and_a_broken_one_reported(bootstrap):
    folder = bootstrap.ROOT / ".venv"
    venv.create(folder, symlinks=sys.platform != "win32")
    Path(bootstrap.ensure_venv(folder)).unlink()

    with pytest.raises(bootstrap.SetupError, match="Delete it"):
        bootstrap.ensure_venv(folder)
    assert folder.is_dir()


def test_a_python_without_venv_support_names_the_package(bootstrap, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)

    with pytest.raises(bootstrap.SetupError, match="python3-venv"):
        bootstrap.ensure_venv(bootstrap.ROOT / ".venv")
    assert not (bootstrap.ROOT / ".venv").exists()


def test_root_installs_only_what_is_missing_under_its_current_name(bootstrap, machine):
    machine.absent, machine.renamed = {"libEGL.so.1", "libglib-2.0.so.0"}, {"libglib2.0-0t64"}
    bootstrap.FONT_FOLDERS = []

    assert bootstrap.main(["setup"]) == 0
    update, install = machine.ran("apt-get")
    assert update == ["apt-get", *bootstrap.APT_OPTIONS, "update"]
    assert install[-4:] == ["--no-install-recommends", "libegl1", "libglib2.0-0t64", "fonts-dejavu-core"]


@pytest.mark.parametrize(
    ("kind", "typed", "installs"), [(Terminal, "y\n", True), (Terminal, "\n", False), (io.StringIO, "y\n", False)]
)
def test_sudo_needs_a_yes_at_a_terminal(bootstrap, machine, monkeypatch, capsys, kind, typed, installs):
    machine.absent = {"libEGL.so.1"}
    bootstrap.is_root = lambda: False
    monkeypatch.setattr("sys.stdin", kind(typed))

    assert bootstrap.main(["setup"]) == (0 if installs else 2)
    assert len(machine.ran("sudo")) == (2 if installs else 0)
    assert "sudo apt-get install libegl1" in capsys.readouterr().err


def test_another_linux_is_told_the_libraries(bootstrap, machine, capsys):
    machine.absent = {"libEGL.so.1"}
    bootstrap.is_debian = lambda: False

    assert bootstrap.main(["setup"]) == 0
    assert "libEGL.so.1" in capsys.readouterr().err
    assert not machine.ran("apt-get")
