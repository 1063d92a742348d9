import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from runbox_desktop.sources.simulation import batches, config, runner
from tests.kit import is_running

ADAPTER = Path(__file__).with_name("adapter.py")


class Bench:
    """A project with the test adapter's config files in it."""

    def __init__(self, folder):
        self.folder, self.config, self.bridge = folder, folder / "simulation.json", folder / "bridge.json"

    def write(self, mode="sound", names=("any",), **settings):
        strategies = [{"name": name, "policy": "random"} for name in names]
        usual = {"version": 1, "seed": "s", "runs": 3, "max_steps": 5, "workers": 2, "strategies": strategies}
        self.config.write_text(json.dumps(usual | {"driver_config": "bridge.json"} | settings))
        self.use(mode)

    def use(self, mode):
        # Without the launcher that a Windows venv puts in between.
        self.bridge.write_text(json.dumps({"command": sys._base_executable, "args": ["-S", str(ADAPTER), mode]}))

    def start(self):
        return runner.start(config.load_plan(self.config, None), self.folder, None, lambda: None)

    def finish(self, folder):
        self.summary = runner.play(folder, lambda: None, lambda share: None)
        return batches.read_batch(folder)

    def play(self, *arguments, **settings):
        self.write(*arguments, **settings)
        return self.finish(self.start())

    def command(self):
        line = [sys.executable, "-m", "runbox_desktop", "simulate", "--config", self.config, "--root", self.folder]
        return subprocess.Popen([*line, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def pids(self):
        return (self.folder / "pids").read_text().split() if (self.folder / "pids").exists() else []

    def alive(self):
        return [pid for pid in map(int, self.pids()) if is_running(pid)]

    def wait(self, condition, seconds=20):
        until = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < until
            time.sleep(0.01)


@pytest.fixture
def bench(project):
    bench = Bench(project)
    yield bench
    bench.wait(lambda: not bench.alive(), 3)
