"""A game that prints, and reads lines."""

import re
import time

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.questions import (
    key_for_pager,
    last_line,
    warns_of_losing_saves,
    yes_and_no,
)
from runbox_desktop.sources.playtest.patterns import SearchLimit, UserPattern
from runbox_desktop.sources.playtest.screen import (
    ENDED_TO_KEEP_SAVES,
    MOST_TEXT,
    START_SECONDS,
    DriverSetup,
    Screen,
    Trouble,
    crash,
    first_line,
    hang,
)
from runbox_desktop.system.child import Child, Launch, how_it_exited
from runbox_desktop.system.process_groups import ProcessGroups

_GLANCE_SECONDS = 0.02
_QUIET_SECONDS = 0.15
_QUIET_AT_START = 0.5
_FLOOD_BYTES = 8 << 20
_PROMPT_WITHIN = 400
_MOST_PAGES = 100
# The forms of ECMA-48: a control sequence, a control string, any other escape sequence, and a lone control character.
_CONTROLS = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x08\x0b-\x1f\x7f]"
)


class TextDriver:
    shows_state = False
    pictures = False

    def __init__(self, config: PlaytestConfig, setup: DriverSetup) -> None:
        self.seconds = config.timeout
        self._config, self._setup = config, setup
        self._actions = list(dict.fromkeys(config.actions))
        self._limit = SearchLimit(config.timeout, setup.check_cancelled)
        self._ends = config.endings(self._limit)
        self._prompt = UserPattern(config.prompt, self._limit, by_line=True) if config.prompt else None
        """If runbox.toml gives none, it is learned from the game."""
        self._groups = ProcessGroups()
        self._game: Child | None = None

    def start(self, seed: str, persona: str) -> Screen:
        if self._game:
            self._game.close()
        launch = Launch(self._config.command_for(seed, self._setup.folder), self._setup.folder, {"RUNBOX_SEED": seed})
        self._game = Child(launch, "terminal", environment=self._setup.environment, groups=self._groups)
        screen = self._read_answer(self._game, None)
        if screen.ended == "hang" and self._config.prompt:
            raise Refusal(
                f"The game never shows its prompt. Correct that in runbox.toml. It printed:\n{screen.text[-500:]}"
            )
        return screen

    def act(self, action: str) -> Screen:
        assert self._game
        self._game.send(f"{action}\n".encode(errors="replace"))
        return self._read_answer(self._game, action)

    def close(self) -> None:
        if self._game:
            self._game.close()
        self._groups.close()

    def _read_answer(self, game: Child, action: str | None) -> Screen:
        """Reads until the game waits for input, exits, or is out of time. The action is None at the start."""
        limit = self.seconds
        if action is None and self._config.prompt:
            limit = max(limit, START_SECONDS)
        heard = b""
        text = ""
        size = 0
        pages = 0
        began = last_heard = time.monotonic()
        while True:
            self._setup.check_cancelled()
            chunk = game.read(_GLANCE_SECONDS)
            now = time.monotonic()
            if chunk:
                heard = heard[-4 * MOST_TEXT :] + chunk
                size += len(chunk)
                last_heard = now
                text = _CONTROLS.sub("", heard.decode(errors="replace"))[-MOST_TEXT:]
                if (shown := self._before_prompt(text)) is not None:
                    return self._screen(shown, action)
            elif game.is_done:
                return self._last_screen(game, text, action)
            elif now - last_heard >= _QUIET_SECONDS and (key := self._key_for_pager(text)):
                if warns_of_losing_saves(text):
                    # Any action would turn this page too.
                    shown = _without_echo(text, action)
                    return Screen(shown, shown, (), "game-over", notes=[ENDED_TO_KEEP_SAVES])
                pages += 1
                if pages > _MOST_PAGES:
                    return self._screen(text, action)
                game.send(key)
                # The pager's own line is no part of the reply.
                text = text.rstrip().rpartition("\n")[0] + "\n"
                heard = text.encode()
                began = last_heard = now
            elif game.process.returncode is None and self._is_waiting(text, action, now - last_heard):
                return self._screen(text, action)
            if size > _FLOOD_BYTES or now - began > limit:
                break
        # A game that is written for a terminal may well begin without a word.
        if action is None and not size and not self._config.prompt:
            return self._screen("", None)
        is_printing = size > 0 and now - last_heard < _QUIET_SECONDS
        trouble = hang(action, "prints without end") if is_printing else self._silence(text, action)
        return Screen(text.strip(), "hang", (), "hang", [trouble])

    def _key_for_pager(self, text: str) -> bytes | None:
        key = key_for_pager(text)
        return key if key and not self._is_game_over(text) else None

    def _silence(self, text: str, action: str | None) -> Trouble:
        """A game that stops in the middle of a line may only be showing a prompt that we were not told of."""
        if not text.rpartition("\n")[2].strip():
            return hang(action)
        line = first_line(last_line(text), 60)
        return hang(action, advice=f"If it waits for input at “{line}”, add that to prompt in runbox.toml")

    def _before_prompt(self, text: str) -> str | None:
        """None unless the text ends in the prompt."""
        if self._prompt is None:
            return None
        for start, end in self._prompt.spans_in(text, max(len(text) - _PROMPT_WITHIN, 0)):
            if not text[end:].strip():
                # A longer prompt says more, such as the score, and is kept.
                return text[:start] if len(text[start:end].strip()) < 3 else text
        return None

    def _is_waiting(self, text: str, action: str | None, quiet_seconds: float) -> bool:
        """Whether a game that is silent, and shows no known prompt, is taken to wait for input."""
        enough = _QUIET_AT_START if action is None else _QUIET_SECONDS
        if quiet_seconds < enough or not _without_echo(text, action):
            return False
        if self._is_game_over(text):
            return True
        unfinished = text.rpartition("\n")[2]
        # After a whole line the prompt may be yet to come, so that takes a longer silence.
        if yes_and_no(text) and (unfinished.strip() or quiet_seconds > self._config.timeout / 2):
            return True
        if self._config.prompt:
            return False
        if self._prompt is None and unfinished.strip():
            self._prompt = UserPattern(f"^{re.escape(unfinished)}", self._limit, by_line=True)
        # One that has shown a prompt, and now stops at the end of a line, is still at work.
        is_at_work = self._prompt is not None and text.endswith("\n") and quiet_seconds < self.seconds * 0.8
        return not is_at_work

    def _is_game_over(self, text: str) -> bool:
        return any(each.is_in(text) for each in self._ends)

    def _screen(self, text: str, action: str | None) -> Screen:
        if (before := self._before_prompt(text)) is not None:
            text = before
        text = _without_echo(text, action)
        return Screen(text, text, self._actions, "game-over" if self._is_game_over(text) else "")

    def _last_screen(self, game: Child, text: str, action: str | None) -> Screen:
        code = game.exit_code(self.seconds)
        text = _without_echo(text, action)
        if code is None:
            return Screen(text, "hang", (), "hang", [hang(action)])
        if code:
            return Screen(text, "crash", (), "crash", [crash(how_it_exited(code), text, action)])
        return Screen(text, text, (), "game-over")


def _without_echo(text: str, action: str | None) -> str:
    """A line editor prints what was typed."""
    if action:
        text = text.removeprefix(f"{action}\n")
    return text.strip("\n").rstrip()
