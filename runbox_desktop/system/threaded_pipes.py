"""A child's three streams, each on a thread, so that none of them can block its parent. Windows can't poll a pipe."""

import os
import queue
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

_CHUNK = 65536
_CHUNKS_HELD = 8
_STDERR_KEPT = 2000


class ThreadedPipes:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.stderr_end = b""
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._chunks: queue.Queue[bytes] = queue.Queue(_CHUNKS_HELD)
        self._closed = False
        streams = (
            (self._write_stdin, process.stdin),
            (self._read_stdout, process.stdout),
            (self._read_stderr, process.stderr),
        )
        self._threads = [threading.Thread(target=work, args=(each,), daemon=True) for work, each in streams if each]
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

    def _write_stdin(self, stream: IO[bytes]) -> None:
        # One that has died, or has stopped reading, shows that by its reply.
        with suppress(OSError), stream:
            for line in iter(self._requests.get, b""):
                stream.write(line)

    def _read_stdout(self, stream: IO[bytes]) -> None:
        for chunk in chain(_chunks_of(stream), [b""]):
            if not self._closed:
                self._chunks.put(chunk)

    def _read_stderr(self, stream: IO[bytes]) -> None:
        for chunk in _chunks_of(stream):
            self.stderr_end = (self.stderr_end + chunk)[-_STDERR_KEPT:]


def _chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    with suppress(OSError), stream:
        while chunk := os.read(stream.fileno(), _CHUNK):
            yield chunk
