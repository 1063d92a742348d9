"""A browser with a profile of its own, and its tabs. Any thread may use them.

Playwright's asynchronous side is used, on a thread of its own, as only that can leave a page that hangs.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import wait
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.web.serving import GameServer
from runbox_desktop.system.environment import child_environment
from runbox_desktop.system.extras import needing_extra

if TYPE_CHECKING:
    from playwright.async_api import Browser as PlaywrightBrowser
    from playwright.async_api import BrowserContext, CDPSession, Page, Playwright

_Result = TypeVar("_Result")
Waiting = Callable[[], None]
"""It is called often while the browser is busy, and raises to give up."""

USUAL_WINDOW = (1280, 720)
_GLANCE_SECONDS = 0.03
_CLOSING_SECONDS = 20
_UNWANTED_FEATURES = (
    # Each of these is a page of the browser's own, with a process for each window.
    *("InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton"),
    # This list takes the place of Playwright's, so it repeats those that go to the network or change how a page loads.
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PreconnectToSearch", "Translate", "msForceBrowserSignIn", "msEdgeUpdateLaunchServicesPreferredVersion"),
    *("DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding", "RenderDocument"),
)
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    # A bar would make the page narrower for a person than it is in a replay.
    "--hide-scrollbars",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
    "--autoplay-policy=no-user-gesture-required",
)
_HIDDEN_FLAGS = ("--disable-accelerated-2d-canvas", "--disable-gpu-compositing", "--disable-gpu-rasterization")
"""A picture is read after every tick, which is quickest where it is drawn in memory. WebGL keeps the graphics card."""
_SAME_EVERYWHERE: dict[str, Any] = {
    "locale": "en-US",
    "timezone_id": "UTC",
    "device_scale_factor": 1,
    "service_workers": "block",
    "accept_downloads": False,
    "bypass_csp": True,
}
_STORAGE = "cookies,indexeddb,local_storage,cache_storage,file_systems"


class BrowserGone(Exception):
    """The tab was closed, has crashed, or has left its page."""


def check_display() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        raise Refusal("Playing needs a display. Set DISPLAY, or play on another computer.")


class Browser:
    """With a `window` of that size it is for a person, and has one tab. Without, it can't be seen or heard."""

    def __init__(self, program: str, window: tuple[int, int] | None = None) -> None:
        with needing_extra("web", "A browser game"):
            from playwright.async_api import async_playwright
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="browser", daemon=True)
        self._thread.start()
        self._playwright: Playwright | None = None
        self._hidden: PlaywrightBrowser | None = None
        self._shown: BrowserContext | None = None
        try:
            self._playwright = self.run(async_playwright().start())
            self.run(self._launch(self._playwright, program, window))
        except BaseException as error:
            self.close()
            if isinstance(error, BrowserGone):
                raise Refusal(f"{program} can't be started: {error}. Choose another: runbox init --web PATH") from error
            raise

    async def _launch(self, playwright: "Playwright", program: str, window: tuple[int, int] | None) -> None:
        options: dict[str, Any] = {
            "executable_path": program,
            "env": child_environment(),
            # Chromium refuses to start as root with its sandbox.
            "chromium_sandbox": sys.platform == "win32" or os.geteuid() != 0,
            "handle_sigint": False,
        }
        if window is None:
            self._hidden = await playwright.chromium.launch(args=[*_FLAGS, *_HIDDEN_FLAGS], **options)
            return
        self._shown = await playwright.chromium.launch_persistent_context(
            "",
            headless=False,
            args=[*_FLAGS, "--app=data:text/html,", "--test-type"],
            viewport={"width": window[0], "height": window[1]},
            **options,
            **_SAME_EVERYWHERE,
        )

    @property
    def is_running(self) -> bool:
        return bool(self._hidden and self._hidden.is_connected())

    def run(self, work: Coroutine[Any, Any, _Result], waiting: Waiting = lambda: None) -> _Result:
        from playwright.async_api import Error

        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not wait([future], _GLANCE_SECONDS).done:
                waiting()
            return future.result()
        except Error as error:
            raise BrowserGone(error.message.partition("\n")[0][:300].rstrip(".")) from error
        finally:
            future.cancel()

    def new_tab(self) -> "Tab":
        server = GameServer()
        try:
            return self.run(self._new_tab(server))
        except BaseException:
            server.close()
            raise

    async def _new_tab(self, server: GameServer) -> "Tab":
        if self._shown:
            context = self._shown
            page = context.pages[0] if context.pages else await context.wait_for_event("page")
        else:
            assert self._hidden
            context = await self._hidden.new_context(**_SAME_EVERYWHERE)
            page = await context.new_page()
        session = await context.new_cdp_session(page)
        await session.send("Page.enable")
        if self._shown and page.viewport_size:
            await _fit_window(session, dict(page.viewport_size))
        return Tab(self, page, session, server)

    def close(self) -> None:
        async def end() -> None:
            if opened := self._hidden or self._shown:
                with suppress(Exception):
                    await asyncio.wait_for(opened.close(), _CLOSING_SECONDS)
            if self._playwright:
                await self._playwright.stop()

        with suppress(BrowserGone):
            self.run(end())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


async def _fit_window(session: "CDPSession", size: dict[str, Any]) -> None:
    """Playwright leaves room for a tool bar, which this window has not. An older browser keeps that room."""
    from playwright.async_api import Error

    with suppress(Error):
        window = await session.send("Browser.getWindowForTarget")
        await session.send("Browser.setContentsSize", {"windowId": window["windowId"], **size})


class Tab:
    """It has its own storage and its own server, and holds one game at a time."""

    def __init__(self, browser: Browser, page: "Page", session: "CDPSession", server: GameServer) -> None:
        self.server = server
        self._browser, self._page, self._session = browser, page, session
        self._script_id: str | None = None
        self._was_used = False
        self._is_gone = asyncio.Event()
        page.on("crash", lambda _: self._is_gone.set())
        page.on("close", lambda _: self._is_gone.set())

    @property
    def is_closed(self) -> bool:
        """Or it has crashed."""
        return self._is_gone.is_set() or self._page.is_closed()

    def load(self, address: str, script: str, window: tuple[int, int], waiting: Waiting) -> int:
        """Opens a page with empty storage, in which `script` runs first. Returns the status of its answer."""
        return self._browser.run(self._load(address, script, window), waiting)

    async def _load(self, address: str, script: str, window: tuple[int, int]) -> int:
        send, origin = self._session.send, self.server.origin
        if self._page.viewport_size != {"width": window[0], "height": window[1]}:
            await self._page.set_viewport_size({"width": window[0], "height": window[1]})
        await self._drop_script()
        if self._was_used:
            await send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": _STORAGE})
        self._was_used = True
        cookie = {"name": "runbox", "value": self.server.key, "url": origin, "httpOnly": True, "sameSite": "Strict"}
        await send("Network.setCookie", cookie)
        added = await send("Page.addScriptToEvaluateOnNewDocument", {"source": script})
        self._script_id = added["identifier"]
        response = await self._page.goto(origin + address, wait_until="commit", timeout=0)
        return response.status if response else 0

    def drop_script(self, waiting: Waiting) -> None:
        """No later page gets the script of `load`."""
        self._browser.run(self._drop_script(), waiting)

    async def _drop_script(self) -> None:
        identifier, self._script_id = self._script_id, None
        if identifier:
            await self._ask("Page.removeScriptToEvaluateOnNewDocument", {"identifier": identifier})

    def evaluate(self, expression: str, waiting: Waiting) -> str:
        """The expression gives a text, or the promise of one."""
        fields = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        answer = self._browser.run(self._ask("Runtime.evaluate", fields), waiting)
        if "exceptionDetails" in answer:
            raise BrowserGone(answer["result"].get("description", "").partition("\n")[0])
        return str(answer["result"].get("value"))

    def screenshot(self, box: dict[str, float], waiting: Waiting) -> str:
        """Base64 of a JPEG."""
        fields: dict[str, Any] = {"format": "jpeg", "quality": 95, "optimizeForSpeed": True}
        if self._page.viewport_size != {"width": box["width"], "height": box["height"]}:
            fields["clip"] = box
        return str(self._browser.run(self._ask("Page.captureScreenshot", fields), waiting)["data"])

    async def _ask(self, method: str, fields: dict[str, Any]) -> dict[str, Any]:
        """A tab that has crashed never answers."""
        answer = asyncio.ensure_future(self._session.send(method, fields))
        crash = asyncio.ensure_future(self._is_gone.wait())
        try:
            await asyncio.wait([answer, crash], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done():
                raise BrowserGone("the page was closed, or has crashed")
            return answer.result()
        finally:
            answer.cancel()
            crash.cancel()

    def close(self) -> None:
        with suppress(BrowserGone, TimeoutError):
            self._browser.run(asyncio.wait_for(self._page.context.close(), _CLOSING_SECONDS))
        self.server.close()
