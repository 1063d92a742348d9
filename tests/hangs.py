"""Ends a test process that hangs where pytest-timeout can't help, and prints the stack of each thread.

pytest-timeout's signal is not handled while native code runs, and its thread method needs Python's lock. Its timer,
like pytest's own `faulthandler_timeout`, is also cancelled once a test has failed, which leaves the teardown without a
limit. faulthandler's timer needs no lock, so it is set here for the setup and call, for the teardown, and for the exit.
"""

import faulthandler
import os
import sys

import pytest

_STDERR = pytest.StashKey[int]()


def pytest_addoption(parser):
    parser.addini("hang_margin", "seconds past a test's timeout after which its process is ended", default="30")


def pytest_configure(config):
    # While a test runs, the real descriptor is captured.
    config.stash[_STDERR] = os.dup(sys.__stderr__.fileno())


def _end_process_after(config, seconds):
    seconds += float(config.getini("hang_margin"))
    faulthandler.dump_traceback_later(seconds, exit=True, file=config.stash[_STDERR])


def _watch(item):
    marker = item.get_closest_marker("timeout")
    if marker and marker.args:
        seconds = marker.args[0]
    elif item.config.getoption("timeout") is not None:
        seconds = item.config.getoption("timeout")
    else:
        seconds = float(item.config.getini("timeout"))
    if seconds and not item.config.getoption("usepdb"):
        _end_process_after(item.config, seconds)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    _watch(item)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    _watch(item)
    try:
        return (yield)
    finally:
        # A worker may now wait long for the others.
        faulthandler.cancel_dump_traceback_later()


def pytest_unconfigure(config):
    """A thread that never ends would keep the process from exiting."""
    # A worker that is done waits for the others, and is then ended by the main process.
    if not hasattr(config, "workerinput"):
        _end_process_after(config, 120)
