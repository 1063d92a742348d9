"""The checks always end: .ci/steps.sh, tests/hangs.py, and what happens where an engine is missing."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[1]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs bash and setsid")


def run_steps(folder, steps):
    """Reads the output through a pipe until that closes, as CI does."""
    script = f'set -euo pipefail; source "$0"\n{steps}\nstop_if_failed'
    environment = os.environ | {"GRACE_SECONDS": "1", "TMPDIR": str(folder)}
    command = ["bash", "-c", script, ROOT / ".ci/steps.sh"]
    return subprocess.run(
        command, cwd=folder, env=environment, input="typed", capture_output=True, text=True, timeout=60
    )


def run_pytest(folder, source, *options, **environment):
    (folder / "test_it.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "-p", "no:pytest-qt", *options]
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)


def test_the_limits_add_up_to_under_70_minutes():
    script = (ROOT / ".ci/run").read_text("utf-8")
    limits = re.findall(r'^ *step "[^"]+" (\d+) ', script, re.MULTILINE)
    assert len(limits) == len(re.findall(r"^ *step ", script, re.MULTILINE))
    assert 0 < sum(map(int, limits)) < 69 * 60


@linux
def test_a_failed_step_is_shown_and_the_next_still_runs_without_input(tmp_path):
    done = run_steps(tmp_path, "step One 30 sh -c 'echo why; exit 3'\nstep Two 30 sh -c 'echo \"read [$(cat)]\"'")
    assert done.returncode == 1
    for words in ("why", "One: FAILED with status 3", "read []", "Two: passed"):
        assert words in done.stdout


@linux
def test_a_process_that_a_step_leaves_behind_does_not_hold_the_output_open(tmp_path):
    leave = "setsid sh -c 'echo $$ >escaped; exec sleep 100' & until [ -s escaped ]; do sleep 0.01; done"
    (tmp_path / "leave.sh").write_text(leave)
    try:
        assert run_steps(tmp_path, "step Leave 30 sh leave.sh").returncode == 0
    finally:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int((tmp_path / "escaped").read_text())).kill()


@linux
@pytest.mark.slow
@pytest.mark.parametrize("before", ["", "timeout() { return 127; }"], ids=["with timeout", "without"])
def test_a_step_that_ignores_signals_is_killed_at_its_limit(tmp_path, before):
    done = run_steps(tmp_path, f"{before}\nstep Stuck 2 sh -c 'trap \"\" INT TERM; echo so far; sleep 100'")
    assert done.returncode == 1
    assert "so far" in done.stdout
    assert "Stuck: RAN OUT OF TIME" in done.stdout


HANGING_TESTS = """
import signal, time, pytest

def test_deaf():
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    time.sleep(100)

@pytest.fixture
def endless_teardown():
    yield
    time.sleep(100)

def test_failing(endless_teardown):
    assert False
"""


@linux
@pytest.mark.slow
@pytest.mark.parametrize(("test", "place"), [("test_deaf", "test_deaf"), ("test_failing", "endless_teardown")])
def test_a_worker_that_hangs_is_ended_and_its_stack_is_shown(tmp_path, test, place):
    options = ["-p", "tests.hangs", "-n", "1", "--max-worker-restart=0", "-o", "timeout=3", "-o", "hang_margin=1"]
    done = run_pytest(tmp_path, HANGING_TESTS, *options, "-k", test)
    assert done.returncode == 1
    assert f"in {place}" in done.stderr
    assert f"crashed while running 'test_it.py::{test}'" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["-m", "engine"], 0, "1 skipped"),
        (["-m", "engine", "--require-engines"], 1, "The variable GODOT is"),
        (["-m", "not slow and not engine"], pytest.ExitCode.NO_TESTS_COLLECTED, "Not run: the tests that need Godot"),
    ],
)
def test_a_missing_engine_is_skipped_unless_it_is_required(tmp_path, options, status, words):
    source = "def test_it(godot_program): pass"
    done = run_pytest(tmp_path, source, "-p", "tests.programs", *options, GODOT=str(tmp_path / "absent"))
    assert done.returncode == status
    assert words in done.stdout
