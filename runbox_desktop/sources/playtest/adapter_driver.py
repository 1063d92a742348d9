"""A game behind a simulation adapter."""

import re
from contextlib import suppress
from typing import Any

from runbox_desktop.adapters.adapter import Adapter
from runbox_desktop.adapters.protocol import Fault, observation_of
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import scalar, tuning_words
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.personas import MOST_ACTIONS
from runbox_desktop.sources.playtest.screen import MOST_TEXT, START_SECONDS, Screen, Stage, crash, error, hang
from runbox_desktop.system.documents import Json
from runbox_desktop.system.environment import outside_the_bundle
from runbox_desktop.system.process_groups import ProcessGroups
from runbox_desktop.system.programs import program_named

_MOST_ERRORS = 20
_MOST_PICTURE_BYTES = 16 << 20


class AdapterDriver:
    shows_state = True

    def __init__(self, config: PlaytestConfig, stage: Stage) -> None:
        self.seconds, self.pictures = config.timeout, True
        self._config, self._stage, self._groups = config, stage, ProcessGroups()
        self._adapter: Adapter | None = None
        self._legal: list[str] = []

    def start(self, seed: str, persona: str) -> Screen:
        if self._adapter:
            self._adapter.close()
        name, *arguments = (each.replace("{seed}", seed) for each in self._config.command)
        command = [*program_named(name, self._stage.folder, [seed]), *arguments]
        try:
            with outside_the_bundle():
                process = self._groups.start(command, self._stage.folder, self._stage.environment)
        except OSError as failure:
            raise Refusal(f"{name} can't be started: {failure.strerror}. Check its command.") from failure
        self._adapter = Adapter(process, self._groups, lambda: bool(self._stage.check_cancelled()))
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
        self._legal, text = list(actions), result.get("text")
        lines = [text[:MOST_TEXT] if isinstance(text, str) else "", tuning_words(step.metrics), step.outcome]
        errors = result.get("errors") or ()
        return Screen(
            "\n".join(filter(None, lines)),
            step.state_hash,
            self._legal,
            "game-over" if step.done and not stuck else "",
            [
                error(_message(each))
                for each in (errors if isinstance(errors, list | tuple) else [errors])[:_MOST_ERRORS]
            ],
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
            if (file := self._stage.folder / path).is_file() and file.stat().st_size <= _MOST_PICTURE_BYTES:
                return data if (data := file.read_bytes()).startswith(b"\x89PNG") else None
        return None


def _message(given: Any) -> str:
    return scalar(given.get("message", given) if isinstance(given, dict) else given)
