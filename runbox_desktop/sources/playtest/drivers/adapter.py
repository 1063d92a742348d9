"""A game behind a simulation adapter."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import scalar, tuning_words
from runbox_desktop.games.adapter.adapter import Adapter
from runbox_desktop.games.adapter.protocol import Fault, observation_of
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.personas import MOST_ACTIONS
from runbox_desktop.sources.playtest.screen import MOST_TEXT, START_SECONDS, DriverSetup, Screen, crash, error, hang
from runbox_desktop.system.child import Child, Launch
from runbox_desktop.system.documents import Json
from runbox_desktop.system.process_groups import ProcessGroups

_MOST_ERRORS = 20
_MOST_PICTURE_BYTES = 16 << 20


class AdapterDriver:
    shows_state = True

    def __init__(self, config: PlaytestConfig, setup: DriverSetup) -> None:
        self.seconds = config.timeout
        self.pictures = True
        self._config, self._setup = config, setup
        self._groups = ProcessGroups()
        self._adapter: Adapter | None = None
        self._legal: list[str] = []

    def start(self, seed: str, persona: str) -> Screen:
        if self._adapter:
            self._adapter.close()
        launch = Launch(self._config.command_for(seed, self._setup.folder), self._setup.folder, {})
        child = Child(launch, "requests", environment=self._setup.environment, groups=self._groups)
        self._adapter = Adapter(child, self._setup.check_cancelled)
        params = {"version": 1, "seed": seed, "strategy": persona, "max_steps": MOST_ACTIONS}
        return self._ask("simulation.start", params, None)

    def act(self, action: str) -> Screen | None:
        return self._ask("simulation.step", {"action": action}, action) if action in self._legal else None

    def close(self) -> None:
        if self._adapter:
            self._adapter.close()
        self._groups.close()

    def _ask(self, method: str, params: Json, action: str | None) -> Screen:
        assert self._adapter
        try:
            result = self._adapter.call(method, params, self.seconds if action else max(self.seconds, START_SECONDS))
            # A simulation takes a game with no move left for a broken adapter. Here it is a dead end.
            stuck = type(result) is dict and result.get("actions") == [] and result.get("done") is False
            step, actions = observation_of(result | {"done": True} if stuck else result, action)
        except Fault as fault:
            return self._failed(fault, action)
        self._legal = list(actions)
        text = result.get("text")
        lines = [text[:MOST_TEXT] if isinstance(text, str) else "", tuning_words(step.metrics), step.outcome]
        errors = result.get("errors") or []
        if not isinstance(errors, list):
            errors = [errors]
        return Screen(
            "\n".join(filter(None, lines)),
            step.state_hash,
            self._legal,
            "game-over" if step.done and not stuck else "",
            [error(_message(each)) for each in errors[:_MOST_ERRORS]],
            picture=self._picture(result["image"]) if self.pictures and result.get("image") else None,
        )

    def _failed(self, fault: Fault, action: str | None) -> Screen:
        assert self._adapter
        said = self._adapter.last_words(str(fault))
        if fault.kind == "timeout":
            return Screen(said, "hang", (), "hang", [hang(action)])
        if fault.kind == "exit":
            how = re.sub(r"^The adapter | before it replied\.$", "", str(fault))
            return Screen(said, "crash", (), "crash", [crash(how, said.removeprefix(str(fault)), action)])
        if action is None:
            raise Refusal(said)
        return Screen(said, "error", (), "error", [error(str(fault))])

    def _picture(self, path: Any) -> bytes | None:
        with suppress(OSError, ValueError, TypeError):
            file: Path = self._setup.folder / path
            if file.is_file() and file.stat().st_size <= _MOST_PICTURE_BYTES:
                data = file.read_bytes()
                if data.startswith(b"\x89PNG"):
                    return data
        return None


def _message(given: Any) -> str:
    return scalar(given.get("message", given) if isinstance(given, dict) else given)
