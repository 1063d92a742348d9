"""The leeway of a run that has been recorded, found one timing at a time."""

from runbox_desktop.core.presses.presses import FURTHEST
from runbox_desktop.core.runs.extras import moves_in, tape_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.core.tracks.tracks import first_differences
from runbox_desktop.games.checkout import source_of
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.presentation.timing_words import RunLeeway
from runbox_desktop.services.previews.previewer import CheckCancelled, Previewer
from runbox_desktop.services.timing.timings import LEEWAY_BUDGET, Timings, has_missed


def is_of_tape(run: Run, tape: Tape) -> bool:
    """A run that does not name its tape may be of this one. The first step of a search finds out."""
    return tape_in(run.unknown) in (None, tape.mark)


class LeewaySearch:
    """Its steps may be taken on any thread, one at a time. One that is cancelled is taken again."""

    def __init__(self, harness: Harness, side: RunData, tape: Tape, ignored_tracks: tuple[str, ...]) -> None:
        assert isinstance(side.run, Run)
        self.is_done = False
        self._side, self._ignored = side, ignored_tracks
        self._source = side.run.source
        start = harness.start(side.run)
        as_taped = Timings(harness, Take(side.run.group[1], start.tuning, start.label, start.seed, tape=tape))
        self._timings = Timings(harness, as_taped.take_of(as_taped.presses.timing_of(moves_in(side.run.unknown))))
        self._checked_with: Previewer | None = None
        self._budget = 0

    def step(self, previewer: Previewer, check: CheckCancelled) -> RunLeeway:
        # The game may have been changed while the search was paused.
        if previewer is not self._checked_with:
            if why_none := self._why_none(previewer, check):
                self.is_done = True
                return RunLeeway(why_none=why_none)
            self._checked_with = previewer
        bands = self._timings.bands(previewer, check, self._budget + 1)
        self._budget += 1
        self.is_done = all(band.is_complete for band in bands) or self._budget >= LEEWAY_BUDGET
        return RunLeeway(bands, "" if bands else f"has no press that can be moved by up to {FURTHEST} ticks.")

    def _why_none(self, previewer: Previewer, check: CheckCancelled) -> str:
        # Other code can play this timing the same, and yet be more or less forgiving.
        recorded, present = self._source, source_of(previewer.project.folder)
        if recorded and (recorded.at or (present and not present.commit.startswith(recorded.commit))):
            return "is of another commit than the game as it is now."
        preview = self._timings.play_as_taped(previewer, check)
        assert preview.data
        now, then = preview.data, self._side
        if first_differences(then.tracks, now.tracks, 0, self._ignored) or _events_of(now) != _events_of(then):
            return "plays otherwise in the game as it is now. Record it again."
        return "misses the goal." if has_missed(preview) else ""


def _events_of(data: RunData) -> list[tuple[int, str]]:
    return [(event.tick, event.name) for event in data.run.events]
