import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def display(monkeypatch):
    """One of the test's own, where the system can have that."""
    if sys.platform != "linux":
        yield
        return
    if not shutil.which("Xvfb"):
        pytest.skip("an engine draws on a display: install Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().decode().strip()}")
        monkeypatch.delitem(os.environ, "WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()
