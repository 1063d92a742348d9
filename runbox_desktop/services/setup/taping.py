"""Making a scenario by playing it once, and finding out whether its replay is the same."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.names import FOLDER_NAME, is_folder_name
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import excerpt, some_of
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.project_file import NAME, ProjectFile, present_text, save
from runbox_desktop.games.harness import PLAYED_NAMES, SAVES_NAME, Harness
from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.comparing.measuring import Measurer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import FailedTake, Progress, RecordedBatch, harness_of, record
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.services.recording.playing import play_take, stage_in
from runbox_desktop.services.recording.result_file import ResultFile
from runbox_desktop.services.setup.tape_ends import first_tick_for, without_closing
from runbox_desktop.services.setup.trials import Outcome, Report, Trials, prepare
from runbox_desktop.system.documents import read_object, writing_in

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import TrackDivergence
    from runbox_desktop.services.setup.discovering import Discovery

_NOT_TAPED = "input-not-taped"
_CAUSES_WITH_A_COMMAND = (
    "The usual causes are the mouse, the clock, a random generator of the game's own, a saved game, and threads."
)
_CAUSES = "The usual causes are threads, the network, and code that asks about the computer or its screen."


class Taped(NamedTuple):
    path: Path | None
    ticks: int
    batch: RecordedBatch
    """The replay. Its first remark says where it differs from the play, if it does."""
    parting: "TrackDivergence | None"
    discovery: "Discovery | None" = None
    """What was found and written into runbox.toml, for a game that had no tuning or no player."""


class _Replay(NamedTuple):
    tape: Tape
    outcome: Outcome
    parting: "TrackDivergence | None"
    was_drawn: bool


def free_scenario_name(harness: Harness) -> str:
    names = ("first", *(f"scenario-{number}" for number in range(2, 1000)))
    return next((each for each in names if not harness.tape_path(each).exists()), "")


def check_new_scenario(harness: Harness, scenario: str, *, replace: bool) -> None:
    if not is_folder_name(scenario):
        raise Refusal(f"{excerpt(scenario)} can't name a scenario. Give {FOLDER_NAME}.")
    if not replace and os.path.exists(harness.tape_path(scenario)):
        raise Refusal(f"{harness.tape_path(scenario)} exists already. Give another name, or add --force.")


def tape_scenario(
    project: Project,
    harness: Harness,
    take: Take,
    setting: GameSetting,
    progress: Progress,
    report: Report = lambda _text, _share: None,
    *,
    discover: bool = False,
) -> Taped:
    """The tape is saved as soon as the game has ended, so it is kept whatever happens after that.

    With `discover`, the numbers are ranked also for a game that has a tuning and a player.
    """
    if take.real_saves and not harness.can_step:
        raise Refusal("A game with a record command keeps its saves itself. Tape it without --saves.")
    playing = take._replace(taping=True, survey=harness.can_step)
    harness.check(playing)
    prepare(harness, progress, report)
    report("Play, and then close the game's window", None)
    with stage_in(project) as stage:
        folder = stage / harness.name / take.scenario / "played"
        try:
            play_take(harness, playing, folder, progress._replace(ticks=lambda _done, _total: None).watch)
        except GameFault as fault:
            failure = FailedTake(take.scenario, take.tuning, f"No tape was made. {fault}", fault.log)
            return Taped(None, 0, RecordedBatch([], [failure], []), None)
        files = [folder / name for name in PLAYED_NAMES if (folder / name).exists()]
        if not files:
            raise Refusal(f"This harness can't be played. Write {harness.tape_path(take.scenario)} by hand.")
        tapes = [Tape.of(read_object(file, "Play it again."), file) for file in files]
        taping = _Taping(project, harness, take._replace(taping=False, real_saves=False), setting, progress, report)
        if harness.can_step:
            return taping.of_an_engine(folder, tapes, discover=discover)
        return taping.of_a_command(folder, tapes[0])


class _Taping:
    """What follows once the person has played."""

    def __init__(
        self, project: Project, harness: Harness, take: Take, setting: GameSetting, progress: Progress, report: Report
    ) -> None:
        self._project, self._harness, self._take = project, harness, take
        self._setting, self._progress, self._report = setting, progress, report
        self._path = harness.tape_path(take.scenario)
        self._trials = Trials(project, harness, take, progress.check_cancelled)

    def of_a_command(self, folder: Path, tape: Tape) -> Taped:
        from runbox_desktop.core.tracks.tracks import NO_TRACKS, TrackDivergence, first_differences, is_input

        measurer, played = Measurer(ProjectFile()), read_run(folder)
        tape, _ = without_closing(tape, float(played.tick_rate or 60))
        self._save(tape)
        tracks = measurer.tracks(played) or NO_TRACKS
        batch = self._record([])
        replayed = (measurer.tracks(batch.runs[0]) if batch.runs else None) or NO_TRACKS
        inputs = list(filter(is_input, tracks.by_name))
        parting = TrackDivergence.among(first_differences(tracks, replayed, 0, inputs))
        if parting:
            batch.remarks.insert(0, _remark_on(parting, _CAUSES_WITH_A_COMMAND))
        elif tape.is_empty:
            batch.remarks.append("No key or button was held, so the tape is empty.")
        return Taped(self._path, tape.ticks, batch, parting)

    def of_an_engine(self, folder: Path, tapes: list[Tape], *, discover: bool) -> Taped:
        """The first of `tapes` is the easiest to read, and the last holds the most."""
        played = Outcome.read(folder)
        ends = [without_closing(each, played.tick_rate) for each in tapes]
        tape = ends[-1][0]
        self._save(tape)
        self._keep_saves(folder / SAVES_NAME)
        self._report("Checking the replay", None)
        try:
            replay = self._best_replay(played, ends)
        except GameFault as fault:
            message = f"The tape is kept, but it could not be replayed. {fault}"
            failure = FailedTake(self._take.scenario, self._take.tuning, message, fault.log)
            return Taped(self._path, tape.ticks, RecordedBatch([], [failure], []), None)
        self._save(replay.tape)
        warnings = [each for each in played.notes.get("warnings", []) if each["code"] == _NOT_TAPED]
        remarks = [_remark_on(replay.parting, _CAUSES)] if replay.parting else []
        remarks += [each["message"] for each in warnings]
        discovery = None
        try:
            discovery = self._learn_from(replay, remarks, discover=discover)
        except (Refusal, GameFault) as fault:
            remarks.append(str(fault))
        batch = self._record(warnings)
        batch.remarks[:0] = remarks
        return Taped(self._path, replay.tape.ticks, batch, replay.parting, discovery)

    def _best_replay(self, played: Outcome, ends: list[tuple[Tape, int]]) -> _Replay:
        """The first that equals the play, or else the one that does so for longest."""
        replays: list[_Replay] = []
        faults = []
        for drawn in (False, True) if played.notes.get("uses_screen") else (False,):
            for tape, until in ends:
                if any(each.tape == tape and each.was_drawn == drawn for each in replays):
                    continue
                try:
                    outcome = self._trials.survey(tape, drawn=drawn)
                except GameFault as fault:
                    faults.append(fault)
                    continue
                replays.append(_Replay(tape, outcome, _parting(played, outcome, until), drawn))
                if replays[-1].parting is None:
                    return replays[-1]
        if not replays:
            raise faults[0]
        return max(replays, key=lambda each: each.parting.tick if each.parting else 0)

    def _learn_from(self, replay: _Replay, remarks: list[str], *, discover: bool) -> "Discovery | None":
        """Finds the player, begins the tape there, and gives a game that needs them its tracks and numbers."""
        from runbox_desktop.services.setup import adopting, discovering
        from runbox_desktop.services.setup.player import find_player
        from runbox_desktop.services.setup.trails import ticks_of_motion

        tape = replay.tape
        if tape.is_empty:
            remarks.append("Nothing was pressed while the game had the keyboard, so the tape is empty.")
            return None
        self._report("Finding the player", None)
        outcome = self._trials.survey(tape) if replay.was_drawn else replay.outcome
        is_set_up = bool(self._harness.game.tuning) and discovering.follows_a_player(outcome)
        player = find_player(self._trials, tape, outcome)
        if player is None:
            if not is_set_up:
                remarks.append(discovering.NO_PLAYER)
            return None
        tape = tape._replace(first_tick=first_tick_for(tape, player.born, ticks_of_motion(player), outcome.tick_rate))
        self._save(tape)
        if is_set_up and not discover:
            return None
        found = discovering.FoundPlayer(player, outcome)
        discovery = discovering.rank_numbers(self._trials, self._take.scenario, tape, found, self._report)
        edits = adopting.edits_for(self._harness, discovery)
        edits.make()
        remarks += [*discovery.remarks, *edits.remarks]
        self._harness = harness_of(self._project, ProjectFile(self._harness.folder), self._harness.name)
        return discovery

    def _record(self, warnings: list[dict[str, str]]) -> RecordedBatch:
        """The run also gets these warnings, which only the play could give."""
        runs = []

        def ended(outcome: Run | FailedTake) -> None:
            if isinstance(outcome, Run):
                outcome = _with_warnings(self._project.output / outcome.key, warnings) if warnings else outcome
                runs.append(outcome)
            self._progress.ended(outcome)

        self._report("Recording the replay", None)
        batch = record(self._project, self._harness, [self._take], self._setting, self._progress._replace(ended=ended))
        return batch._replace(runs=runs)

    def _save(self, tape: Tape) -> None:
        save(self._path, tape.as_toml)
        _list_scenario(self._harness, self._take.scenario)

    def _keep_saves(self, played: Path) -> None:
        """The saves of an earlier tape of this name go with it."""
        kept = self._harness.saves_path(self._take.scenario)
        with writing_in(kept.parent):
            if os.path.islink(kept):
                kept.unlink()
            with suppress(FileNotFoundError):
                shutil.rmtree(kept)
            if played.is_dir():
                shutil.copytree(played, kept)
                # Or the engine would import what the game has saved.
                (kept / ".gdignore").touch()


def _parting(played: Outcome, replayed: Outcome, until: int) -> "TrackDivergence | None":
    """The nodes that no track follows count too, or a replay that has lost the aim would be called the same."""
    from runbox_desktop.core.tracks.tracks import TrackDivergence, is_input
    from runbox_desktop.services.setup.trails import TOLERANCE, first_differences

    found: dict[str, int] = {}
    for tick, (own, other) in enumerate(zip(played.rows[:until], replayed.rows, strict=False)):
        for name in own.keys() | other.keys():
            a, b = own.get(name, ""), other.get(name, "")
            if a != b and not is_input(name) and not _are_near(a, b, TOLERANCE):
                found.setdefault(name, tick)
    # A game that quits by itself may do so a tick before the person's last one is written down.
    if len(replayed.rows) < min(until, len(played.rows)) - 1:
        found["the game's end"] = len(replayed.rows)
    found = first_differences(played.survey, replayed.survey, until) | found
    return TrackDivergence.among(dict(sorted(found.items(), key=lambda each: (each[1], each[0]))))


def _are_near(a: str, b: str, tolerance: float) -> bool:
    try:
        return abs(float(a) - float(b)) <= tolerance
    except ValueError:
        return False


def _remark_on(parting: "TrackDivergence", causes: str) -> str:
    return f"The replay differs from what you played, from tick {parting.tick}, in {some_of(parting.tracks)}. {causes}"


def _with_warnings(folder: Path, warnings: list[dict[str, str]]) -> Run:
    result = ResultFile(folder)
    for warning in warnings:
        result.warn(warning["code"], warning["message"])
    with writing_in(folder):
        result.save()
    return read_run(folder)


def _list_scenario(harness: Harness, scenario: str) -> None:
    def edit(document: Any) -> None:
        listed = document["games"][harness.name]["scenarios"]
        if scenario not in listed:
            listed.append(scenario)

    if harness.game.scenarios and scenario not in harness.game.scenarios:
        save(harness.folder / NAME, toml_file.edited(present_text(harness.folder), harness.folder / NAME, edit))
