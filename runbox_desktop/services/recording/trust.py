"""Finding out whether a run can be trusted, by playing it again without pictures, and saying so on the run.

What is found out about a scenario holds until its tape or the game changes, so most runs need no replay.
"""

import csv
import hashlib
import json
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.scalars import is_about
from runbox_desktop.core.text import scalar, some_of
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.engine import HERO, is_place_broken
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.services.recording.playing import play_take
from runbox_desktop.services.recording.result_file import ResultFile
from runbox_desktop.system.files import write_text
from runbox_desktop.system.folders import user_folder

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import Tracks

_NO_DISPLAY = "The game asks what is on the screen, so this scenario may play otherwise without a display."
_MOST_OUTCOMES = 500


class _Known(BaseModel, defer_build=True):
    """About one scenario, for one state of the game and the tape. It is kept in the cache."""

    state: str
    is_replayed: bool = False
    unsteadiness: str | None = None
    """How the replay differed, if it did."""
    needs_display: bool | None = None
    outcomes: dict[str, str] = {}
    """For each tuning that has been played, a digest of its tracks and events."""
    effective: list[str] = []
    """The parameters that have been seen to change something."""


class TrustCheck:
    """For the takes of one batch, on any thread."""

    def __init__(self, harness: Harness) -> None:
        self._harness = harness
        self._present = harness.present()
        self._fingerprint = harness.fingerprint()
        self._lock = threading.Lock()
        self._known: dict[str, _Known] = {}

    def play(self, take: Take, folder: Path, watch: Watch) -> str:
        """`play_take`, after which the run has its warnings."""
        with self._lock:
            known = self._known_of(take)
        take = take._replace(drawn=take.drawn or bool(known.needs_display))
        log = play_take(self._harness, take, folder, watch)
        notes = ResultFile(folder).notes
        is_in_doubt = notes.get("uses_screen") and not notes.get("drawn") and known.needs_display is None
        if is_in_doubt and self._harness.has_display:
            log = play_take(self._harness, take._replace(drawn=True), folder, watch)
        with self._lock:
            self._add_warnings(take, folder, known, Watch(watch.check_cancelled))
            self._store(take, known)
        return log

    def needs_display(self, take: Take) -> bool:
        """Whether the scenario is known to play otherwise without one."""
        with self._lock:
            return bool(self._known_of(take).needs_display)

    def play_preview(self, take: Take, folder: Path, watch: Watch) -> None:
        """`play_take` with no replays, unless it has yet to be found out whether the scenario needs a display."""
        with self._lock:
            known = self._known_of(take)
        needs_display = known.needs_display
        play_take(self._harness, take._replace(drawn=bool(needs_display)), folder, watch)
        result = ResultFile(folder)
        if result.notes.get("uses_screen") and needs_display is None and self._harness.has_display:
            self.play(take._replace(drawn=True), folder, watch)
        elif known.unsteadiness:
            result.warn("not-deterministic", known.unsteadiness)
            result.save(is_scratch=True)

    def _add_warnings(self, take: Take, folder: Path, known: _Known, watch: Watch) -> None:
        result, run = ResultFile(folder), read_run(folder)
        uses_screen, is_drawn = result.notes.get("uses_screen"), result.notes.get("drawn")
        may_need_display = bool(uses_screen and is_drawn)
        if not known.is_replayed or (may_need_display and known.needs_display is None):
            self._replay_once(take, run, known, watch, may_need_display=may_need_display)
        if uses_screen:
            result.notes["needs_display"] = known.needs_display
        if uses_screen and not is_drawn and known.needs_display is not False:
            result.warn("needs-display", _NO_DISPLAY)
        if known.unsteadiness:
            result.warn("not-deterministic", known.unsteadiness)
        else:
            for name in self._without_effect(take, run, known, watch):
                result.warn("no-effect", self._no_effect(name, take.tuning))
        broken_at = _first_tick_without_a_place(Path(run.tracks.path)) if run.tracks else None
        if broken_at is not None:
            cause = "A value may be outside what the game can work with."
            result.warn("player-lost", f"The place of {HERO} is not a number from tick {broken_at}. {cause}")
        elif lost := self._lost_player(take, run):
            result.warn("player-lost", f"{some_of(lost)} never changed, although the tape has input.")
        result.save()

    def _replay_once(self, take: Take, run: Run, known: _Known, watch: Watch, *, may_need_display: bool) -> None:
        difference = self._difference(run, take._replace(drawn=False), watch)
        if may_need_display:
            known.needs_display = difference is not None
        if difference and may_need_display:
            difference = self._difference(run, take._replace(drawn=True), watch)
            self._harness.remarks.append(
                f"{take.scenario} needs a display, as the game asks what is on the screen. Its gate needs one too."
            )
        cause = self._harness.likely_unsteadiness() if difference else None
        known.unsteadiness = f"{difference} The likely cause is {cause}." if cause else difference
        known.is_replayed = True

    def _difference(self, run: Run, take: Take, watch: Watch) -> str | None:
        """How a replay differs from the run, as a sentence."""
        try:
            again = self._replay(run, take, watch)
        except GameFault as fault:
            return f"Played a second time, it failed: {fault}"
        if _digest(again) == _digest(run):
            return None
        from runbox_desktop.core.tracks.tracks import TrackDivergence, first_differences

        if parting := TrackDivergence.among(first_differences(_tracks(run), _tracks(again))):
            return f"Played a second time, it differs from tick {parting.tick}, in {some_of(parting.tracks)}."
        if again.frames != run.frames:
            return f"Played a second time, it ends at tick {again.frames}, and not at {run.frames}."
        if odd := sorted(set(_events(run)) ^ set(_events(again))):
            return f"Played a second time, it differs from tick {odd[0][0]}, in the event {odd[0][1]}."
        return None

    def _replay(self, run: Run, take: Take, watch: Watch) -> Run:
        folder = Path(run.folder).with_name("again")
        play_take(self._harness, take._replace(pictures=False), folder, watch)
        return read_run(folder)

    def _without_effect(self, take: Take, run: Run, known: _Known, watch: Watch) -> list[str]:
        """Each changed value is left out in turn, unless it has been seen to matter. All are left out together too."""
        if take.retimed and take.retimed.moves:
            # The known outcomes are of the tape's own timing, and the miss may be all that a value changed.
            return []
        changed = {name: value for name, value in take.tuning.items() if not is_about(value, self._present[name])}
        outcome = known.outcomes[_key(changed)] = _digest(run)
        if not changed:
            return []
        if self._outcome_of({}, take, run, known, watch) == outcome:
            return list(changed)
        found = []
        for name in changed:
            if name in known.effective:
                continue
            others = {other: value for other, value in changed.items() if other != name}
            if self._outcome_of(others, take, run, known, watch) == outcome:
                found.append(name)
            else:
                known.effective.append(name)
        return found

    def _outcome_of(self, changed: Tuning, take: Take, run: Run, known: _Known, watch: Watch) -> str:
        key = _key(changed)
        if key not in known.outcomes:
            other = take._replace(tuning=changed, drawn=bool(known.needs_display))
            try:
                known.outcomes[key] = _digest(self._replay(run, other, watch))
            except GameFault:
                return "failed"
        return known.outcomes[key]

    def _no_effect(self, name: str, tuning: Tuning) -> str:
        message = f"{name} = {scalar(tuning[name])} gives the same tracks and events as {scalar(self._present[name])}."
        if place := self._harness.where_set_again(name):
            return f"{message} The game sets it again in {place}."
        return message

    def _lost_player(self, take: Take, run: Run) -> list[str]:
        """The tracks of the player's node, if none of them changes. The player has the first point."""
        tape, paths = self._harness.needed_tape(take), self._harness.game.tracks
        player = next(iter(run.view.points or ()), None) if run.view else None
        if tape is None or player not in paths:
            return []
        if not any(holds and holds[-1].release > tape.first_tick for holds in tape.holds.values()):
            return []
        node = paths[player].rpartition(":")[0]
        names = [name for name, path in paths.items() if path.rpartition(":")[0] == node]
        assert run.tracks
        return [] if _any_changes(Path(run.tracks.path), names) else names

    def _known_of(self, take: Take) -> _Known:
        # Whether a scenario plays the same twice, or needs a display, is not found out anew for each timing.
        tape = take.retimed.taped if take.retimed else self._harness.needed_tape(take)
        game = self._harness.game
        state = [self._fingerprint, tape and tape.mark, take.seed, game.tracks, game.events, game.scene]
        state.append({name: each.path for name, each in game.tuning.items()})
        digest = hashlib.sha256(json.dumps(state, default=str).encode()).hexdigest()
        if digest not in self._known:
            self._known[digest] = _Known(state=digest)
            with suppress(OSError, ValidationError):
                stored = _Known.model_validate_json(self._file_of(take).read_bytes())
                if stored.state == digest:
                    self._known[digest] = stored
        return self._known[digest]

    def _store(self, take: Take, known: _Known) -> None:
        if len(known.outcomes) > _MOST_OUTCOMES:
            known.outcomes.clear()
        with suppress(OSError):
            path = self._file_of(take)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, known.model_dump_json())

    def _file_of(self, take: Take) -> Path:
        name = hashlib.sha256(os.fsencode(self._harness.tape_path(take.scenario))).hexdigest()[:16]
        return user_folder("cache") / "replays" / f"{name}.json"


def _key(changed: Tuning) -> str:
    return json.dumps(changed, sort_keys=True)


def _events(run: Run) -> list[tuple[int, str]]:
    return [(event.tick, event.name) for event in run.events]


def _digest(run: Run) -> str:
    tracks = Path(run.tracks.path).read_bytes() if run.tracks else b""
    return hashlib.sha256(tracks + repr(_events(run)).encode()).hexdigest()


def _tracks(run: Run) -> "Tracks":
    from runbox_desktop.core.tracks.tracks import NO_TRACKS

    return Measurer(ProjectFile()).tracks(run) or NO_TRACKS


def _first_tick_without_a_place(path: Path) -> int | None:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if is_place_broken(row):
                return int(row["tick"])
    return None


def _any_changes(path: Path, names: list[str]) -> bool:
    """This reads the file as text, as NumPy would take longer to load than a short run takes to play."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        columns = [at for at, name in enumerate(next(rows)) if name in names or name.rpartition(".")[0] in names]
        seen = {tuple(row[at] for at in columns) for row in rows}
    return len({cells for cells in seen if any(cells)}) > 1
