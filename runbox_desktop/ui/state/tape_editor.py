"""The tape of the scenario in the bay, and the edits that are being made to it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import first_tick_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.run_data import RunData
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import Bar, bars_of, with_goal, without
from runbox_desktop.services.editing.open_tape import OpenTape
from runbox_desktop.system.files import file_stamp
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking


class TapeEditor(QObject):
    """During a blind choice and on a wall it has no tape. Unsaved edits wait until their scenario is back."""

    changed = Signal()
    finishing = Signal()
    """The edits are about to be saved or asked about, so a tick that is being typed must be taken now."""

    def __init__(self, session: Session, slots: Slots, tracking: Tracking, recording: RecordQueue) -> None:
        super().__init__(slots)
        self.harness: Harness | None = None
        self.file: OpenTape | None = None
        self.fault = ""
        """Why there is no `file`, if the scenario's tape can't be read."""
        self.selected: Bar | None = None
        self.added_inputs: list[str] = []
        """Those that have been given a lane to draw in."""
        self._slots, self._tracking, self._recording = slots, tracking, recording
        self._edited: dict[Path, OpenTape] = {}
        self._proposed: dict[Path, Goal] = {}
        self._dragged: Tape | None = None
        self._path: Path | None = None
        self._stamp: object = None
        for signal in (tracking.changed, slots.changed, session.project_file.changed):
            signal.connect(self._follow_bay)
        session.polled.connect(self._follow_file)

    @property
    def side(self) -> RunData | None:
        """The run that the tape is laid over. There is none unless the bay holds runs of one scenario."""
        sides = [side for side in self._tracking.sides if side]
        is_one_scenario = len({side.run.group for side in sides}) == 1
        return sides[0] if is_one_scenario and isinstance(sides[0].run, Run) else None

    @property
    def is_editing(self) -> bool:
        return self.file is not None and self.file.path in self._edited

    @property
    def is_dragging(self) -> bool:
        return self._dragged is not None

    @property
    def tape(self) -> Tape | None:
        """As it is shown, with a drag that is not over."""
        if self.file is None:
            return None
        return self._dragged or self.file.tape

    @property
    def proposal(self) -> Goal | None:
        """A goal that is offered after taping, and is not in the tape yet."""
        return self._proposed.get(self.file.path) if self.file and not self.file.tape.goal else None

    @property
    def goal(self) -> Goal | None:
        return self.proposal or (self.tape.goal if self.tape else None)

    @property
    def unsaved(self) -> list[OpenTape]:
        return [each for each in self._edited.values() if each.is_changed]

    @property
    def shift(self) -> int:
        """Add it to a tick of the timeline to get the tape's. A run begins at the `from` that it was recorded with."""
        side = self.side
        return first_tick_in(side.run.unknown) - side.offset if side and isinstance(side.run, Run) else 0

    @property
    def playhead(self) -> int:
        """As a tick of the tape."""
        return max(self._slots.player.showing.tick + self.shift, 0)

    def begin(self) -> None:
        if self.file:
            self._edited[self.file.path] = self.file
            if proposal := self.proposal:
                self.file.change(with_goal(self.file.tape, proposal))
            self._proposed.pop(self.file.path, None)
            self.changed.emit()

    def end(self, file: OpenTape) -> None:
        """Drops the edits that are not saved."""
        self._edited.pop(file.path, None)
        if file.path == self._path:
            self._read()

    def propose(self, path: Path, goal: Goal | None) -> None:
        if goal:
            self._proposed[path] = goal
        else:
            self._proposed.pop(path, None)
        self.changed.emit()

    def drag(self, tape: Tape | None) -> None:
        """Shows what letting go would give. None gives the drag up."""
        if self.is_editing and tape != self._dragged:
            self._dragged = tape
            self.changed.emit()

    def drop(self) -> None:
        if self._dragged:
            self.change(self._dragged)

    def change(self, tape: Tape) -> None:
        self._step(lambda file: file.change(tape))

    def change_file(self, file: OpenTape, tape: Tape) -> None:
        """For an edit that has taken a while, in which the bay may have moved on or the file been read again."""
        self._edited.setdefault(file.path, file).change_from(file, tape)
        self._read()

    def undo(self) -> None:
        self._step(OpenTape.undo)

    def redo(self) -> None:
        self._step(OpenTape.redo)

    def select(self, bar: Bar | None) -> None:
        self.selected = bar
        self.changed.emit()

    def delete_selected(self) -> None:
        if self.file and self.selected and not self.is_dragging:
            self.change(without(self.file.tape, self.selected))

    def add_input(self, name: str) -> None:
        self.added_inputs.append(name)
        self.changed.emit()

    def _step(self, step: Callable[[OpenTape], None]) -> None:
        if not (self.file and self.is_editing):
            return
        self._dragged = None
        step(self.file)
        if self.selected and self.selected not in bars_of(self.file.tape, self.selected.name):
            self.selected = None
        self.changed.emit()

    def _follow_bay(self) -> None:
        side = self.side
        if side is None and self._tracking.reading and self._is_same_scenario_coming():
            return
        self.harness = self._recording.recorder_of(side.run.game) if side else None
        path = self.harness.tape_path(side.run.group[1]) if self.harness and side else None
        if path == self._path:
            self.changed.emit()
            return
        self._path = path
        self._edited = {each.path: each for each in self.unsaved}
        self._read()

    def _is_same_scenario_coming(self) -> bool:
        runs = [run for run in self._slots.pair if run]
        if not (runs and self.harness and self._path) or self._slots.wall:
            return False
        return all(run.group == (self.harness.name, self._path.stem) for run in runs)

    def _follow_file(self) -> None:
        """An edit that is made outside is shown at once, unless there are unsaved ones here."""
        file, path = self.file, self._path
        if path is None or file_stamp(path) == self._stamp or self.is_dragging or (file and file.is_changed):
            return
        self._stamp = file_stamp(path)
        with suppress(Refusal):
            fresh = OpenTape(path)
            if file and fresh.text == file.text:
                return
            if self.is_editing:
                self._edited[path] = fresh
        self._read()

    def _read(self) -> None:
        path = self._path
        self.file = self.selected = self._dragged = None
        self.fault = ""
        self.added_inputs = []
        if path in self._edited:
            self.file = self._edited[path]
        elif path:
            self._stamp = file_stamp(path)
            try:
                self.file = OpenTape(path)
            except Refusal as refusal:
                self.fault = str(refusal)
        self.changed.emit()
