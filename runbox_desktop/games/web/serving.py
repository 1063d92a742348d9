"""The server that one tab loads its game from. It listens on loopback, and answers only that tab."""

import hashlib
import http.client
import mimetypes
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.web.files import ending_of
from runbox_desktop.games.web.run_files import RunFiles
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.sharing import open_shared

_TYPES = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript", ".mjs": "text/javascript"}
"""Python's own list, as Windows' registry often calls a script plain text."""
_SERVER_SECONDS = 60
_NOT_PASSED_ON = ("host", "cookie", "accept-encoding", "connection", "if-none-match", "if-modified-since", "origin")


class _Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


class GameServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.key = secrets.token_hex(16)
        """The tab sends it as a cookie, which no other page on this computer has."""
        self.run: RunFiles | None = None
        self.upstream: str | None = None
        """The address of the development server, if the files come from one."""
        self.fault: str | None = None
        threading.Thread(target=self.serve_forever, args=(0.05,), name="game server", daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A page that is closed hangs up in the middle of a file."""

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: GameServer

    def do_GET(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        answer = self._answer(sent)
        self.send_response(answer.status)
        for name, value in (*answer.headers, ("Content-Length", str(len(answer.body))), ("Cache-Control", "no-cache")):
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer.body)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _answer(self, sent: bytes) -> _Answer:
        run, upstream = self.server.run, self.server.upstream
        if run is None or self.server.key not in self.headers.get("Cookie", ""):
            return _Answer(403)
        address = unquote(urlsplit(self.path).path)
        try:
            return self._from_server(run, upstream, address, sent) if upstream else self._from_folder(run, address)
        except Refusal as refusal:
            self.server.fault = str(refusal)
            return _Answer(500)
        except (OSError, http.client.HTTPException):
            return _Answer(502 if upstream else 404)

    def _from_folder(self, run: RunFiles, address: str) -> _Answer:
        if self.command not in ("GET", "HEAD"):
            return _Answer(405)
        name = (address + "index.html" if address.endswith("/") else address).lstrip("/")
        path = run.files.inside(name)
        if path is None or not path.is_file():
            return _Answer(404)
        kind = _TYPES.get(ending_of(name), "application/octet-stream")
        if kind.startswith("text/"):
            kind += "; charset=utf-8"
        body = run.from_folder(name)
        if body is not None:
            return self._unless_cached(body, kind)
        # A large file is not read only to find that the browser has it.
        mark = repr((path, file_stamp(path))).encode()
        if self.headers.get("If-None-Match") == _tag(mark) and not run.files.is_own_source(name):
            return _Answer(304)
        with open_shared(path) as file:
            return _Answer(200, file.read(), (("Content-Type", kind), ("ETag", _tag(mark))))

    def _from_server(self, run: RunFiles, upstream: str, address: str, sent: bytes) -> _Answer:
        place = urlsplit(upstream)
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _NOT_PASSED_ON}
        connection = http.client.HTTPConnection(place.netloc, timeout=_SERVER_SECONDS)
        try:
            connection.request(self.command, self.path, sent or None, headers)
            response = connection.getresponse()
            body, kind = response.read(), response.getheader("Content-Type", "application/octet-stream")
        finally:
            connection.close()
        if location := response.getheader("Location"):
            return _Answer(307, headers=(("Location", location.removeprefix(f"http://{place.netloc}")),))
        if response.status != 200:
            return _Answer(response.status, body, (("Content-Type", kind),))
        if "html" in kind or "javascript" in kind:
            body = run.from_server(address, body, is_page="html" in kind)
        return self._unless_cached(body, kind)

    def _unless_cached(self, body: bytes, kind: str) -> _Answer:
        tag = _tag(body)
        if self.headers.get("If-None-Match") == tag:
            return _Answer(304)
        return _Answer(200, body, (("Content-Type", kind), ("ETag", tag)))


def _tag(content: bytes) -> str:
    return f'"{hashlib.sha256(content).hexdigest()[:32]}"'
