"""A game as the personas meet it: through its driver, set up, with no expected noise and no password in sight."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, quote_plus

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.adapter_driver import AdapterDriver
from runbox_desktop.sources.playtest.brief import PASSWORD, Brief, noise_test
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.screen import Driver, Screen, Stage, Trouble
from runbox_desktop.sources.playtest.text_driver import TextDriver
from runbox_desktop.system.environment import without_credentials
from runbox_desktop.system.extras import needing_extra
from runbox_desktop.system.user_files import beside


class PlayedGame:
    def __init__(self, config: PlaytestConfig, folder: Path, check_cancelled: Callable[[], None]) -> None:
        self.config, self.check_cancelled, self._folder = config, check_cancelled, folder
        self.brief = Brief.at(beside(folder / "runbox.toml", config.brief) if config.brief else None)
        self._password, self._noise = self.brief.password, list(map(noise_test, self.brief.expected_noise))
        spellings = {spell(self._password) for spell in (str, quote, quote_plus, lambda text: json.dumps(text)[1:-1])}
        self._secret = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))), re.IGNORECASE)
        environment = without_credentials()
        environment.pop(self.brief.test_account.password_env, None)
        self.driver = self._driver(Stage(folder, environment, check_cancelled))

    def another(self) -> "PlayedGame":
        return PlayedGame(self.config, self._folder, self.check_cancelled)

    def _driver(self, stage: Stage) -> Driver:
        if self.config.driver != "web":
            return (TextDriver if self.config.driver == "text" else AdapterDriver)(self.config, stage)
        with needing_extra("web", "A web game"):
            from runbox_desktop.sources.playtest.web_driver import WebDriver
        return WebDriver(self.config, stage, self.brief.test_account.email)

    def start(self, seed: int | str, persona: str) -> Screen:
        try:
            screen = self.driver.start(str(seed), persona)
        except Refusal as refusal:
            raise Refusal(self.hidden(str(refusal))) from None
        texts = [screen.text]
        for line in self.config.setup:
            if not screen.ended:
                screen = self.driver.act(line.replace("{seed}", str(seed)).replace(PASSWORD, self._password)) or screen
                texts.append(screen.text)
        return self._cleaned(screen._replace(text="\n\n".join(filter(None, texts))))

    def act(self, action: str) -> Screen | None:
        screen = self.driver.act(action.replace(PASSWORD, self._password or "password"))
        return self._cleaned(screen) if screen and (screen.troubles or self._password) else screen

    def close(self) -> None:
        self.driver.close()

    def hidden(self, text: str) -> str:
        return self._secret.sub(PASSWORD, text) if self._password else text

    def _cleaned(self, screen: Screen) -> Screen:
        hidden, text = self.hidden, self.hidden(screen.text)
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
        )

    def _is_noise(self, message: str) -> bool:
        return any(test(message) for test in self._noise)
