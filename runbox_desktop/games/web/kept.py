"""The hidden browser, its tabs and the development servers are kept between takes, so that one only loads a page.

They end when none has been used for a while, when a take is cancelled, and with the app.
"""

import atexit
import threading
from collections.abc import Callable
from contextlib import suppress

from runbox_desktop.games.web.browser import Browser, BrowserGone, Tab
from runbox_desktop.games.web.dev_server import DevServer, ServerPlan

_IDLE_SECONDS = 30


class Kept:
    """Each user calls `enter` before anything else, and `leave` when it is done."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._browsers: dict[str, Browser] = {}
        self._idle_tabs: dict[str, list[Tab]] = {}
        self._servers: dict[ServerPlan, DevServer] = {}
        self._users = 0
        self._timer: threading.Timer | None = None

    def enter(self) -> None:
        with self._lock:
            self._users += 1
            if self._timer:
                self._timer.cancel()

    def leave(self, *, at_once: bool = False) -> None:
        with self._lock:
            self._users -= 1
            if self._users:
                return
            if at_once:
                self.end_all()
                return
            self._timer = threading.Timer(_IDLE_SECONDS, self._end_unless_used)
            self._timer.daemon = True
            self._timer.start()

    def take_tab(self, program: str) -> Tab:
        with self._lock:
            if program in self._browsers and not self._browsers[program].is_running:
                self._end_browser(program)
            if program not in self._browsers:
                self._browsers[program] = Browser(program)
                self._idle_tabs[program] = []
            while self._idle_tabs[program]:
                tab = self._idle_tabs[program].pop()
                if not tab.is_closed:
                    return tab
                tab.close()
            browser = self._browsers[program]
        return browser.new_tab()

    def keep_tab(self, program: str, tab: Tab) -> None:
        with self._lock:
            self._idle_tabs[program].append(tab)

    def server_url(self, plan: ServerPlan, check_cancelled: Callable[[], None]) -> str:
        with self._lock:
            for other in [each for each in self._servers if each.folder == plan.folder]:
                if other != plan or not self._servers[other].answers():
                    self._servers.pop(other).close()
            if plan not in self._servers:
                self._servers[plan] = DevServer(plan, check_cancelled)
            return self._servers[plan].url

    def end_all(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            for program in list(self._browsers):
                self._end_browser(program)
            while self._servers:
                self._servers.popitem()[1].close()

    def _end_unless_used(self) -> None:
        with self._lock:
            if not self._users:
                self.end_all()

    def _end_browser(self, program: str) -> None:
        for tab in self._idle_tabs.pop(program):
            tab.server.close()
        with suppress(BrowserGone):
            self._browsers.pop(program).close()


KEPT = Kept()
atexit.register(KEPT.end_all)
