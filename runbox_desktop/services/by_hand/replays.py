"""Takes without pictures, which show what may be set on a running game, and whether a run still plays as it did."""

import json
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import moves_in, notes_in
from runbox_desktop.core.runs.result_reader import RESULT_NAME
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.tracks.tracks import NO_TRACKS, TrackDivergence, Tracks, first_differences
from runbox_desktop.games.checkout import source_of
from runbox_desktop.games.config.parameter import Parameter, Tuning, Value
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.moved_tape import presses_of, with_timing
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.by_hand.pairs import Pair, changes_between
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.recording.finishing import finish, read_run
from runbox_desktop.services.recording.own_folder import chooses_own_folder, note_folder
from runbox_desktop.services.recording.playing import play_take

_MOST_OUTCOMES = 64
_PLAYS_OTHERWISE = (
    "The game has changed since these runs were recorded, so it would not feel as they did. "
    "Record both again, or judge them by watching."
)


class _Outcome(NamedTuple):
    ticks: int
    events: list[tuple[int, str]]
    tracks: Tracks

    @classmethod
    def of(cls, run: Run) -> "_Outcome":
        events = sorted((each.tick, each.name) for each in run.events)
        return cls(run.frames, events, Measurer(ProjectFile()).tracks(run) or NO_TRACKS)

    def equals(self, other: "_Outcome") -> bool:
        if (self.ticks, self.events) != (other.ticks, other.events):
            return False
        return TrackDivergence.among(first_differences(self.tracks, other.tracks)) is None


class Replays:
    """For one thread at a time."""

    def __init__(self, harness: Harness, folder: Path) -> None:
        self._harness, self._folder = harness, folder
        self._outcomes: dict[str, _Outcome | None] = {}
        self._can_replay = harness.command("record") is not None and not chooses_own_folder(harness)

    def check_as_recorded(self, pair: Pair, watch: Watch) -> None:
        """Refuses a pair that today's game plays otherwise. Where no replay can tell, the commit must be the same."""
        if not self._harness.fingerprint():
            # Nothing tells when this game's files change.
            self._outcomes.clear()
        for run, take in zip(pair.runs, pair.takes, strict=True):
            outcome = None
            if not run.warning("not-deterministic"):
                try:
                    outcome = self._outcome(self._as_recorded(take, run), {}, watch)
                except GameFault as fault:
                    cause = "" if pair.blind else f" {fault}"
                    raise Refusal(f"The game can no longer play these runs. Record both again.{cause}") from fault
            if outcome is None:
                today = source_of(self._harness.folder)
                if today and run.source and today.commit != run.source.commit:
                    raise Refusal(_PLAYS_OTHERWISE)
                if today and today.dirty and run.source and run.source.at:
                    raise Refusal(_PLAYS_OTHERWISE)
            elif not outcome.equals(_Outcome.of(run)):
                raise Refusal(_PLAYS_OTHERWISE)

    def _as_recorded(self, take: Take, run: Run) -> Take:
        notes, moves = notes_in(run.unknown), moves_in(run.unknown)
        if moves and (tape := self._harness.needed_tape(take)):
            presses = presses_of(tape)
            take = take._replace(tape=with_timing(tape, presses, presses.timing_of(moves)))
        return take._replace(drawn=bool(notes and notes.needs_display))

    def swaps_live(self, pair: Pair, watch: Watch) -> bool:
        """It must hold both ways, or whether a swap restarts would tell the sides apart."""
        for start, other in (pair.takes, pair.takes[::-1]):
            changes = changes_between(start, other)
            if not all(self.is_live(start, name, value, watch) for name, value in changes.items()):
                return False
            if not self.equals_a_restart(start, changes, watch):
                return False
        return True

    def is_live(self, start: Take, name: str, value: Value, watch: Watch) -> bool:
        """Set at tick 0, the value gives what starting with it gives. It must also matter, or that shows nothing."""
        try:
            without = self._outcome(start, {}, watch)
            set_live = self._outcome(start, {name: value}, watch)
        except (GameFault, Refusal):
            return False
        if without is None or set_live is None or set_live.equals(without):
            return False
        return self.equals_a_restart(start, {name: value}, watch)

    def equals_a_restart(self, start: Take, changes: Tuning, watch: Watch) -> bool:
        try:
            set_live = self._outcome(start, changes, watch)
            restarted = self._outcome(start._replace(tuning=start.tuning | changes), {}, watch)
        except (GameFault, Refusal):
            return False
        return set_live is not None and restarted is not None and set_live.equals(restarted)

    def _outcome(self, take: Take, set_live: Tuning, watch: Watch) -> _Outcome | None:
        """None if the game can't be replayed into a folder of ours."""
        if not self._can_replay:
            return None
        state = [self._harness.fingerprint(), self._harness.tape_mark(take.scenario), take.tape and take.tape.mark]
        key = json.dumps([state, take.scenario, take.seed, take.drawn, take.tuning, set_live], sort_keys=True)
        if key not in self._outcomes:
            if len(self._outcomes) > _MOST_OUTCOMES:
                self._outcomes.clear()
            self._outcomes[key] = self._play(take._replace(pictures=False, preview=True), set_live, watch)
        return self._outcomes[key]

    def _play(self, take: Take, set_live: Tuning, watch: Watch) -> _Outcome | None:
        harness = self._harness
        folder = self._folder / harness.name / take.scenario / "replay"
        play_take(harness, take, folder, watch, set_live)
        if not (folder / RESULT_NAME).exists():
            note_folder(harness, is_own=True)
            self._can_replay = False
            return None
        tape = harness.needed_tape(take)
        first_tick = tape.first_tick if tape else 0
        finish(
            folder,
            {"tuning": {}},
            harness,
            GameSetting(),
            watch.check_cancelled,
            ours=True,
            first_tick=first_tick,
            goal=None,
        )
        return _Outcome.of(read_run(folder))


def another_value(parameter: Parameter, value: Value) -> Value | None:
    """A value to try a parameter with, before the person has moved it. Free text has none."""
    if parameter.choices:
        return next((each for each in parameter.choices if each != value), None)
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return None
    if parameter.range:
        share = parameter.share_of(value)
        near = parameter.at(share + 0.2 if share < 0.5 else share - 0.2)
        if near != value:
            return near
        return parameter.at(1 if share < 0.5 else 0)
    if parameter.is_whole:
        return value + max(round(abs(value) / 5), 1)
    return value * 1.2 if value else 1.0
