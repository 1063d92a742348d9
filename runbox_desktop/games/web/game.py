"""A browser game that is running for one take."""

import base64
import json
import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.core.runs.result_reader import CLIP_NAMES, RESULT_NAME
from runbox_desktop.core.text import some_of
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.harness import MOST_TAPING_SECONDS, PLAYED_NAMES, SAVES_NAME
from runbox_desktop.games.linked.inputs import changes_of, input_tracks, tape_of
from runbox_desktop.games.linked.samples import Samples
from runbox_desktop.games.protocol import POINTER_AT, SURVEY_NAME, InputChange, Played
from runbox_desktop.games.running_game import GameCrash, GameFault, RunningGame, ScriptError, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.web import page, saves
from runbox_desktop.games.web.browser import Browser, BrowserGone, Tab
from runbox_desktop.games.web.kept import KEPT
from runbox_desktop.games.web.keys import as_taped, for_the_page
from runbox_desktop.games.web.page import RATE, PagePlan, PageReport
from runbox_desktop.games.web.surveys import SurveySoFar

if TYPE_CHECKING:
    from runbox_desktop.games.web.harness import WebHarness
    from runbox_desktop.media.jpeg_clip import JpegClip

_FILMED_TICKS_AT_ONCE = 10
_TICKS_AT_ONCE = 300
_LISTENING_SECONDS = 0.05
_COUNTDOWN_TICKS = 2 * RATE


class WebGame(RunningGame):
    """The page is loaded when it is first needed."""

    def __init__(self, harness: "WebHarness", take: Take, folder: Path, watch: Watch) -> None:
        self._harness, self._take, self._folder, self._watch = harness, take, folder, watch
        self._tape = harness.needed_tape(take)
        self._seconds = harness.seconds(take)
        self._until = time.monotonic() + self._seconds
        self._ending = ExitStack()
        self._tab: Tab | None = None
        self._plan: PagePlan | None = None
        self._tuning: dict[str, Value] = {}
        self._last: PageReport | None = None
        self._calls: list[tuple[Any, ...]] = []
        """What the page has been told since it loaded."""
        self._values_to_set: dict[str, Value] = {}
        self._samples = Samples()
        self._survey = SurveySoFar()
        self._clip: JpegClip | None = None
        self._is_sound = True
        """The tab can be used again, as nothing has failed or been given up."""
        self._was_cancelled = False

    def play_take(self) -> None:
        with self._explaining_faults():
            self._load()
            if self._take.pictures and not self._take.taping:
                # PyAV takes a while to load.
                from runbox_desktop.media.jpeg_clip import JpegClip

                self._clip = self._ending.enter_context(closing(JpegClip(self._folder / CLIP_NAMES[0], RATE)))
            if self._take.taping:
                self._let_person_play()
            else:
                self._play_tape()
            if self._clip:
                self._clip.finish()
            self._check_run()
        self._write_run()

    def play(self, ticks: int, inputs: Sequence[InputChange]) -> Played:
        self._until = time.monotonic() + self._seconds
        with self._explaining_faults():
            self._load()
            self._set_waiting_values()
            report = self._call("play", self._report.tick + ticks, for_the_page(inputs))
        if error := report.error:
            where = f"{error.file}:{error.line}" if error.file else ""
            raise ScriptError(error.sentence, self.log, what=error.what, where=where)
        return report.played.model_copy(update={"ended": self._why_it_ended()})

    def remember(self) -> None:
        with self._explaining_faults():
            self._call("remember")

    def go_back(self, bookmark: int) -> None:
        with self._explaining_faults():
            self._call("goBack", bookmark)

    def catch_up(self) -> None:
        """The page tells of each fault as it happens, so nothing is left to hear."""

    def finish(self) -> None:
        self.catch_up()

    def set_values(self, values: Mapping[str, Value]) -> None:
        self._values_to_set |= {self._harness.path_of(name): value for name, value in values.items()}

    def close(self) -> None:
        self._ending.close()

    @property
    def _report(self) -> PageReport:
        assert self._last
        return self._last

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._is_sound = False
            self._was_cancelled = not isinstance(error, GameFault | BrowserGone)
            if isinstance(error, BrowserGone):
                raise GameCrash(f"The browser stopped before the run was over: {error}.", self.log) from error
            raise

    def _waiting(self) -> None:
        self._watch.check_cancelled()
        if time.monotonic() > self._until:
            raise GameFault(
                f"The game timed out after {self._seconds:g} s. If it needs longer, raise “timeout” in runbox.toml."
            )

    def _load(self) -> None:
        if self._tab:
            return
        KEPT.enter()
        self._ending.callback(lambda: KEPT.leave(at_once=self._was_cancelled and not self._take.preview))
        self._plan = self._harness.plan_for(self._take, self._tape, self._watch)
        self._tuning = self._harness.values_served(self._plan.files) | self._take.tuning
        program = self._harness.program()
        if self._take.taping:
            browser = self._ending.enter_context(closing(Browser(program, self._plan.window)))
            self._tab = self._ending.enter_context(closing(browser.new_tab()))
        else:
            self._tab = tab = KEPT.take_tab(program)
            self._ending.callback(lambda: KEPT.keep_tab(program, tab) if self._is_sound else tab.close())
        self._last = page.load(self._tab, self._plan, self._waiting)

    def _call(self, *call: Any) -> PageReport:
        assert self._tab
        report = page.call(self._tab, self._waiting, *call)
        if not self._take.taping:
            self._calls.append(call)
        if report.reads_pixels:
            report = self._again_with_drawing()
        # Drawing is slow without a graphics card. So unless the game sets its time, only one that hangs is stopped.
        if "timeout" not in self._harness.game.model_fields_set:
            self._until = time.monotonic() + self._seconds
        self._last = report
        self.log = report.error.sentence if report.error else ""
        return report

    def _again_with_drawing(self) -> PageReport:
        """The game reads its own picture, so it only plays as it should if that is drawn."""
        assert self._tab
        self._harness.learnt.reads_pixels = True
        self._plan = self._harness.plan_for(self._take, self._tape, self._watch)
        report = page.load(self._tab, self._plan, self._waiting)
        for call in self._calls:
            report = page.call(self._tab, self._waiting, *call)
        return report

    def _set_waiting_values(self) -> None:
        if self._values_to_set:
            self._call("set", page.settings_of(self._values_to_set))
            self._values_to_set = {}

    def _play_tape(self) -> None:
        assert self._tape
        changes = changes_of(self._tape)
        if self._values_to_set:
            # A page often builds its world some ticks after it has loaded. Set before that, a value that is only read
            # then would seem to work on the running game.
            presses = (each.tick for each in changes if each.strength and each.tick >= self._tape.first_tick)
            self._play_until(min(next(presses, self._tape.first_tick), self._tape.ticks), changes)
            self._set_waiting_values()
        self._play_until(self._tape.ticks, changes)

    def _play_until(self, end: int, changes: list[InputChange]) -> None:
        assert self._tape
        ticks = [change.tick for change in changes]
        while self._report.tick < end and not self._report.left_for:
            done = self._report.tick
            is_filming = self._clip is not None and done >= self._tape.first_tick
            until = min(done + (_FILMED_TICKS_AT_ONCE if is_filming else _TICKS_AT_ONCE), end)
            if self._clip and not is_filming:
                until = min(until, self._tape.first_tick)
            inputs = for_the_page(changes[bisect_left(ticks, done) : bisect_left(ticks, until)])
            self._gather(self._call("play", until, inputs))
            while self._report.tick < until and not self._report.left_for:
                self._gather(self._call("play", until, []))
            self._waiting()
            self._watch.ticks(until, self._tape.ticks)

    def _gather(self, report: PageReport) -> None:
        assert self._tab
        self._samples.add(report.played)
        if report.survey:
            self._survey.add(report.survey)
        if self._clip:
            pictures = list(report.pictures)
            if report.screenshot:
                pictures.append(self._tab.screenshot(report.screenshot, self._waiting))
            for picture in pictures:
                self._clip.add(base64.b64decode(picture), report.played.picture_size)

    def _let_person_play(self) -> None:
        """Until they close the window. A tape is played first, and its last seconds at the game's own speed."""
        turn_at, last_inputs = 0, []
        if self._tape:
            turn_at, changes = self._tape.ticks, changes_of(self._tape)
            self._play_until(turn_at - _COUNTDOWN_TICKS, changes)
            last_inputs = for_the_page(each for each in changes if self._report.tick <= each.tick < turn_at)
        end = turn_at + MOST_TAPING_SECONDS * RATE
        try:
            self._gather(self._call("letPersonPlay", turn_at, last_inputs))
            while self._report.tick < end and not self._report.left_for:
                time.sleep(_LISTENING_SECONDS)
                self._waiting()
                self._gather(self._call("report"))
        except BrowserGone:
            return

    def _why_it_ended(self) -> str:
        return f"the page left for {self._report.left_for}" if self._report.left_for else ""

    def _check_run(self) -> None:
        assert self._plan
        report, tracks = self._report, self._harness.game.tracks
        self._harness.learnt.note(report, self._plan.files.loaded)
        cause = f" {report.error.sentence}" if report.error else ""
        if not self._samples.rows:
            raise GameFault(f"The page was closed or left before the run began.{cause} Check the tape, and its “from”.")
        missing = [path for name, path in tracks.items() if name not in report.found] + report.unset
        if missing and not self._take.survey:
            fix = cause or " Correct the path, or play for longer."
            raise GameFault(f"The game never had {some_of(missing)}.{fix}")
        if self._plan.upstream and self._plan.files.unplaced:
            raise GameFault(
                f"{some_of(sorted(self._plan.files.unplaced))} was not in what the server sent, so it can't be tried."
                f"{cause or ' Use a server that sends each script by itself, as Vite does.'}"
            )

    def _write_run(self) -> None:
        assert self._plan
        report, count, first = self._report, len(self._samples.rows), self._plan.start.first_tick
        inputs = input_tracks(self._tape) if self._tape and not self._take.taping else {}
        self._samples.write(self._folder, self._harness.game.tracks, inputs, with_projection=bool(report.view))
        result = {
            "frames": count,
            "passed": True,
            "reason": self._why_it_ended() or "the tape ended",
            "tick_rate": RATE,
            "capture_stride": 1,
            "capture_start": 0,
            "tuning": self._tuning,
            "picture_size": self._samples.picture_size,
            "events": [],
            "runbox_notes": {"version": 1, "warnings": _warnings_in(report)},
        }
        if report.view:
            result["view"] = report.view
        if first:
            result["from"] = first
        (self._folder / RESULT_NAME).write_text(json.dumps(result), "utf-8")
        if self._take.survey:
            survey = self._survey.whole(self._plan.files.loaded)
            (self._folder / SURVEY_NAME).write_text(survey.model_dump_json(), "utf-8")
        if self._take.taping:
            self._write_played(count)

    def _write_played(self, ticks: int) -> None:
        assert self._plan
        heard = list(map(as_taped, self._samples.heard))
        whole = tape_of(heard, ticks, lambda name: name == POINTER_AT)
        # The short one has the pointer only where it clicks. When a tape is played on, no replay shows if that will do.
        short = whole if self._tape else tape_of(heard, ticks, lambda _: False)
        for name, tape in zip(PLAYED_NAMES, (short, whole), strict=True):
            fields = {"ticks": ticks, "hold": tape.holds, "pointer": {"at": tape.pointer_at, "by": tape.pointer_by}}
            (self._folder / name).write_text(json.dumps(fields), "utf-8")
        if self._take.real_saves and self._plan.start.storage:
            saves.write_saves(self._folder / SAVES_NAME, self._plan.start.storage)


def _warnings_in(report: PageReport) -> list[dict[str, str]]:
    warnings = []
    if report.error:
        warnings.append({"code": "game-error", "message": report.error.sentence})
    if report.not_taped:
        message = f"A tape does not hold this, which was used: {some_of(report.not_taped)}."
        warnings.append({"code": "input-not-taped", "message": message})
    return warnings
