"""Starting a program so that it ends with all its children, even when the runner is killed."""

import os
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

_GRACE_SECONDS = 0.5

if sys.platform == "win32":
    from runbox_desktop.system.windows_jobs import CREATION_FLAGS, WindowsJob

    class ProcessGroups:
        """Windows ends a job's processes when its last handle closes, and it closes those of a killed runner."""

        def __init__(self) -> None:
            self._jobs: dict[subprocess.Popen[bytes], WindowsJob] = {}

        def start(
            self, command: Sequence[str], cwd: Path, env: Mapping[str, str], stderr: int = PIPE
        ) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(
                command, 0, stdin=PIPE, stdout=PIPE, stderr=stderr, cwd=cwd, env=env, creationflags=CREATION_FLAGS
            )
            try:
                self._jobs[process] = WindowsJob(process.pid)
            except OSError:
                with process:
                    process.kill()
                raise
            return process

        def end(self, process: subprocess.Popen[bytes]) -> None:
            self._jobs.pop(process).close()
            process.wait()

        def close(self) -> None:
            pass

else:
    # Each line lists the live groups. The input ends when the runner does, however that happens.
    _WARDEN = 'while read -r line; do live=$line; done; for group in $live; do kill -s KILL -- "-$group"; done'

    class ProcessGroups:
        def __init__(self) -> None:
            self._live: set[int] = set()
            self._lock = threading.Lock()
            self._warden = subprocess.Popen(
                ["/bin/sh", "-c", _WARDEN],
                0,
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                env={},
                start_new_session=True,
            )

        def start(
            self, command: Sequence[str], cwd: Path, env: Mapping[str, str], stderr: int = PIPE, streams: int = PIPE
        ) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(
                command, 0, stdin=streams, stdout=streams, stderr=stderr, cwd=cwd, env=env, start_new_session=True
            )
            self._tell_warden(process.pid, alive=True)
            return process

        def end(self, process: subprocess.Popen[bytes]) -> None:
            _signal(process.pid, signal.SIGTERM)
            _give_grace(process)
            _signal(process.pid, signal.SIGKILL)
            self._tell_warden(process.pid, alive=False)
            process.wait()

        def close(self) -> None:
            self._warden.communicate()

        def _tell_warden(self, group: int, *, alive: bool) -> None:
            assert self._warden.stdin
            with self._lock, suppress(BrokenPipeError):
                (self._live.add if alive else self._live.discard)(group)
                self._warden.stdin.write(f"{' '.join(map(str, self._live))}\n".encode())

    def _give_grace(process: subprocess.Popen[bytes]) -> None:
        # Popen.wait sleeps between looks when it has a timeout, and that delay would be paid by every game.
        if hasattr(os, "pidfd_open") and process.returncode is None:
            with suppress(OSError), open(os.pidfd_open(process.pid), "rb", 0) as handle:
                poll = select.poll()
                poll.register(handle, select.POLLIN)
                poll.poll(_GRACE_SECONDS * 1000)
                return
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)

    def _signal(group: int, number: int) -> None:
        # macOS denies permission for a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)
