"""A game that is recorded and played inside the test's own process, and a session that runs on a thread."""

import json
import threading
import time
from itertools import count
from types import SimpleNamespace

from runbox_desktop.games.command.harness import CommandHarness
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.live_game import Ended, LiveGame
from runbox_desktop.games.protocol import InHand, Pressed
from runbox_desktop.games.running_game import RunningGame, Watch
from runbox_desktop.services.by_hand import pairs, session
from runbox_desktop.services.by_hand.pairs import Pair, take_with
from runbox_desktop.services.by_hand.session import HandSession, Listener
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import harness_of

_PROJECT_FILE = """version = 1
[games.toy]
record = ["runbox", "{run_dir}"]
play = ["runbox"]
scenarios = ["go"]
seed = 1
[games.toy.tuning]
speed = { default = 10, min = 0, max = 100 }
start = { default = 0, min = 0, max = 100 }
unused = { default = 0, min = 0, max = 100 }
"""
_TICKS = 4


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class _ToyTake(RunningGame):
    """`speed` is read on every tick, but one above 90 only counts from the start. `start` is read once."""

    def __init__(self, toy, tuning, folder):
        self._toy, self._tuning, self._folder = toy, tuning, folder
        self._live = {}

    def set_values(self, values):
        self._live = values

    def play_take(self):
        speed = self._live.get("speed", self._tuning["speed"])
        if "speed" in self._live:
            speed = min(speed, 90)
        rows = [f"{tick},{self._tuning['start'] + tick * speed + self._toy.drift}" for tick in range(_TICKS)]
        (self._folder / "tracks.csv").write_text("\n".join(["tick,x", *rows]) + "\n")
        (self._folder / "result.json").write_text(json.dumps({"frames": _TICKS, "passed": True, "events": []}))

    def close(self):
        pass


class Toy(LiveGame):
    is_linked = True

    def __init__(self, project, monkeypatch):
        self.drift = 0
        """Stands for a change to the game's code."""
        self.values, self.turn, self.starts = {}, None, 0
        self.labels, self.takes = [], []
        self.answers_changes = True
        self.is_open = False
        (project / "runbox.toml").write_text(_PROJECT_FILE)
        # The session's clock moves on at each reading, so that any time in hand is enough.
        monkeypatch.setattr(session, "time", SimpleNamespace(monotonic=count(1, 0.001).__next__))
        monkeypatch.setattr(pairs, "LEAST_SECONDS", 0.0001)
        monkeypatch.setattr(session, "REST_SECONDS", 0)
        monkeypatch.setattr(CommandHarness, "by_hand", lambda _, _folder, hear: self._link(hear))
        monkeypatch.setattr(CommandHarness, "fingerprint", lambda _: f"drift {self.drift}")
        monkeypatch.setattr(
            CommandHarness, "run", lambda it, take, folder, _: _ToyTake(self, it.present() | take.tuning, folder)
        )

    def _link(self, hear):
        self.hear = hear
        return self

    def start(self, take, turn, label, watch):
        self.is_open = True
        self.starts += 1
        self.takes.append(take)
        self._take(take.tuning, turn, label)

    def change(self, values, turn, label):
        if self.answers_changes:
            self._take(values, turn, label)

    def _take(self, values, turn, label):
        self.values, self.turn = self.values | values, turn
        self.hear(InHand(kind="in_hand", turn=turn))
        self.show(label)

    def show(self, label):
        self.labels.append(label)

    def close(self):
        self.is_open = False

    def shows(self, text):
        return bool(self.labels) and text in self.labels[-1]

    def press(self, button):
        self.hear(Pressed(kind="pressed", button=button, turn=self.turn))

    def crash(self):
        self.hear(Ended("The game exited with code 1.", is_fault=True))


class Sitting:
    """A session with any game. It notes choices, and stores none."""

    def __init__(self, folder, game):
        self.project = Project.at(folder, or_here=True)
        self.harness = harness_of(self.project, ProjectFile(folder), game)
        self.choices, self.refusals = [], []
        self.ended = None
        self.hand = HandSession(self.harness, Listener(self._note_choice, lambda _, it: self.refusals.append(str(it))))
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _note_choice(self, pair, answer):
        self.choices.append("tie" if answer == "tie" else pair.runs["ab".index(answer)].label)

    def _run(self):
        self.ended = self.hand.run(Watch(self._check_open))

    def _check_open(self):
        assert not self._is_closed, "The session did not stop when it was asked to."

    def until(self, condition):
        until(lambda: condition() or not self._thread.is_alive())
        assert condition(), self.ended

    def pair(self, a, b, blind=False):
        catalog = ProjectSnapshot.of(self.project).catalog
        return Pair.of(self.harness, catalog.find(a), catalog.find(b), blind=blind)

    def tune(self, **values):
        start = self.harness.start()
        self.hand.tune(take_with(self.harness.scenarios()[0], start.tuning | values, start.seed))

    def close(self):
        self.hand.stop()
        self._thread.join(30)
        # `stop` does not reach a session that waits for its game to start.
        self._is_closed = True
        self._thread.join(30)
