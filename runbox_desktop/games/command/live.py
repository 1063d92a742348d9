"""A game with a `play` command, in a person's hands. It is linked if it uses the Python or the LÖVE helper."""

from pathlib import Path

from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.linked.live_process import LiveProcess
from runbox_desktop.games.live_game import Ended, Hear, Heard, LiveGame
from runbox_desktop.games.protocol import FromGame, Hello, InHand, PutInHand, ShowLabel
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take


class LiveCommandGame(LiveGame):
    def __init__(self, harness: Harness, folder: Path, hear: Hear) -> None:
        self._harness, self._folder, self._hear = harness, folder, hear
        self._process: LiveProcess | None = None
        self._first_message = PutInHand(turn=0, label="")
        self._has_ever_linked = False

    @property
    def is_linked(self) -> bool:
        return self._has_ever_linked

    def start(self, take: Take, turn: int, label: str, watch: Watch) -> None:
        self.close()
        launch = self._harness.launch_to_play(take)
        variables = {**launch.variables, "RUNBOX_BY_HAND": "1"}
        if tape := self._harness.needed_tape(take):
            path = self._folder / "tape.json"
            path.write_text(tape.as_json, "utf-8")
            variables["RUNBOX_TAPE"] = str(path)
        self._first_message = PutInHand(turn=turn, label=label)
        will_say_when_in_hand = self._has_ever_linked
        self._process = LiveProcess(launch._replace(variables=variables), self._on_message)
        if not will_say_when_in_hand:
            self._hear(InHand(kind="in_hand", turn=turn))

    def change(self, values: Tuning, turn: int, label: str) -> None:
        assert self._process
        self._process.send(PutInHand(turn=turn, label=label, values=values))

    def show(self, label: str) -> None:
        self._first_message = self._first_message.model_copy(update={"label": label})
        if self._process:
            self._process.send(ShowLabel(label=label))

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _on_message(self, process: LiveProcess, message: FromGame | Ended) -> None:
        if isinstance(message, Hello):
            self._has_ever_linked = True
            process.send(self._first_message)
        elif isinstance(message, Heard):
            self._hear(message)
