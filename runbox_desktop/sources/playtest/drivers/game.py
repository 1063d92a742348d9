"""A game as the personas meet it: through its driver, set up, with no expected noise and no password in sight."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, quote_plus

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.brief import PASSWORD, Brief, noise_test
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.adapter import AdapterDriver
from runbox_desktop.sources.playtest.drivers.questions import may_change_saves
from runbox_desktop.sources.playtest.drivers.text import TextDriver
from runbox_desktop.sources.playtest.patterns import SearchLimit
from runbox_desktop.sources.playtest.screen import Driver, DriverSetup, Screen, Trouble
from runbox_desktop.system.environment import without_credentials
from runbox_desktop.system.extras import needing_extra
from runbox_desktop.system.user_files import beside


class PlayedGame:
    def __init__(self, config: PlaytestConfig, folder: Path, check_cancelled: Callable[[], None]) -> None:
        self.config, self.check_cancelled, self._folder = config, check_cancelled, folder
        self.brief = Brief.at(beside(folder / "runbox.toml", config.brief) if config.brief else None)
        limit = SearchLimit(config.timeout, check_cancelled)
        self._noise = [noise_test(entry, limit) for entry in self.brief.expected_noise]
        self._password = self.brief.password
        self._secret = _any_spelling_of(self._password)
        environment = without_credentials()
        environment.pop(self.brief.test_account.password_env, None)
        self.driver = self._driver(DriverSetup(folder, environment, check_cancelled))
        self.latest = Screen("", "")
        """What the game showed last."""

    def another(self) -> "PlayedGame":
        return PlayedGame(self.config, self._folder, self.check_cancelled)

    def _driver(self, setup: DriverSetup) -> Driver:
        if self.config.driver == "text":
            return TextDriver(self.config, setup)
        if self.config.driver == "adapter":
            return AdapterDriver(self.config, setup)
        with needing_extra("web", "A web game"):
            from runbox_desktop.sources.playtest.drivers.web import WebDriver
        return WebDriver(self.config, setup, self.brief.test_account.email)

    def start(self, seed: int | str, persona: str) -> Screen:
        try:
            screen = self.driver.start(str(seed), persona)
        except Refusal as refusal:
            raise Refusal(self.hidden(str(refusal))) from None
        screens = [screen]
        for line in self.config.setup:
            if screens[-1].ended:
                break
            after = self.driver.act(line.replace("{seed}", str(seed)).replace(PASSWORD, self._password))
            if after is None:
                offered = self.hidden(", ".join(screens[-1].actions[:20]))
                raise Refusal(f"“{line}” can't be done. Correct setup in runbox.toml. The page offers: {offered}")
            screens.append(after)
        screen = screens[-1]._replace(troubles=[trouble for each in screens for trouble in each.troubles])
        if not self.driver.shows_state:
            screen = screen._replace(text="\n\n".join(each.text for each in screens if each.text))
        self.latest = self._cleaned(screen)
        return self.latest

    def act(self, action: str) -> Screen | None:
        """None if that action is not there to be taken, or must not be."""
        if self._is_forbidden(action):
            return None
        screen = self.driver.act(action.replace(PASSWORD, self._password or "password"))
        if screen and (screen.troubles or self._password):
            screen = self._cleaned(screen)
        self.latest = screen or self.latest
        return screen

    def _is_forbidden(self, action: str) -> bool:
        """In a replay with steps left out, the answer to one question may meet another."""
        is_our_own = self.config.driver == "text" and action not in self.config.actions
        return is_our_own and may_change_saves(action, self.latest.state)

    def close(self) -> None:
        self.driver.close()

    def hidden(self, text: str) -> str:
        """The text with {password} in place of the password."""
        return self._secret.sub(PASSWORD, text) if self._password else text

    def _cleaned(self, screen: Screen) -> Screen:
        hidden = self.hidden
        text = hidden(screen.text)
        heard = (each for each in screen.troubles if each.kind != "error" or not self._is_noise(each.title))
        return Screen(
            text,
            hidden(screen.state),
            list(map(hidden, screen.actions)),
            screen.ended,
            [Trouble(each.kind, hidden(each.title), hidden(each.sign)) for each in heard],
            list(map(hidden, screen.notes)),
            # A picture can't be cleaned.
            screen.picture if text == screen.text else None,
            screen.gist,
            screen.offers_all,
        )

    def _is_noise(self, message: str) -> bool:
        return any(test(message) for test in self._noise)


def _any_spelling_of(password: str) -> re.Pattern[str]:
    """Matches it as it is, and as it is written in an address or in JSON."""
    spellings = {password, quote(password), quote_plus(password), json.dumps(password)[1:-1]}
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE)
