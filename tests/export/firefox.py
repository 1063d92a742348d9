"""Drives a headless Firefox through Marionette, with the same methods as `Chromium`."""

from base64 import b64decode
from pathlib import Path

from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.export.screens import DESKTOP, PATIENCE_SECONDS, points_between

# Marionette's own profile already turns off updates, telemetry and the checks of the network.
PREFERENCES = {
    # No name is looked up and no proxy is asked, so Firefox reaches only files and the tests' servers on loopback.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.unified": False,
    # Back then loads a served page anew.
    "browser.sessionhistory.max_total_viewers": 0,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "dom.w3c_touch_events.enabled": 1,
    "ui.useOverlayScrollbars": 1,
    # A finger may tremble a little in a tap, and a swipe keeps to its axis, as on a phone.
    "apz.touch_start_tolerance": "0.06",
    "apz.axis_lock.mode": 2,
    "apz.fling_min_velocity_threshold": "1000",
}
KEYS = {"ArrowLeft": Keys.LEFT, "ArrowRight": Keys.RIGHT, "ArrowDown": Keys.DOWN, "Tab": Keys.TAB, "Enter": Keys.RETURN}
COARSE_POINTER, FINE_POINTER_THAT_HOVERS = 1, 6

# Firefox's window can't be as narrow as a phone, so the page's part of it gets the size.
RESIZE = """
const [width, height] = arguments;
gBrowser.selectedBrowser.style.cssText = `min-width: 0; width: ${width}px; min-height: 0; height: ${height}px`;
"""
# WebDriver's touches go straight to the page, and never scroll it. These take the way that a real finger's do.
TOUCH = """
const [points, done] = arguments, utils = window.windowUtils, { screenX, screenY } = gBrowser.selectedBrowser;
const send = async (state, [x, y]) => {
  await new Promise((sent) => utils.sendNativeTouchPoint(0, state, screenX + x, screenY + y, 1, 90, sent));
  await new Promise(requestAnimationFrame);
};
(async () => {
  for (const point of points) await send(utils.TOUCH_CONTACT, point);
  await send(utils.TOUCH_REMOVE, points.at(-1));
})().then(done);
"""


class Firefox:
    """Calls go to the tab that was last made or switched to."""

    def __init__(self, profile, program="firefox-esr"):
        self._driver = Marionette(
            bin=program,
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=PREFERENCES,
            workspace=str(profile),
            gecko_log=str(Path(profile) / "firefox.log"),
            socket_timeout=PATIENCE_SECONDS + 10,
        )
        try:
            limits = {"script": PATIENCE_SECONDS * 1000, "pageLoad": PATIENCE_SECONDS * 1000}
            self._driver.start_session({"timeouts": limits})
            self._driver.set_window_rect(width=1500, height=1100)
            self.use(DESKTOP)
        except BaseException:
            self.close()
            raise

    @property
    def tab(self):
        return self._driver.current_window_handle

    def use(self, screen):
        self.screen = screen
        pointer = COARSE_POINTER if screen.has_touch else FINE_POINTER_THAT_HOVERS
        self._driver.set_prefs({"ui.primaryPointerCapabilities": pointer, "ui.allPointerCapabilities": pointer})
        with self._driver.using_context("chrome"):
            self._driver.execute_script(RESIZE, [screen.width, screen.height])

    def new_tab(self):
        self.switch_to(self._driver.open("tab")["handle"])

    def switch_to(self, tab):
        self._driver.switch_to_window(tab)
        self.use(self.screen)

    def open(self, place):
        """Opens a file's path or a URL."""
        self._driver.navigate(place.as_uri() if isinstance(place, Path) else place)

    def reload(self):
        self._driver.refresh()

    def go_back(self):
        self._driver.go_back()

    def run(self, script):
        return self._driver.execute_script(f"return (async () => {{{script}}})()", sandbox=None)

    def drag(self, start, end):
        """With a finger or the mouse, as the screen has it. It is a tap or a click if the two points are one."""
        points = points_between(start, end)
        if self.screen.has_touch:
            with self._driver.using_context("chrome"):
                self._driver.execute_async_script(TOUCH, [points], sandbox="system")
            return
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*points[0]).pointer_down()
        for point in points[1:]:
            mouse.pointer_move(*point)
        mouse.pointer_up().perform()

    def press(self, key):
        self._driver.actions.sequence("key", "keyboard").send_keys(KEYS.get(key, key)).perform()

    def type(self, text):
        self._driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def download(self, start, path):
        """Calls `start`, and waits until the browser has written that file."""
        path.parent.mkdir(exist_ok=True)
        self._driver.set_pref("browser.download.dir", str(path.parent))
        start()
        # Firefox makes the file empty at first, and then moves the whole download onto it.
        Wait(self._driver, PATIENCE_SECONDS).until(lambda _: path.exists() and path.stat().st_size)

    def screenshot(self):
        return b64decode(self._driver.screenshot(full=False))

    def close(self):
        self._driver.cleanup()
