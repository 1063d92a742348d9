"""A game that prints, and reads lines."""

import re
import subprocess
import time
from contextlib import suppress

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.screen import MOST_TEXT, START_SECONDS, Screen, Stage, crash, hang
from runbox_desktop.system.child import how_it_exited
from runbox_desktop.system.environment import outside_the_bundle
from runbox_desktop.system.pipes import Pipes
from runbox_desktop.system.process_groups import ProcessGroups
from runbox_desktop.system.programs import program_named
from runbox_desktop.system.terminal import start_at_terminal

_GLANCE_SECONDS = 0.02
_QUIET_SECONDS, _QUIET_AT_START = 0.15, 0.5
_FLOOD_BYTES = 8 << 20
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\x07\n]*\x07|[\x00-\x08\x0b-\x1f]")


class TextDriver:
    shows_state = pictures = False

    def __init__(self, config: PlaytestConfig, stage: Stage) -> None:
        self.seconds = config.timeout
        self._config, self._stage, self._groups = config, stage, ProcessGroups()
        self._actions = list(dict.fromkeys(config.actions))
        self._ends = [
            re.compile(each, re.MULTILINE) for each in ([config.ends] if isinstance(config.ends, str) else config.ends)
        ]
        self._prompt = re.compile(config.prompt, re.MULTILINE) if config.prompt else None
        self._game: tuple[subprocess.Popen[bytes], Pipes] | None = None

    def start(self, seed: str, persona: str) -> Screen:
        self._end()
        name, *arguments = (each.replace("{seed}", seed) for each in self._config.command)
        command = [*program_named(name, self._stage.folder, [seed]), *arguments]
        try:
            with outside_the_bundle():
                environment = self._stage.environment | {"RUNBOX_SEED": seed}
                self._game = start_at_terminal(self._groups, command, self._stage.folder, environment)
        except OSError as error:
            raise Refusal(f"{name} can't be started: {error.strerror}. Check its command.") from error
        screen = self._answer(None)
        if screen.ended == "hang" and self._config.prompt:
            raise Refusal(
                f"The game never shows its prompt. Correct that in runbox.toml. It printed:\n{screen.text[-500:]}"
            )
        return screen

    def act(self, action: str) -> Screen:
        assert self._game
        self._game[1].send(f"{action}\n".encode(errors="replace"))
        return self._answer(action)

    def close(self) -> None:
        self._end()
        self._groups.close()

    def _end(self) -> None:
        if self._game:
            (process, pipes), self._game = self._game, None
            pipes.end_input()
            self._groups.end(process)
            pipes.close()

    def _answer(self, action: str | None) -> Screen:
        assert self._game
        (process, pipes), heard, size, text, exited = self._game, b"", 0, "", False
        began = last = time.monotonic()
        # A game that is written for a terminal may well begin without a word.
        limit = self.seconds if action is not None else max(self.seconds, START_SECONDS if self._config.prompt else 0)
        while True:
            self._stage.check_cancelled()
            chunk, now = pipes.receive(_GLANCE_SECONDS), time.monotonic()
            if chunk:
                heard, size, last = heard[-4 * MOST_TEXT :] + chunk, size + len(chunk), now
                text = _CONTROLS.sub("", heard.decode(errors="replace"))[-MOST_TEXT:]
                if (shown := self._before_prompt(text)) is not None:
                    return self._screen(shown, action)
            elif chunk is not None or exited:
                return self._exited(process, text, action)
            elif process.poll() is not None:
                # Its children may hold the terminal open. One more read takes whatever it wrote last.
                exited = True
            elif self._is_quiet_for_good(text, action, now - last):
                return self._screen(text, action)
            if size > _FLOOD_BYTES or now - began > limit:
                if action is None and not size and not self._config.prompt:
                    return self._screen("", None)
                trouble = hang(action, "prints without end") if now - last < _QUIET_SECONDS and size else hang(action)
                return Screen(text.strip(), "hang", (), "hang", [trouble])

    def _before_prompt(self, text: str) -> str | None:
        found = None
        for found in self._prompt.finditer(text, max(len(text) - 400, 0)) if self._prompt else ():
            if not text[found.end() :].strip():
                # A prompt may be a part of a line that says more, such as the score.
                return text[: found.start()] if len(found[0].strip()) < 3 else text
        return None

    def _is_quiet_for_good(self, text: str, action: str | None, seconds: float) -> bool:
        """Without a prompt in runbox.toml, the game is taken to wait once it falls silent."""
        if seconds < (_QUIET_SECONDS if action is not None else _QUIET_AT_START) or not _without_echo(text, action):
            return False
        if any(each.search(text) for each in self._ends):
            return True
        if self._prompt is None and (line := text.rpartition("\n")[2]).strip():
            self._prompt = re.compile(f"^{re.escape(line)}", re.MULTILINE)
        # One that has shown a prompt, and now stops at the end of a line, is still at work.
        return not self._config.prompt and not (self._prompt and text.endswith("\n") and seconds < self.seconds * 0.8)

    def _screen(self, text: str, action: str | None) -> Screen:
        if (before := self._before_prompt(text)) is not None:
            text = before
        text = _without_echo(text, action)
        over = any(each.search(text) for each in self._ends) if self._ends else False
        return Screen(text, text, self._actions, "game-over" if over else "")

    def _exited(self, process: subprocess.Popen[bytes], text: str, action: str | None) -> Screen:
        with suppress(subprocess.TimeoutExpired):
            process.wait(self.seconds)
        text, code = _without_echo(text, action), process.returncode
        if code is None:
            return Screen(text, "hang", (), "hang", [hang(action)])
        if code:
            return Screen(text, "crash", (), "crash", [crash(how_it_exited(code), text, action)])
        return Screen(text, text, (), "game-over")


def _without_echo(text: str, action: str | None) -> str:
    """A line editor prints what was typed."""
    return (text.removeprefix(f"{action}\n") if action else text).strip("\n").rstrip()
