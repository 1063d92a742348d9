"""Serves a web game's folder on this computer."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from runbox_desktop.core.errors import Refusal


class _Files(SimpleHTTPRequestHandler):
    # Windows' registry often calls a script plain text.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def do_GET(self) -> None:
        if "/." in unquote(self.path):
            self.send_error(404)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        """The usual 501 would be taken for a fault of the game's server."""
        self.send_error(405)

    do_PUT = do_DELETE = do_PATCH = do_OPTIONS = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """A page that is closed hangs up in the middle of a file."""


@contextmanager
def serving(place: Path) -> Iterator[str]:
    """Gives the address of a folder's index.html, or of a page in it."""
    page = place if place.is_file() else place / "index.html"
    if not page.is_file():
        raise Refusal(f"There is no {page}. Correct folder in runbox.toml.")
    with _Server(("127.0.0.1", 0), partial(_Files, directory=str(page.parent))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{quote(page.name)}"
        finally:
            server.shutdown()
