"""Drives a headless Chromium over its DevTools pipe, which needs no port and no package."""

import json
import os
import select
import subprocess
import time
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from tests.export.screens import DESKTOP, PATIENCE_SECONDS, points_between

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Back then loads a served page anew, as it does a file.
    "--disable-features=BackForwardCache",
    "--remote-debugging-pipe",
    "--window-size=1500,1100",
]
KEY_CODES = {"Tab": 9, "Enter": 13, " ": 32, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}
KEY_TEXTS = {"Enter": "\r", " ": " "}


class Chromium:
    """Calls go to the tab that was last made or switched to."""

    def __init__(self, profile, program="chromium"):
        flags = [*FLAGS, f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium wants the pipe on descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._unread = b""
        self._last_id = 0
        self.tab = None
        self.screen = DESKTOP
        try:
            self.new_tab()
        except BaseException:
            self.close()
            raise

    def _send(self, method, params, tab):
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params}
        if tab:
            message["sessionId"] = tab
        self._process.stdin.write(json.dumps(message).encode() + b"\0")

    def _receive(self, deadline):
        while b"\0" not in self._unread:
            seconds_left = max(deadline - time.monotonic(), 0)
            assert select.select([self._process.stdout], [], [], seconds_left)[0], "Chromium does not answer"
            more = self._process.stdout.read(65536)
            assert more, "Chromium ended"
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        return json.loads(text)

    def _wait_for(self, key, value):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            message = self._receive(deadline)
            if message.get("method") == "Page.javascriptDialogOpening":
                # A ballot asks before it is left.
                self._send("Page.handleJavaScriptDialog", {"accept": True}, message["sessionId"])
            elif message.get(key) == value and message.get("sessionId") == self.tab:
                return message

    def _load(self, method, **params):
        self._send(method, params, self.tab)
        self._wait_for("method", "Page.loadEventFired")
        self.call("Page.bringToFront")

    def call(self, method, **params):
        self._send(method, params, self.tab)
        return self._wait_for("id", self._last_id)["result"]

    def new_tab(self):
        self.tab = None
        target = self.call("Target.createTarget", url="about:blank")
        self.tab = self.call("Target.attachToTarget", **target, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.use(self.screen)

    def use(self, screen):
        self.screen = screen
        size = {"width": screen.width, "height": screen.height, "deviceScaleFactor": 1}
        self.call("Emulation.setDeviceMetricsOverride", **size, mobile=screen.has_touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=screen.has_touch)

    def switch_to(self, tab):
        self.tab = tab
        self.call("Page.bringToFront")

    def open(self, place):
        """Opens a file's path or a URL."""
        self._load("Page.navigate", url=place.as_uri() if isinstance(place, Path) else place)

    def reload(self):
        self._load("Page.reload")

    def go_back(self):
        history = self.call("Page.getNavigationHistory")
        self._load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def drag(self, start, end):
        """With a finger or the mouse, as the screen has it. It is a tap or a click if the two points are one."""
        first, *rest = points = [{"x": x, "y": y} for x, y in points_between(start, end)]
        if self.screen.has_touch:
            self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[first])
            for point in rest:
                self.call("Input.dispatchTouchEvent", type="touchMove", touchPoints=[point])
            if rest:
                # The finger rests before it lifts. Otherwise this is a fling, and the next tap only stops that.
                time.sleep(0.15)
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        self.call("Input.dispatchMouseEvent", type="mousePressed", button="left", clickCount=1, **first)
        for point in rest:
            self.call("Input.dispatchMouseEvent", type="mouseMoved", button="left", buttons=1, **point)
        self.call("Input.dispatchMouseEvent", type="mouseReleased", button="left", clickCount=1, **points[-1])

    def press(self, key):
        named = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=KEY_TEXTS.get(key, ""), **named)
        self.call("Input.dispatchKeyEvent", type="keyUp", **named)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def download(self, start, path):
        """Calls `start`, and waits until the browser has written that file."""
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(path.parent))
        start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (path.exists() and path.stat().st_size):
            assert time.monotonic() < deadline, f"{path.name} was not saved"
            time.sleep(0.05)

    def screenshot(self):
        return b64decode(self.call("Page.captureScreenshot")["data"])

    def run(self, script):
        expression = f"(async () => {{{script}}})()"
        result = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def close(self):
        with suppress(BrokenPipeError, subprocess.TimeoutExpired):
            self._send("Browser.close", {}, None)
            self._process.wait(20)
        self._process.kill()
        self._process.wait(20)
        self._process.stdin.close()
        self._process.stdout.close()
