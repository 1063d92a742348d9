"""Faults that can't be taken back within a process are brought about in a child."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

import pytest

from runbox_desktop.__main__ import main
from runbox_desktop.system.folders import user_folder

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and Linux's resource limits")


def in_child(function, *arguments, **environment):
    """Call a module's function in a new Python. Paths arrive as strings, and the result comes back as JSON."""
    program = (
        f"import json, sys; from {function.__module__} import {function.__name__} as function; "
        "print(json.dumps(function(*json.loads(sys.argv[1]))))"
    )
    command = [sys.executable, "-c", program, json.dumps(arguments, default=str)]
    child = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, timeout=600)
    assert (child.returncode, "Traceback" in child.stderr) == (0, False), child.stderr
    return json.loads(child.stdout.splitlines()[-1])


def command(*arguments):
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        code = main([str(each) for each in arguments])
    return code, out.getvalue(), err.getvalue()


def status_of(name, process="self"):
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(f"{name}:"))


def obey_permissions():
    """Root writes where it likes until it gives up its capabilities. Call this before any thread starts."""
    if sys.platform == "linux" and os.geteuid() == 0:
        version_3 = 0x20080522
        assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()) == 0


@contextmanager
def full_disk(room=0):
    """The kernel fails each write that reaches past so many bytes of a file."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only_store():
    folder = user_folder("data")
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


UNWRITABLE = {"full": full_disk, "read-only": read_only_store}


def _writes_to_read_only_files():
    with tempfile.TemporaryDirectory() as folder, suppress(PermissionError):
        (path := Path(folder, "file")).touch()
        path.chmod(0o444)
        return os.name == "nt" and bool(path.write_text("x"))
    return False


_UNENFORCED = pytest.mark.skipif(_writes_to_read_only_files(), reason="Wine lets root write to a read-only file")
FAULTS = [pytest.param("full", marks=linux), pytest.param("read-only", marks=_UNENFORCED)]
