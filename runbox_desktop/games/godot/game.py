"""A Godot game that is running for one take."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.runs.result_reader import CLIP_NAMES, RESULT_NAME
from runbox_desktop.games.config.parameter import Tuning, Value
from runbox_desktop.games.godot import saves
from runbox_desktop.games.godot.game_scripts import GameScripts
from runbox_desktop.games.godot.notes import notes_on
from runbox_desktop.games.godot.process import GodotProcess
from runbox_desktop.games.godot.run_copy import write_copy
from runbox_desktop.games.harness import MOST_TAPING_SECONDS, PLAYED_NAMES, SAVES_NAME
from runbox_desktop.games.linked.inputs import changes_of, input_tracks, tape_of
from runbox_desktop.games.linked.samples import Samples
from runbox_desktop.games.protocol import (
    SURVEY_NAME,
    Finish,
    GoBack,
    InputChange,
    Play,
    Played,
    Reload,
    Remember,
    SetValues,
    Start,
    Summary,
)
from runbox_desktop.games.running_game import GameFault, RunningGame, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.variables import built_in_values

if TYPE_CHECKING:
    from runbox_desktop.games.godot.harness import GodotHarness
    from runbox_desktop.media.recode import MovieRecoder

MOVIE_NAME = "movie.avi"
_TICKS_AT_ONCE = 20
"""Between two looks at whether it is cancelled, and two reports of progress."""
_PREVIEW_TICKS_AT_ONCE = 600
"""A preview reports no progress, and the game stands still while its answer is read."""


class GodotGame(RunningGame):
    def __init__(self, harness: "GodotHarness", take: Take, folder: Path, watch: Watch) -> None:
        self._harness, self._take, self._folder, self._watch = harness, take, folder, watch
        self._tape = harness.needed_tape(take)
        self._project = harness.project_for(self._tape)
        self._scripts = GameScripts(self._project)
        self._paths = {name: each.path or "" for name, each in harness.game.tuning.items()}
        self._plan = harness.plan_for(self._project, take.tuning)
        self._origins = harness.origins(self._project)
        self._stated = harness.stated(self._project, self._origins)
        self._is_drawn = harness.has_display and (take.pictures or take.drawn or take.taping)
        self._is_filmed = harness.has_display and take.pictures and not take.taping
        self._home = folder.with_name("home")
        self._user_folder = Path()
        self._first_saves = ""
        self._samples = Samples()
        self._recoder: MovieRecoder | None = None
        self._has_ended = False
        self._has_started = False
        self._waited = harness.take_waiting(self._project, take) if take.ahead and not self._is_drawn else None
        if self._waited:
            self._process, self._home = self._waited.process, self._waited.home
            self._process.begin(harness.seconds(take), watch)
            return
        saves.clear(self._home)
        if self._is_drawn:
            saves.lend_shaders(harness.shader_cache, self._home)
        movie = folder / MOVIE_NAME if self._is_filmed else None
        launch = harness.launch_to_run(self._project, take, self._home, drawn=self._is_drawn, movie=movie)
        self._process = GodotProcess(launch, harness.seconds(take), watch)

    def play_take(self) -> None:
        with self._explaining_faults():
            self._start()
            if self._is_filmed:
                self._recoder = self._new_recoder()
            reason = self._play_all()
            summary = self.finish()
            self._check_values(summary)
            if not self._samples.rows and self._take.taping:
                raise GameFault("The game was closed before it had started. Wait for its first picture, and then play.")
            if not self._samples.rows:
                raise GameFault("The game quit before the run began. Check the tape, and its “from”.")
            if self._recoder:
                self._process.wait_for_exit()
                self._recoder.finish(self._picture_count(), self._samples.picture_size, self._watch.check_cancelled)
                self._recoder.close()
        (self._folder / MOVIE_NAME).unlink(missing_ok=True)
        self._write_run(summary, reason)

    def play(self, ticks: int, inputs: Sequence[InputChange]) -> Played:
        self._start()
        self._process.send(Play(ticks=ticks, inputs=list(inputs)))
        if self._recoder:
            # The pictures so far are encoded while Godot draws the next.
            self._recoder.catch_up(self._picture_count(), self._samples.picture_size, self._watch.check_cancelled)
        played = self._process.receive(Played)
        if "timeout" not in self._harness.game.model_fields_set:
            # Movie Maker is slow without a graphics card, and a game that still answers has not hung.
            self._process.restart_clock()
        self._has_ended = bool(played.ended)
        return played

    def set_values(self, values: Mapping[str, Value]) -> None:
        self._start()
        self._process.send(SetValues(values={self._paths[name]: value for name, value in values.items()}))

    def remember(self) -> None:
        self._process.send(Remember())

    def go_back(self, bookmark: int) -> None:
        self._process.send(GoBack(bookmark=bookmark))

    def reload(self, first_tick: int) -> bool:
        if self._has_ended or not self._take.may_reload or self._has_saved():
            return False
        self._process.restart_clock()
        self._process.send(Reload(first_tick=first_tick))
        return True

    def _has_saved(self) -> bool:
        """If so, the game might go on from there."""
        try:
            return saves.digest_of_saves(self._home / self._user_folder) != self._first_saves
        except OSError:
            return True

    def catch_up(self) -> None:
        self._process.catch_up()

    def finish(self) -> Summary:
        if not self._has_ended:
            self._process.send(Finish())
        return self._process.receive(Summary)

    def close(self) -> None:
        self.log = self._process.output.log
        self._process.close(at_once=self._take.preview and not self._is_drawn)
        if self._waited:
            self._waited.scratch.close()
        if self._recoder:
            self._recoder.close()
        if self._is_drawn:
            saves.keep_shaders(self._home, self._user_folder, self._harness.shader_cache)

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except GameFault as fault:
            fault.log = fault.log or self._process.output.log
            fault.try_again = fault.try_again or self._harness.remove_cause(fault.log, self._watch)
            raise
        finally:
            self.log = self._process.output.log

    def _start(self) -> None:
        """The game waits for this before it loads, so its saves and its copy are in place in time."""
        if self._has_started:
            return
        self._has_started = True
        message = self._start_message()
        self._user_folder = saves.inside(self._home, self._process.hello().saves)
        source = self._harness.saves_path(self._take.scenario)
        if self._take.taping and not self._tape:
            source = self._folder / SAVES_NAME
        if self._take.real_saves:
            saves.copy_saves(saves.real_home() / self._user_folder, source)
        saves.copy_saves(source, self._home / self._user_folder)
        if self._take.may_reload:
            self._first_saves = saves.digest_of_saves(self._home / self._user_folder)
        self._process.send(message)

    def _start_message(self) -> Start:
        game, tape, plan = self._harness.game, self._tape, self._plan
        files = self._scripts.with_stand_ins(plan.files)
        copy = self._folder.with_name("copy.zip")
        if files:
            write_copy(copy, files)
        signals = game.signals
        at_start = tape.start.set if tape and tape.start else {}
        unknown = [path for path in self._paths.values() if path not in self._stated]
        required = [*game.tracks.values(), *signals.values(), *at_start, *unknown, *plan.set_while_running]
        return Start(
            seed=built_in_values(self._harness.name, self._take, None)["seed"],
            rate=self._project.tick_rate,
            stride=self._project.stride,
            first_tick=self._first_tick,
            by_person=self._take.taping and not (tape and tape.ticks),
            hand_over_at=tape.ticks if tape and self._take.taping else 0,
            survey=self._take.survey,
            may_reload=self._take.may_reload,
            with_view=self._take.with_view,
            window=tape.window if tape else None,
            tracks=game.tracks,
            signals=signals,
            parameters=[path for path in self._paths.values() if ":" in path and not path.startswith("setting:")],
            required=[] if self._take.survey else required,
            values=plan.set_while_running,
            at_start=at_start,
            copy_path=str(copy) if files else "",
            settings=plan.settings,
        )

    @property
    def _first_tick(self) -> int:
        return self._tape.first_tick if self._tape and not self._take.taping else 0

    def _play_all(self) -> str:
        """Returns why the run ended."""
        total = self._tape.ticks if self._tape else 0
        if self._take.taping:
            total += MOST_TAPING_SECONDS * self._project.tick_rate
        changes = changes_of(self._tape) if self._tape else []
        ticks = [change.tick for change in changes]
        at_once = _PREVIEW_TICKS_AT_ONCE if self._take.preview else _TICKS_AT_ONCE
        if self._is_filmed:
            # Our window takes the keyboard back on the first report. Any later, Godot would let go of the tape's keys.
            self._watch.ticks(0, total)
        for done in range(0, total, at_once):
            end = min(done + at_once, total)
            played = self.play(end - done, changes[bisect_left(ticks, done) : bisect_left(ticks, end)])
            self._samples.add(played)
            if played.ended:
                return played.ended
            self._watch.ticks(end, total)
        return "the tape ended"

    def _check_values(self, summary: Summary) -> None:
        """The values were put where the files suggested. If they have moved or changed, the run is played again."""
        has_learnt = self._harness.learn_origins(self._project, summary.origins)
        if has_learnt and self._harness.plan_for(self._project, self._take.tuning) != self._plan:
            raise GameFault(
                "The tuned nodes come from other scenes in each run. Name them by res:// paths.", try_again=True
            )
        if not self._take.taping and self._harness.stated(self._project, self._origins) != self._stated:
            raise GameFault("A tuned value was saved while the game was recorded. Record it again.", try_again=True)

    def _new_recoder(self) -> "MovieRecoder":
        # PyAV takes a while to load, which Godot spends on loading the game.
        from runbox_desktop.media.recode import MovieRecoder

        stride = self._project.stride
        rate = Fraction(self._project.tick_rate, stride)
        return MovieRecoder(self._folder / MOVIE_NAME, self._folder / CLIP_NAMES[0], rate, self._first_tick // stride)

    def _picture_count(self) -> int:
        stride = self._project.stride
        return (self._first_tick % stride + len(self._samples.rows)) // stride

    def _write_run(self, summary: Summary, reason: str) -> None:
        count, stride, first = len(self._samples.rows), self._project.stride, self._first_tick
        inputs = input_tracks(self._tape) if self._tape and not self._take.taping else {}
        self._samples.write(
            self._folder, self._harness.game.tracks, inputs, with_projection="projection" in summary.view
        )
        events = [each for each in self._samples.events if each.tick - first < count]
        result = {
            "frames": count,
            "passed": True,
            "reason": reason,
            "tick_rate": self._project.tick_rate,
            "capture_stride": stride,
            "capture_start": stride - 1 - first % stride,
            "tuning": self._played_tuning(summary),
            "view": summary.view,
            "picture_size": self._samples.picture_size,
            "events": [{"frame": each.tick - first, "name": each.name} for each in events],
            "runbox_notes": notes_on(summary, self._scripts, self._process.output, is_drawn=self._is_drawn),
        }
        if first:
            result["from"] = first
        (self._folder / RESULT_NAME).write_text(json.dumps(result), "utf-8")
        if summary.survey:
            (self._folder / SURVEY_NAME).write_text(summary.survey.model_dump_json(), "utf-8")
        self._remark_on_values()
        if self._take.taping:
            self._write_played(summary, count)

    def _played_tuning(self, summary: Summary) -> Tuning:
        tuning = self._harness.values_to_state(self._project, summary.values)
        tuning |= self._harness.values_to_set(self._project, self._take.tuning)
        return {name: self._plan.followers.get(self._paths[name], value) for name, value in tuning.items()}

    def _remark_on_values(self) -> None:
        for name, path in self._paths.items():
            if reason := self._plan.reasons.get(path):
                self._harness.remarks.append(f"{name} was set on the running game, and can't be applied. {reason}")
        if self._take.pictures and not self._harness.has_display:
            self._harness.remarks.append("Without a display, a run has tracks and events, but no video or sound.")

    def _write_played(self, summary: Summary, ticks: int) -> None:
        for name, is_read_raw in zip(PLAYED_NAMES, (self._scripts.reads_raw, lambda _: True), strict=True):
            tape = tape_of(self._samples.heard, ticks, is_read_raw)
            fields: dict[str, Any] = {"ticks": ticks, "hold": tape.holds, "window": summary.window}
            fields["pointer"] = {"at": tape.pointer_at, "by": tape.pointer_by}
            (self._folder / name).write_text(json.dumps(fields), "utf-8")
