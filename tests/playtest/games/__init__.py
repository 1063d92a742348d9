"""Games with planted faults, and the servers that the tests start."""

import json
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.system.folders import resource

HERE = Path(__file__).parent
CELLAR_ACTIONS = ["up", "down", "east", "west", "look", "search", "open", "drink"]


def describe(project, **keys):
    lines = (f"{name} = {json.dumps(value)}" for name, value in keys.items() if value is not None)
    (project / "runbox.toml").write_text("[games.g.playtest]\n" + "\n".join(lines) + "\n", "utf-8")


def opened(project):
    return PlayedGame(PlaytestConfig.of(ProjectFile(project), "g"), project, lambda: None)


def cellar(project, *flags):
    command = [sys.executable, "-SE", str(resource("cellar.py")), *flags]
    describe(project, driver="text", command=command, prompt="^> ", timeout=1, actions=CELLAR_ACTIONS)


def shop(project, *flags):
    describe(project, driver="adapter", command=[sys.executable, "-SE", str(HERE / "shop.py"), *flags], timeout=1)


def script(project, text, **keys):
    (project / "game.py").write_text(text, "utf-8")
    describe(
        project,
        **{
            "driver": "text",
            "command": [sys.executable, "-S", "game.py"],
            "prompt": "^> ",
            "actions": ["a", "b"],
            **keys,
        },
    )


@contextmanager
def server(answer):
    """`answer` is given the path, the body and the headers, and returns a status, a text and any headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, text, *more = answer(self.path, body, self.headers)
            self.send_response(status)
            for name, value in (("Content-Type", "text/html"), *more):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.handle_error = lambda *_: None
        threading.Thread(target=running.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}"
        finally:
            running.shutdown()


@contextmanager
def tower(project, *flags):
    def answer(path, *_):
        return (
            (200, (HERE / "tower.html").read_text())
            if path in ("/", "/?mended")
            else (500 if "broken" in path else 404, "")
        )

    with server(answer) as url:
        (project / "brief.json").write_text('{"expected_noise": ["AudioContext"]}')
        describe(
            project,
            driver="web",
            url=f"{url}/{'?mended' * bool(flags)}",
            brief="brief.json",
            timeout=4,
            shrink_seconds=3600,
        )
        yield
