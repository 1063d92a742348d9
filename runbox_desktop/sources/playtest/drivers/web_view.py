"""Looking at a page: what it shows, and what can be done on it."""

import asyncio
import hashlib
import re
from collections.abc import Callable
from typing import NamedTuple

from playwright.async_api import ElementHandle, Locator, Page

from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers import web_tree
from runbox_desktop.sources.playtest.drivers.web_motion import Motion, Parts, parts_of
from runbox_desktop.sources.playtest.patterns import SearchLimit
from runbox_desktop.sources.playtest.screen import MOST_TEXT, WAIT, Screen

WIDTH, HEIGHT = 960, 720
_POINTS = [[WIDTH * x // 6, HEIGHT * y // 6] for y in (1, 3, 5) for x in (1, 3, 5)]
_LAST_WORDS = re.compile(r"\bTHE END\b|(?im:^\W*the end\W*$|\b(game over|you (win|won)|thanks for playing)\b)")
_IS_AVOIDED = "(element, entries) => __RUNBOX_DRIVER__.isAvoided(element, entries)"


class _Seen(NamedTuple):
    """What `look` in playtest.js returns."""

    markup: str
    words: str
    has_canvas: bool
    clickable: list[str]
    points: list[list[int]]
    attributes: dict[str, str]


class PageView:
    def __init__(
        self, page: Page, home: str, config: PlaytestConfig, email: str, check_cancelled: Callable[[], None]
    ) -> None:
        self._page, self._home, self._config, self._email = page, home, config, email
        self._ends = config.endings(SearchLimit(config.timeout, check_cancelled))
        self._refs: dict[str, str] = {}
        self._clickable: list[str] = []
        self._motion = Motion()
        self._parts: Parts = {}

    async def control_named(self, name: str) -> Locator | ElementHandle | None:
        """It is looked for on the screen that was seen last."""
        if name in self._clickable:
            index = self._clickable.index(name)
            handle = await self._page.evaluate_handle("(index) => __RUNBOX_DRIVER__.clickableAt(index)", index)
            return handle.as_element()
        return self._page.locator(f"aria-ref={self._refs[name]}") if name in self._refs else None

    async def look(self, *, closely: bool, after_waiting: bool = False) -> Screen:
        """A close look has a picture and a gist. `after_waiting` says that there was no input since the last one."""
        config = self._config
        asked = {"controls": config.controls, "avoid": config.avoid, "points": _POINTS}
        seen = _Seen(**await self._page.evaluate("(asked) => __RUNBOX_DRIVER__.look(asked)", asked))
        tree = await self._page.aria_snapshot(mode="ai", timeout=0)
        picture = None
        if closely or seen.has_canvas:
            picture = await self._page.screenshot(timeout=0)
        # Stored actions may name any element that the tree marks as clickable, so all of those can be taken.
        self._refs = await self._not_avoided(web_tree.controls_in(tree, self._home))
        controls = {name: ref for name, ref in self._refs.items() if web_tree.has_control_role(name)}
        self._clickable = web_tree.names_of_clickable(seen.clickable)
        actions = web_tree.actions_on([*controls, *self._clickable], self._email)
        actions += [f"press {key}" for key in config.keys]
        if seen.has_canvas:
            actions += [f"click {x},{y}" for x, y in seen.points]
        plain_tree = self._without_home(web_tree.without_refs(tree))
        drawn = picture if seen.has_canvas else None
        state = hashlib.sha256((self._without_home(seen.markup) + plain_tree).encode(errors="replace") + (drawn or b""))
        gist = ""
        if closely:
            attributes = {name: self._without_home(value) for name, value in seen.attributes.items()}
            gist = self._gist(parts_of(plain_tree, attributes, drawn), after_waiting=after_waiting)
        return Screen(
            self._without_home(web_tree.with_refs(tree, controls, self._clickable))[: 4 * MOST_TEXT],
            state.hexdigest()[:16],
            list(dict.fromkeys([*actions, WAIT])),
            "game-over" if self._is_game_over(seen.words, can_act=bool(actions)) else "",
            picture=picture,
            gist=gist,
            offers_all=not seen.has_canvas,
        )

    def _without_home(self, text: str) -> str:
        return text.replace(self._home, "")

    def _gist(self, parts: Parts, *, after_waiting: bool) -> str:
        if after_waiting:
            self._motion.watch(self._parts, parts)
        self._parts = parts
        return self._motion.gist_of(parts)

    def _is_game_over(self, words: str, *, can_act: bool) -> bool:
        if self._ends:
            return any(each.is_in(words) for each in self._ends)
        return not can_act and bool(_LAST_WORDS.search(words))

    async def _not_avoided(self, refs: dict[str, str]) -> dict[str, str]:
        avoid = self._config.avoid
        if not avoid:
            return refs
        labels = {each.casefold() for each in avoid}
        refs = {name: ref for name, ref in refs.items() if web_tree.label_in(name).casefold() not in labels}
        questions = (self._page.locator(f"aria-ref={ref}").evaluate(_IS_AVOIDED, avoid) for ref in refs.values())
        answers = await asyncio.gather(*questions)
        return {name: ref for (name, ref), is_avoided in zip(refs.items(), answers, strict=True) if not is_avoided}
