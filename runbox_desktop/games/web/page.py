"""The game in a tab, under the scripts of resources/web: what it is told as it starts, and what it answers."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.protocol import InHand, NeedsRestart, Played, Pressed
from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.web.browser import Tab, Waiting
from runbox_desktop.games.web.keys import KEYS
from runbox_desktop.games.web.paths import GamePath, PathTarget
from runbox_desktop.games.web.run_files import RunFiles
from runbox_desktop.games.web.surveys import SurveyPart
from runbox_desktop.system.folders import resource

RATE = 60
_SCRIPTS = "clock loading audio surroundings inputs person tracks bookmarks drawing pictures view survey run"


class PageStart(BaseModel, frozen=True, defer_build=True):
    seed: str
    first_tick: int = 0
    tracks: dict[str, str] = {}
    """The code of each."""
    at_start: list[tuple[PathTarget, Any]] = []
    storage: dict[str, str] = {}
    samples: bool = True
    with_view: bool = True
    draws: bool = True
    pictures: bool = False
    survey: bool = False
    by_hand: bool = False
    date_ms: int | None = None
    """What `Date.now()` begins at, if not at the date that every run has."""
    keys: dict[str, tuple[int, str, str]] = KEYS


class PageError(BaseModel, frozen=True, defer_build=True):
    what: str
    file: str
    line: int

    @property
    def sentence(self) -> str:
        place = f" in {self.file}, line {self.line}" if self.file else ""
        return f"The page has an error{place}: {self.what.rstrip('.')}."


class PageReport(BaseModel, frozen=True, defer_build=True):
    """The answer to every call. `played`, `pictures`, `messages` and `survey` hold what is new since the last."""

    played: Played
    tick: int
    """How many have been played."""
    pictures: list[str]
    """Base64 of a JPEG for each row. The last is missing if there is a `screenshot` to take."""
    screenshot: dict[str, float] | None = None
    messages: list[InHand | NeedsRestart | Pressed]
    survey: SurveyPart | None
    view: dict[str, Any]
    found: list[str]
    """The tracks that have had a value."""
    unset: list[str]
    """The paths of the tape's start that the game has not had yet."""
    error: PageError | None
    """The first that the page did not catch."""
    left_for: str
    """The page that it wanted to open in its own place. It plays no further then."""
    not_taped: list[str]
    outside: str
    """The address of a request to another server."""
    loaded_too_slowly: bool
    reads_pixels: bool
    """It has read a canvas whose drawing was left out. It plays no further then."""
    refusal: str = ""
    storage: dict[str, str] = {}


class PagePlan(NamedTuple):
    """All that it takes to load a game for one take."""

    start: PageStart
    files: RunFiles
    address: str
    """Of the page, from the slash on."""
    upstream: str | None
    window: tuple[int, int]


@cache
def _scripts() -> str:
    return "\n".join(resource(f"web/{name}.js").read_text("utf-8") for name in _SCRIPTS.split())


def load(tab: Tab, plan: PagePlan, waiting: Waiting) -> PageReport:
    """Returns when the page has loaded, and has played no tick."""
    tab.server.run, tab.server.upstream, tab.server.fault = plan.files, plan.upstream, None
    start = json.dumps(plan.start.model_dump_json())
    script = f'if (window === top) ((start) => {{"use strict";\n{_scripts()}\n}})(JSON.parse({start}));'
    status = tab.load(plan.address, script, plan.window, waiting)
    if status >= 400:
        raise GameFault(tab.server.fault or f"{plan.address} gives the status {status}. Correct it in runbox.toml.")
    report = call(tab, waiting, "ready")
    # A page that the browser itself loads again would answer from tick 0, with the saves that the run began with.
    tab.drop_script(waiting)
    return report


def call(tab: Tab, waiting: Waiting, name: str, *arguments: object) -> PageReport:
    """Calls a function of resources/web/run.js. Raises BrowserGone."""
    text = tab.evaluate(f"__runbox.{name}(...{json.dumps(arguments)})", waiting)
    try:
        report = PageReport.model_validate_json(text)
    except ValidationError as error:
        raise GameFault(f"The page sent an answer that can't be read: {error.errors()[0]['msg']}.") from error
    if refusal := tab.server.fault or report.refusal:
        raise GameFault(refusal)
    return report


def settings_of(values: Mapping[str, Value | list[float]]) -> list[tuple[PathTarget, Any]]:
    """From values by their paths to what the page sets them by."""
    return [(GamePath.of(path).target, value) for path, value in values.items()]
