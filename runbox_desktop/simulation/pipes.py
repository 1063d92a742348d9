"""An adapter's three streams, used so that none of them can block the runner."""

import os
import queue
import select
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO

_CHUNK = 65536
_STDERR_KEPT = 2000


class _Streams:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._in, self._out, self._err = process.stdin, process.stdout, process.stderr
        self.stderr_end = b""

    def _read_stderr(self) -> bool:
        chunk = os.read(self._err.fileno(), _CHUNK)
        self.stderr_end = (self.stderr_end + chunk)[-_STDERR_KEPT:]
        return bool(chunk)


class ThreadedPipes(_Streams):
    """For Windows, where a pipe can't be polled."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        super().__init__(process)
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._chunks: queue.Queue[bytes] = queue.Queue(8)
        self._closed = False
        self._threads = [threading.Thread(target=each, daemon=True) for each in (self._feed, self._pump, self._drain)]
        for thread in self._threads:
            thread.start()

    def send(self, line: bytes) -> None:
        self._requests.put(line)

    def receive(self, seconds: float) -> bytes | None:
        """Some of stdout: empty at its end, and None when nothing came."""
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def end_input(self) -> None:
        self._requests.put(b"")

    def close(self) -> None:
        self._closed = True
        with suppress(queue.Empty):
            while True:
                self._chunks.get_nowait()
        for thread in self._threads:
            thread.join(1)

    def _feed(self) -> None:
        with suppress(OSError), self._in:
            for line in iter(self._requests.get, b""):
                self._in.write(line)

    def _pump(self) -> None:
        with self._out:
            while chunk := _read(self._out):
                if not self._closed:
                    self._chunks.put(chunk)
        if not self._closed:
            self._chunks.put(b"")

    def _drain(self) -> None:
        with suppress(OSError), self._err:
            while self._read_stderr():
                pass


def _read(stream: IO[bytes]) -> bytes:
    try:
        return os.read(stream.fileno(), _CHUNK)
    except OSError:
        return b""


if sys.platform == "win32":
    Pipes = ThreadedPipes
else:

    class Pipes(_Streams):
        def __init__(self, process: subprocess.Popen[bytes]) -> None:
            super().__init__(process)
            os.set_blocking(self._in.fileno(), False)
            os.set_blocking(self._err.fileno(), False)
            self._poll = select.poll()
            self._poll.register(self._out, select.POLLIN)
            self._poll.register(self._err, select.POLLIN)

        def send(self, line: bytes) -> None:
            # One that has died, or has stopped reading, shows that by its reply.
            with suppress(BrokenPipeError):
                self._in.write(line)

        def receive(self, seconds: float) -> bytes | None:
            """Some of stdout: empty at its end, and None when nothing came."""
            until = time.monotonic() + seconds
            while True:
                chunk = None
                for descriptor, _ in self._poll.poll(seconds * 1000):
                    if descriptor == self._out.fileno():
                        chunk = _read(self._out)
                    elif not self._read_stderr():
                        self._poll.unregister(descriptor)
                if chunk is not None or (seconds := until - time.monotonic()) <= 0:
                    return chunk

        def end_input(self) -> None:
            self._in.close()

        def close(self) -> None:
            with suppress(BlockingIOError), self._out, self._err:
                # Bounded, as a child that left the group may write for ever.
                for _ in range(16):
                    if not self._read_stderr():
                        break
