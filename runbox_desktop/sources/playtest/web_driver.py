"""A game in a browser, through Playwright. Its asynchronous side is used, as only that can leave a page that hangs."""

import asyncio
import hashlib
import json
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
from runbox_desktop.sources.playtest import web_tree
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.screen import (
    HURRIED,
    MOST_TEXT,
    START_SECONDS,
    Screen,
    Stage,
    Trouble,
    crash,
    error,
    first_line,
    hang,
)
from runbox_desktop.sources.playtest.web_host import find_browser, serving
from runbox_desktop.system.folders import resource

T = TypeVar("T")
_WIDTH, _HEIGHT = 960, 720
_EPOCH = 1_767_268_800
_STEP_MS, _HURRIED_MS, _WAIT_MS = 400, 16, 2000
_NETWORK_SECONDS = 1.0
_MOST_MESSAGES = 20
_POINTS = [f"click {_WIDTH * x // 6},{_HEIGHT * y // 6}" for y in (1, 3, 5) for x in (1, 3, 5)]
_ACTION = re.compile(rf"({HURRIED})?(?:(wait)|press (.+)|click (\d+), ?(\d+)|(click|type) ({web_tree.TARGET}) ?(.*))")
# Animations run on the real clock, so they are taken to their end.
_LOOK = """() => {
  for (const each of document.getAnimations()) try { each.finish() } catch {}
  return [document.documentElement?.innerHTML ?? "", !!document.querySelector("canvas")];
}"""


def _origin(url: str) -> str:
    return "{}://{}".format(*urlsplit(url)[:2])


class WebDriver:
    shows_state = True

    def __init__(self, config: PlaytestConfig, stage: Stage, email: str) -> None:
        self.seconds, self.pictures = config.timeout, True
        self._config, self._stage, self._email = config, stage, email
        self._context: BrowserContext | None = None
        with ExitStack() as stack:
            self._url = config.url or stack.enter_context(
                serving(stage.folder / (config.folder or "").replace("\\", "/"))
            )
            self._loop = stack.enter_context(asyncio.Runner(loop_factory=asyncio.new_event_loop)).get_loop()
            program, playwright = find_browser(), self._loop.run_until_complete(async_playwright().start())
            stack.callback(lambda: self._loop.run_until_complete(playwright.stop()))
            # Chromium's sandbox needs rights that many Linux containers lack.
            launch = playwright.chromium.launch(
                executable_path=program, env=dict(stage.environment), chromium_sandbox=sys.platform != "linux"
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
        try:
            return self._run(self._play(action), self.seconds + _NETWORK_SECONDS)
        except TimeoutError:
            return Screen("", "hang", (), "hang", [*self._troubles, hang(action)])
        except Error:
            return Screen("", "crash", (), "crash", [*self._troubles, crash("lost its page", "", action)])

    def _run(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        task, until = self._loop.create_task(work), time.monotonic() + seconds
        try:
            while not task.done():
                self._stage.check_cancelled()
                if time.monotonic() > until:
                    raise TimeoutError
                self._loop.run_until_complete(asyncio.wait([task], timeout=0.05))
            return task.result()
        finally:
            task.cancel()

    async def _open(self, seed: str) -> None:
        if self._context:
            await self._context.close()
        self._troubles, self._notes, self._loading = list[Trouble](), list[str](), set[Request]()
        self._controls: dict[str, str] = {}
        self._context = context = await self._browser.new_context(
            viewport={"width": _WIDTH, "height": _HEIGHT},
            accept_downloads=False,
            service_workers="block",
            locale="en-US",
            timezone_id="UTC",
        )
        await context.add_init_script(f"({resource('playtest.js').read_text('utf-8')})({json.dumps(seed)})")
        await context.clock.install(time=_EPOCH - 3600)
        await context.clock.pause_at(_EPOCH)
        await context.route("**/*", self._guard)
        self._page = page = await context.new_page()
        page.on("console", self._on_console)
        page.on(
            "pageerror", lambda thrown: self._add(error(self._plain(f"{thrown.name or 'Uncaught'}: {thrown.message}")))
        )
        page.on("response", self._on_response)
        page.on("request", lambda request: self._loading.add(request))
        page.on("requestfinished", lambda request: self._loading.discard(request))
        page.on("requestfailed", lambda request: self._loading.discard(request))
        page.on("dialog", self._on_dialog)
        page.on("popup", lambda popup: popup.close())
        reply = await page.goto(self._url, timeout=0)
        if reply and reply.status >= 400:
            raise Refusal(f"{self._url} answers {reply.status}, so nothing was played. Correct url, or its server.")

    async def _guard(self, route: Route) -> None:
        """An answer of 204 leaves a page where it is."""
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

    def _plain(self, text: str) -> str:
        """The port is another in each playtest."""
        return text.replace(self._home, "")

    def _add(self, trouble: Trouble) -> None:
        if len(self._troubles) < _MOST_MESSAGES and trouble not in self._troubles:
            self._troubles.append(trouble)

    def _note(self, text: str) -> None:
        self._notes += [self._plain(text)] * (len(self._notes) < _MOST_MESSAGES)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type in ("error", "assert") and not message.text.startswith("Failed to load resource"):
            self._add(error(self._plain(message.text)))

    def _on_response(self, response: Response) -> None:
        text = f"{response.status} {self._plain(response.url).partition('?')[0]}"
        if response.status >= 500:
            self._add(error(f"The server answered {text}"))
        elif response.status >= 400:
            self._note(text)

    async def _on_dialog(self, dialog: Dialog) -> None:
        self._note(f"A dialog said: {first_line(dialog.message, 200)}")
        with suppress(Error):
            await dialog.accept()

    async def _play(self, action: str | None) -> Screen | None:
        asked = _ACTION.fullmatch(action or "wait")
        if asked is None or not await self._do(asked):
            return None
        for _ in range(3):
            # A page that is left in the middle of a look is looked at again.
            with suppress(Error):
                await self._settle(_HURRIED_MS if asked[1] else _WAIT_MS if asked[2] else _STEP_MS)
                return await self._look()
        return await self._look()

    async def _do(self, asked: re.Match[str]) -> bool:
        _, wait, key, x, y, verb, target, text = asked.groups()
        try:
            if key:
                await self._page.keyboard.press(key)
            elif x:
                await self._page.mouse.click(int(x), int(y))
            elif not wait:
                if target not in self._controls:
                    return False
                control = self._page.locator(f"aria-ref={self._controls[target]}")
                # On a busy computer a click can take over a second, and a miss would make a finding flaky.
                ms = max(1000, self.seconds * 750)
                # As a person's would, the click goes to whatever lies on top.
                await (control.fill(text, timeout=ms) if verb == "type" else control.click(force=True, timeout=ms))
        except Error:
            # Unless the page hangs or is gone, which this shows, it was our miss.
            await self._page.evaluate("0")
            return False
        return True

    async def _settle(self, milliseconds: int) -> None:
        await self._answered()
        try:
            await self._page.clock.run_for(milliseconds)
        except Error as thrown:
            # What a timer throws comes here, and not to the page's own handler.
            await self._page.evaluate("0")
            if "context was destroyed" not in thrown.message:
                self._add(error(self._plain(thrown.message.partition(": ")[2])))
        await self._answered()
        if _origin(self._page.url) != self._home:
            await self._page.go_back()

    async def _answered(self) -> None:
        await self._page.evaluate("0")
        until = time.monotonic() + _NETWORK_SECONDS / 2
        while self._loading and time.monotonic() < until:
            await asyncio.sleep(0.005)
        # What is still open is a stream, which would hold up every step.
        self._loading.clear()

    async def _look(self) -> Screen:
        markup, has_canvas = await self._page.evaluate(_LOOK)
        tree = await self._page.aria_snapshot(mode="ai", timeout=0)
        self._controls = web_tree.controls_in(tree, self._home)
        picture = await self._page.screenshot(timeout=0) if self.pictures or has_canvas else None
        state = hashlib.sha256(self._plain(markup + web_tree.without_refs(tree)).encode(errors="replace"))
        state.update(picture if has_canvas and picture else b"")
        actions = web_tree.actions_on(self._controls, self._email) + [f"press {key}" for key in self._config.keys]
        troubles, notes, self._troubles, self._notes = self._troubles, self._notes, [], []
        return Screen(
            self._plain(web_tree.with_refs(tree, self._controls))[: 4 * MOST_TEXT],
            state.hexdigest()[:16],
            list(dict.fromkeys([*actions, *_POINTS * (has_canvas and not self._config.keys), "wait"])),
            "",
            troubles,
            notes,
            picture,
        )
