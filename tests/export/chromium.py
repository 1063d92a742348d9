"""Drives a headless Chromium over its DevTools pipe, which needs no port and no package."""

import json
import os
import shutil
import subprocess

FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


class Chromium:
    def __init__(self, profile):
        flags = [*FLAGS.split(), "--disable-component-update", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        flags += ["--window-size=1360,1150"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium wants the pipe on descriptors 3 and 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", shutil.which("chromium"), *flags]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._unread, self._session = b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")

    def _send(self, method, params):
        self._process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self._session}).encode())
        self._process.stdin.write(b"\0")

    def _wait_for(self, key, value):
        while True:
            while b"\0" not in self._unread:
                more = self._process.stdout.read(65536)
                assert more, "Chromium ended"
                self._unread += more
            text, _, self._unread = self._unread.partition(b"\0")
            if (message := json.loads(text)).get(key) == value:
                return message

    def call(self, method, **params):
        self._send(method, params)
        return self._wait_for("id", 1)["result"]

    def open(self, path):
        self._send("Page.navigate", {"url": path.as_uri()})
        self._wait_for("method", "Page.loadEventFired")
        self.call("Page.bringToFront")

    def run(self, script):
        expression = f"(async () => {{{script}}})()"
        result = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def close(self):
        self._session = {}
        self._send("Browser.close", {})
        self._process.communicate(timeout=20)


READER = """
const counter = document.getElementById("tick"), seen = [];
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
const numberIn = (canvas) => {
  const { width, height } = canvas, pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
  let number = 0;
  for (let bit = 0; bit < 14; bit++) {
    const along = (bit + 0.5) / 14, [x, y] = width > height ? [along, 1 / 8] : [1 / 8, 1 - along];
    number |= (pixels[(Math.floor(y * height) * width + Math.floor(x * width)) * 4 + 1] > 128) << bit;
  }
  return number;
};
const canvases = () => [...document.querySelectorAll(".stage canvas")];
const look = () => seen.push([Number(counter.textContent), ...canvases().map(numberIn)]);
const reach = (tick) => new Promise((done, fail) => {
  const check = () => counter.textContent === String(tick) && done();
  new MutationObserver(check).observe(counter, { childList: true });
  setTimeout(() => fail(new Error(`at ${counter.textContent}, not ${tick}`)), 15000);
  check();
});
await reach(0);
"""
