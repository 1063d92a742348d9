"""A program ends with all that it started."""

import os
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from runbox_desktop.system.child import Child, Launch
from tests.kit import all_end

# As `timeout` does, the harness puts its game into a process group of its own. This game also ignores SIGTERM.
HARNESS = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
game = subprocess.Popen(["sleep", "60"], process_group=0)
with open("part", "w") as file:
    file.write(f"{os.getpid()} {game.pid}")
os.rename("part", "pids")
if sys.argv[1] == "waits":
    game.wait()
"""
RUNNER = """
import pathlib, sys
from runbox_desktop.system.child import Child, Launch
child = Child(Launch(sys.argv[2:], pathlib.Path(sys.argv[1]), {}))
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def pids(tmp_path):
    path = tmp_path / "pids"
    yield path
    for pid in path.read_text().split() if path.exists() else ():
        with suppress(psutil.Error):
            if psutil.Process(int(pid)).cwd() == str(tmp_path):
                psutil.Process(int(pid)).kill()


def wait_for(condition):
    until = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.01)


@pytest.mark.skipif(os.name == "nt", reason="Windows has jobs, which no process leaves")
@pytest.mark.parametrize("harness", ["waits", "exits"])
def test_a_game_in_a_group_of_its_own_ends_when_its_harness_is_stopped(tmp_path, pids, harness):
    with closing(Child(Launch([sys.executable, "-S", "-c", HARNESS, harness], tmp_path, {}))):
        wait_for(pids.exists)
    assert all_end(pids)


@pytest.mark.skipif(os.name == "nt", reason="Windows has jobs, which no process leaves")
@pytest.mark.parametrize("harness", ["waits", "exits"] if sys.platform == "linux" else ["waits"])
def test_a_game_in_a_group_of_its_own_ends_when_the_runner_is_killed(tmp_path, pids, harness):
    command = [sys.executable, "-c", RUNNER, tmp_path, sys.executable, "-S", "-c", HARNESS, harness]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as runner:
        try:
            runner.stdout.readline()
            wait_for(pids.exists)
        finally:
            runner.kill()
    assert all_end(pids)


def test_a_program_is_sent_lines_and_its_stderr_is_kept_apart(tmp_path):
    script = "import sys; print(input().upper()); sys.exit('why')"
    with closing(Child(Launch([sys.executable, "-S", "-c", script], tmp_path, {}), "requests")) as child:
        child.send(b"hop\n")
        wait_for(lambda: not child.read(0.05) and child.is_done)
        assert child.exit_code(20) == 1
    assert (child.tail.strip(), child.stderr_tail) == ("HOP", "why")
