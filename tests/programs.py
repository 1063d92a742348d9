"""Fixtures for the programs that some tests need: Godot, LÖVE, Chromium, Firefox, a display and xdotool.

A test that uses one is marked `engine`. Where its program is missing it is skipped, or with --require-engines it fails.
"""

import select
import shutil
import subprocess
import sys

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.godot.program import find_godot
from runbox_desktop.games.web.program import find_browser

_FIXTURES = {"godot_program", "love_program", "chromium_program", "firefox_program", "xdotool_program", "display"}
_QUICK_TESTS = "not slow and not engine"


def pytest_addoption(parser):
    parser.addoption("--require-engines", action="store_true", help="fail a test whose engine is missing")


# It comes first so that `-m` sees the marks.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.engine)


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == _QUICK_TESTS:
        terminalreporter.write_line(
            "Not run: the tests that need Godot, LÖVE or a browser (add `-m engine`), and the long ones (`-m slow`)."
        )


def _skip_or_fail(config, reason):
    if config.getoption("--require-engines"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _on_the_path(config, name):
    program = shutil.which(name)
    if program is None:
        _skip_or_fail(config, f"{name} is not on the PATH.")
    return program


@pytest.fixture(scope="session")
def godot_program(pytestconfig):
    try:
        return find_godot(None)
    except Refusal as refusal:
        _skip_or_fail(pytestconfig, str(refusal))


@pytest.fixture(scope="session")
def chromium_program(pytestconfig):
    try:
        return find_browser()
    except Refusal as refusal:
        _skip_or_fail(pytestconfig, str(refusal))


@pytest.fixture(scope="session")
def firefox_program(pytestconfig):
    return shutil.which("firefox-esr") or _on_the_path(pytestconfig, "firefox")


@pytest.fixture(scope="session")
def love_program(pytestconfig):
    return _on_the_path(pytestconfig, "love")


@pytest.fixture(scope="session")
def xdotool_program(pytestconfig):
    return _on_the_path(pytestconfig, "xdotool")


@pytest.fixture
def display(pytestconfig, monkeypatch):
    """On Linux, gives the test a display of its own. Other systems have only the real one."""
    if sys.platform != "linux":
        yield
        return
    # Without -noreset the server starts anew whenever its last client leaves, and refuses the next one meanwhile.
    command = [_on_the_path(pytestconfig, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        assert select.select([server.stdout], [], [], 60)[0], "Xvfb did not start in time."
        number = server.stdout.readline().decode().strip()
        assert number, "Xvfb ended at once."
        monkeypatch.setenv("DISPLAY", f":{number}")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
    finally:
        server.terminate()
        try:
            server.wait(10)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait(10)
        server.stdout.close()
