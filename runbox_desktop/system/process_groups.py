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
    # Each line of the warden's input lists the live sessions. The input ends when the runner does, however that
    # happens. Without /proc, a shell can't learn a process's session, so there it follows the children.
    _WARDEN = """
        end_tree() { for child in $(pgrep -P "$1"); do end_tree "$child"; done; kill -s KILL -- "-$1"; }
        while read -r line; do live=$line; done
        for session in $live; do
            [ -e /proc/self/stat ] || end_tree "$session"
            kill -s KILL -- "-$session"
            for file in /proc/[0-9]*/stat; do
                read -r fields < "$file" || continue
                set -- ${fields##*) }
                if [ "$4" = "$session" ]; then kill -s KILL -- "-$3"; fi
            done
        done
    """

    class ProcessGroups:
        """Each program gets a session, named by its process id. Every process group in that session ends with it.

        One group would not do: `timeout`, and a shell with job control, put their children into groups of their own.
        """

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
            for group in _groups_in(process.pid):
                _signal(group, signal.SIGTERM)
            _give_grace(process)
            _kill_session(process.pid)
            self._tell_warden(process.pid, alive=False)
            process.wait()

        def close(self) -> None:
            self._warden.communicate()

        def _tell_warden(self, session: int, *, alive: bool) -> None:
            assert self._warden.stdin
            with self._lock, suppress(BrokenPipeError):
                if alive:
                    self._live.add(session)
                else:
                    self._live.discard(session)
                self._warden.stdin.write(f"{' '.join(map(str, self._live))}\n".encode())

    def _kill_session(session: int) -> None:
        """It looks again after each round, as a process may have made a new group meanwhile."""
        killed: set[int] = set()
        left = {session}
        while left:
            for group in left:
                _signal(group, signal.SIGKILL)
            killed |= left
            left = _groups_in(session) - killed

    def _groups_in(session: int) -> set[int]:
        groups = {session}
        for pid in _process_ids():
            try:
                if os.getsid(pid) == session:
                    groups.add(os.getpgid(pid))
            except OSError:
                continue
        return groups

    def _process_ids() -> list[int]:
        try:
            if sys.platform == "linux":
                names = os.listdir("/proc")
            else:
                names = subprocess.run(["/bin/ps", "-A", "-o", "pid="], capture_output=True, text=True).stdout.split()
        except OSError:
            return []
        # To getsid, 0 means the caller.
        return [int(name) for name in names if name.isdecimal() and name != "0"]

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
