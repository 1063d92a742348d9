"""A child's three streams, none of which can block its parent."""

import os
import selectors
import subprocess
import sys
import time
from contextlib import suppress

_CHUNK = 65536
_STDERR_KEPT = 2000

if sys.platform == "win32":
    from runbox_desktop.system.threaded_pipes import ThreadedPipes

    Pipes = ThreadedPipes
else:

    class Pipes:
        def __init__(self, process: subprocess.Popen[bytes], terminal: int | None = None) -> None:
            """`terminal` is our end of one that the child has in place of pipes."""
            self.stderr_end = b""
            self._out = process.stdout if terminal is None else open(terminal, "r+b", 0)  # noqa: SIM115
            self._in = process.stdin or self._out
            self._errors = process.stderr
            self._unsent = b""
            self._selector = selectors.DefaultSelector()
            for stream in filter(None, (self._in, self._out, self._errors)):
                os.set_blocking(stream.fileno(), False)
            for stream in filter(None, (self._out, self._errors)):
                self._selector.register(stream, selectors.EVENT_READ)

        def send(self, line: bytes) -> None:
            assert self._in
            self._unsent += line
            # One that has died, or has stopped reading, shows that by its reply.
            with suppress(OSError):
                self._unsent = self._unsent[os.write(self._in.fileno(), self._unsent) :]

        def receive(self, seconds: float) -> bytes | None:
            """Some of stdout: empty at its end, and None when nothing came."""
            until = time.monotonic() + seconds
            while True:
                if self._unsent:
                    self.send(b"")
                for key, _ in self._selector.select(seconds):
                    if key.fileobj is self._out:
                        return _read(key.fd)
                    if not self._read_stderr(key.fd):
                        self._selector.unregister(key.fd)
                seconds = until - time.monotonic()
                if seconds <= 0:
                    return None

        def end_input(self) -> None:
            if self._in and self._in is not self._out:
                self._in.close()

        def close(self) -> None:
            # A pipe holds one chunk, and a child that has left its group could fill it for ever.
            if self._errors and not self._errors.closed:
                self._read_stderr(self._errors.fileno())
            self._selector.close()
            for stream in filter(None, (self._in, self._out, self._errors)):
                stream.close()

        def _read_stderr(self, stream: int) -> bool:
            """Reads some of stderr, and returns whether there may be more."""
            chunk = _read(stream)
            self.stderr_end = (self.stderr_end + chunk)[-_STDERR_KEPT:]
            return bool(chunk)

    def _read(stream: int) -> bytes:
        try:
            return os.read(stream, _CHUNK)
        except OSError:
            # That is how a terminal ends on Linux.
            return b""
