"""The process behind plain `runbox play`: the game in a window, with the person's own saves, until it is closed."""

import json
import os
import secrets
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.web import page, saves
from runbox_desktop.games.web.browser import USUAL_WINDOW, Browser, BrowserGone, Tab
from runbox_desktop.games.web.harness import WebHarness
from runbox_desktop.games.web.kept import KEPT

_SAVING_SECONDS = 0.1


def play(harness: WebHarness, take: Take) -> None:
    KEPT.enter()
    with closing(Browser(harness.program(), USUAL_WINDOW)) as browser, suppress(BrowserGone):
        tab = browser.new_tab()
        while True:
            _play_until_it_leaves(harness, take, tab)


def _play_until_it_leaves(harness: WebHarness, take: Take, tab: Tab) -> None:
    plan = harness.plan_for(take, None, Watch())
    saved = plan.start.storage
    # A game may keep the time in its saves, so here the date goes on from one play to the next.
    start = plan.start.model_copy(update={"samples": False, "date_ms": round(time.time() * 1000)})
    page.load(tab, plan._replace(start=start), lambda: None)
    report = page.call(tab, lambda: None, "letPersonPlay")
    while not report.left_for:
        time.sleep(_SAVING_SECONDS)
        report = page.call(tab, lambda: None, "storage")
        if report.storage != saved:
            saved = report.storage
            saves.write_saves(saves.own_saves(harness.folder, harness.name), saved)


def main() -> None:
    request, folder = json.loads(os.environ["RUNBOX_PLAY"]), Path.cwd()
    try:
        harness = WebHarness(
            request["game"], ProjectFile(folder).game(request["game"]), folder, lambda: request["program"]
        )
        play(harness, Take("", request["tuning"], "", secrets.token_hex(), taping=True, real_saves=True))
    except (Refusal, GameFault) as fault:
        sys.exit(str(fault))


if __name__ == "__main__":
    main()
