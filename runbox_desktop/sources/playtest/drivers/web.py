"""A game in a browser, through Playwright. Its asynchronous side is used, as only that can leave a page that hangs."""

import asyncio
import json
import math
import re
import sys
import time
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

from playwright.async_api import (
    BrowserContext,
    ConsoleMessage,
    Dialog,
    Error,
    Request,
    Response,
    Route,
    async_playwright,
)

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.web.program import find_browser
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers import web_tree
from runbox_desktop.sources.playtest.drivers.web_host import serving
from runbox_desktop.sources.playtest.drivers.web_view import HEIGHT, WIDTH, PageView
from runbox_desktop.sources.playtest.screen import (
    HURRIED,
    IDLE,
    START_SECONDS,
    WAIT,
    DriverSetup,
    Screen,
    Trouble,
    crash,
    error,
    first_line,
    hang,
)
from runbox_desktop.system.folders import resource

T = TypeVar("T")
_EPOCH = 1_767_268_800
_STEP_MS, _HURRIED_MS, _WAIT_MS = 400, 16, 2000
_HOLD_MS = 200
_GLANCE_MS = 470
"""Between the looks that find what moves by itself. It is no round number, so that what blinks is caught at it."""
_GLANCES = 2
_LOOK_SECONDS = 30.0
_SLACK_SECONDS = 1.0
_PULSE_SECONDS = 0.25
# These stay open for as long as the page does, so only the start of their answer is waited for.
_STREAMS = ("eventsource", "media")
_MOST_MESSAGES = 20
_ACTION = re.compile(
    rf"({HURRIED})?(?:({WAIT}|{IDLE})|press (.+)|click (\d+), ?(\d+)|(click|type) ({web_tree.TARGET}) ?(.*))"
)
_BETWEEN_KEYS = re.compile(r"(?<=[^+])\+(?=.)")


def _origin(url: str) -> str:
    return "{}://{}".format(*urlsplit(url)[:2])


class WebDriver:
    shows_state = True

    def __init__(self, config: PlaytestConfig, setup: DriverSetup, email: str) -> None:
        self.seconds = config.timeout
        self.pictures = True
        self._config, self._setup, self._email = config, setup, email
        self._context: BrowserContext | None = None
        self._deadline = 0.0
        """When the page is taken to hang. Time spent waiting for its server moves this on."""
        with ExitStack() as stack:
            self._url = config.url or stack.enter_context(
                serving(setup.folder / (config.folder or "").replace("\\", "/"))
            )
            self._loop = stack.enter_context(asyncio.Runner(loop_factory=asyncio.new_event_loop)).get_loop()
            program = find_browser()
            playwright = self._loop.run_until_complete(async_playwright().start())
            stack.callback(lambda: self._loop.run_until_complete(playwright.stop()))
            # Chromium's sandbox needs rights that many Linux containers lack.
            launch = playwright.chromium.launch(
                executable_path=program, env=dict(setup.environment), chromium_sandbox=sys.platform != "linux"
            )
            try:
                self._browser = self._loop.run_until_complete(launch)
            except Error as failure:
                raise Refusal(f"{program} can't be started: {first_line(failure.message, 300)}") from failure
            self.close = stack.pop_all().close
        self._home = _origin(self._url)

    def start(self, seed: str, persona: str) -> Screen:
        try:
            self._run(self._open(seed), max(self.seconds, START_SECONDS))
        except (Error, TimeoutError) as failure:
            cause = first_line(str(failure)) or "it does not finish loading"
            raise Refusal(f"{self._url} can't be opened: {cause}. Start its server, or correct url.") from failure
        return self._step(None) or Screen("", "", (), "crash", [crash("lost its page", "", None)])

    def act(self, action: str) -> Screen | None:
        return self._step(action)

    def _step(self, action: str | None) -> Screen | None:
        seconds = max(self.seconds, START_SECONDS) if action is None else self.seconds
        try:
            return self._run(self._play(action), seconds + _SLACK_SECONDS)
        except TimeoutError:
            return Screen("", "hang", (), "hang", [*self._troubles, hang(action)])
        except Error:
            return Screen("", "crash", (), "crash", [*self._troubles, crash("lost its page", "", action)])

    def _run(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        task = self._loop.create_task(work)
        self._deadline = time.monotonic() + seconds
        try:
            while not task.done():
                self._setup.check_cancelled()
                if time.monotonic() > self._deadline:
                    raise TimeoutError
                self._loop.run_until_complete(asyncio.wait([task], timeout=0.05))
            return task.result()
        finally:
            task.cancel()

    async def _open(self, seed: str) -> None:
        if self._context:
            await self._context.close()
        self._troubles: list[Trouble] = []
        self._notes: list[str] = []
        self._loading: set[Request] = set()
        self._held: list[str] = []
        self._context = context = await self._browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT},
            accept_downloads=False,
            service_workers="block",
            locale="en-US",
            timezone_id="UTC",
        )
        await context.add_init_script(f"({resource('playtest.js').read_text('utf-8')})({json.dumps(seed)})")
        await context.clock.install(time=_EPOCH - 3600)
        await context.clock.pause_at(_EPOCH)
        await context.route("**/*", self._keep_at_home)
        self._page = page = await context.new_page()
        self._view = PageView(page, self._home, self._config, self._email, self._setup.check_cancelled)
        page.on("console", self._on_console)
        page.on(
            "pageerror",
            lambda thrown: self._add_trouble(
                error(self._without_home(f"{thrown.name or 'Uncaught'}: {thrown.message}"))
            ),
        )
        page.on("response", self._on_response)
        page.on("request", lambda request: self._loading.add(request))
        page.on("requestfinished", lambda request: self._loading.discard(request))
        page.on("requestfailed", lambda request: self._loading.discard(request))
        page.on("dialog", self._on_dialog)
        page.on("popup", lambda popup: popup.close())
        page.on("requestfinished", self._on_loaded_more)
        reply = await page.goto(self._url, timeout=0)
        page.remove_listener("requestfinished", self._on_loaded_more)
        if reply and reply.status >= 400:
            raise Refusal(f"{self._url} answers {reply.status}, so nothing was played. Correct url, or its server.")

    def _on_loaded_more(self, _: Request) -> None:
        """A page that is still getting its files is slow, and is waited for."""
        self._deadline = max(self._deadline, time.monotonic() + START_SECONDS)

    async def _keep_at_home(self, route: Route) -> None:
        """Keeps the page from going to another site, by answering 204, which leaves a page where it is."""
        with suppress(Error):
            request = route.request
            if not request.is_navigation_request():
                return await route.continue_()
            url = request.url
            if _origin(url) == self._home:
                try:
                    reply = await route.fetch(max_redirects=0)
                except Error:
                    return await route.abort("connectionfailed")
                url = urljoin(url, reply.headers.get("location", ""))
                if _origin(url) == self._home:
                    return await route.fulfill(response=reply)
            self._note(f"It was kept from going to {url[:200]}")
            await route.fulfill(status=204)
        return None

    def _without_home(self, text: str) -> str:
        """Takes the page's own address out of a text, as its port is another in each playtest."""
        return text.replace(self._home, "")

    def _add_trouble(self, trouble: Trouble) -> None:
        if len(self._troubles) < _MOST_MESSAGES and trouble not in self._troubles:
            self._troubles.append(trouble)

    def _note(self, text: str) -> None:
        if len(self._notes) < _MOST_MESSAGES:
            self._notes.append(self._without_home(text))

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type in ("error", "assert") and not message.text.startswith("Failed to load resource"):
            self._add_trouble(error(self._without_home(message.text)))

    def _on_response(self, response: Response) -> None:
        if response.request.resource_type in _STREAMS:
            self._loading.discard(response.request)
        text = f"{response.status} {self._without_home(response.url).partition('?')[0]}"
        if response.status >= 500:
            self._add_trouble(error(f"The server answered {text}"))
        elif response.status >= 400:
            self._note(text)

    async def _on_dialog(self, dialog: Dialog) -> None:
        self._note(f"A dialog said: {first_line(dialog.message, 200)}")
        with suppress(Error):
            await dialog.accept()

    async def _play(self, action: str | None) -> Screen | None:
        asked = _ACTION.fullmatch(action or WAIT)
        if asked is None or not await self._give_input(asked):
            await self._let_go()
            return None
        is_hurried = bool(asked[1])
        is_long_wait = asked[2] == WAIT and not is_hurried
        milliseconds = _WAIT_MS if is_long_wait else _STEP_MS
        if is_hurried:
            milliseconds = _HURRIED_MS
        if self._held:
            # Many games look at the keys once a frame, and never see one that is let go at once.
            held_for = min(_HOLD_MS, milliseconds)
            with suppress(Error):
                await self._let_time_pass(held_for)
            await self._let_go()
            milliseconds -= held_for
        for _ in range(3):
            # A page that is left in the middle of a look is looked at again.
            with suppress(Error):
                if is_long_wait:
                    return self._with_messages(await self._wait_and_watch())
                await self._let_time_pass(milliseconds)
                return self._with_messages(await self._look())
        return self._with_messages(await self._look())

    async def _wait_and_watch(self) -> Screen:
        """The last input has died down by the end of a wait, so what changes then moves by itself."""
        await self._let_time_pass(_WAIT_MS - _GLANCES * _GLANCE_MS)
        for glance in range(_GLANCES):
            if self.pictures:
                await self._look(after_waiting=glance > 0)
            else:
                # A look ends the page's animations, and a replay must do to the page what the playthrough did.
                await self._page.evaluate("__RUNBOX_DRIVER__.settle()")
            await self._let_time_pass(_GLANCE_MS)
        return await self._look(after_waiting=True)

    async def _let_go(self) -> None:
        while self._held:
            await self._page.keyboard.up(self._held.pop())

    async def _give_input(self, asked: re.Match[str]) -> bool:
        """Returns whether the action was there to be taken."""
        _, wait, key, x, y, verb, target, text = asked.groups()
        try:
            if key:
                await self._page.evaluate("__RUNBOX_DRIVER__.focusCanvas()")
                for each in _BETWEEN_KEYS.split(key):
                    await self._page.keyboard.down(each)
                    self._held.append(each)
            elif x:
                await self._page.mouse.click(int(x), int(y))
            elif not wait:
                control = await self._view.control_named(target)
                if control is None:
                    return False
                # On a busy computer a click can take over a second, and a miss would make a finding flaky.
                ms = max(1000, self.seconds * 750)
                if verb == "type":
                    await control.fill(text, timeout=ms)
                else:
                    # As a person's would, the click goes to whatever lies on top.
                    await control.click(force=True, timeout=ms)
        except Error:
            # Unless the page hangs or is gone, which this shows, it was our miss.
            await self._page.evaluate("0")
            return False
        return True

    async def _let_time_pass(self, milliseconds: int) -> None:
        await self._wait_for_requests()
        try:
            await self._run_clock(milliseconds)
        except Error as thrown:
            # What a timer throws comes here, and not to the page's own handler.
            await self._page.evaluate("0")
            if "context was destroyed" not in thrown.message:
                self._add_trouble(error(self._without_home(thrown.message.partition(": ")[2])))
        await self._wait_for_requests()
        if _origin(self._page.url) != self._home:
            await self._page.go_back()

    async def _run_clock(self, milliseconds: int) -> None:
        """A page whose own time goes on is slow, and does not hang."""
        running = asyncio.ensure_future(self._page.clock.run_for(milliseconds))
        page_time = None
        try:
            await asyncio.wait([running], timeout=_PULSE_SECONDS)
            while not running.done():
                with suppress(Error):
                    before, page_time = page_time, await self._page.evaluate("Date.now()")
                    if page_time != before:
                        self._deadline = max(self._deadline, time.monotonic() + self.seconds + _SLACK_SECONDS)
                await asyncio.wait([running], timeout=_PULSE_SECONDS)
            running.result()
        finally:
            running.cancel()

    async def _wait_for_requests(self) -> None:
        await self._page.evaluate("0")
        until = time.monotonic() + self._config.timeout
        time_left = self._deadline - time.monotonic()
        self._deadline = math.inf
        while self._loading and time.monotonic() < until:
            await asyncio.sleep(0.005)
        self._deadline = time.monotonic() + time_left
        # What is still open may never end, and would hold up every step.
        self._loading.clear()

    async def _look(self, *, after_waiting: bool = False) -> Screen:
        # The time that our own look takes is not the game's, and on a busy computer a screenshot takes seconds.
        time_left = self._deadline - time.monotonic()
        self._deadline += _LOOK_SECONDS
        try:
            return await self._view.look(closely=self.pictures, after_waiting=after_waiting)
        finally:
            self._deadline = time.monotonic() + time_left

    def _with_messages(self, screen: Screen) -> Screen:
        troubles, notes = self._troubles, self._notes
        self._troubles, self._notes = [], []
        return screen._replace(troubles=troubles, notes=notes)
