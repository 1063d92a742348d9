"""The bay: its parts made, and told which runs they show. The frame places the bar and the timeline."""

from functools import partial

from PySide6.QtCore import QPoint

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.verdicts.best import is_best
from runbox_desktop.presentation.numbers import amount, short_time
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.bay.aligning import Aligning
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.controls import PlaybackControls
from runbox_desktop.ui.bay.differences import Differences
from runbox_desktop.ui.bay.legend import Legend
from runbox_desktop.ui.bay.marking import Marking
from runbox_desktop.ui.bay.reading_menu import ask_for_reading
from runbox_desktop.ui.bay.renderer import Caption
from runbox_desktop.ui.bay.sound_menu import SoundMenu
from runbox_desktop.ui.bay.strobing import Strobing
from runbox_desktop.ui.bay.timeline import Timeline
from runbox_desktop.ui.bay.view_menu import ViewMenu
from runbox_desktop.ui.common.widgets import Panel, chip, column, row, tool
from runbox_desktop.ui.playback.speaker import Speaker
from runbox_desktop.ui.playback.synced_player import A, B
from runbox_desktop.ui.state.leads import Leads
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.state.tracking import Tracking


class BayPane(Panel):
    def __init__(self, session: Session, slots: Slots, tracking: Tracking, actions: Actions) -> None:
        super().__init__()
        self._session, self._slots, self._actions = session, slots, actions
        player = slots.player
        self.marking = Marking(session, slots, self)
        self.canvas = Canvas(player, self.marking, [tool(actions["eject-a"]), tool(actions["eject-b"])])
        self.leads = Leads(session, self)
        self.leads.changed.connect(self.canvas.update)
        self.timeline = Timeline(player, self.marking)
        self.controls = PlaybackControls(player, self.marking, actions)
        self.legend = Legend(self.marking)
        self.views = ViewMenu(session, player, self.canvas, actions)
        self.aligning = Aligning(session, slots, actions)
        self.differences = Differences(player, self)
        self.strobing = Strobing(player, tracking, self.canvas)
        self.speaker = Speaker(player, self)
        self.sound = SoundMenu(self.speaker, tracking, actions)
        self.wall = chip("Leave the wall", lambda: slots.show_wall(()))
        self.wall.setText("Wall")
        self.canvas.caption, self.timeline.badge = self._caption, self._side_of
        self.bar = Panel(
            row(
                *(self.controls, self.sound, 6, self.legend, self.wall, self.views, self.aligning),
                *(tool(actions["swap"]), 6, self.controls.position),
                margins=(6, 2, 12, 3),
                spacing=4,
            )
        )
        self.setLayout(column(self.canvas))
        actions.bind(
            {
                "first-picture": self.differences.go_to_first,
                "timeline-in": partial(self.timeline.zoom_by, 2),
                "timeline-out": partial(self.timeline.zoom_by, -2),
            }
        )
        self.differences.noticed.connect(session.notices.tell)
        self.differences.changed.connect(lambda: self.timeline.set_levels(self.differences.levels))
        actions.bind({"swap": slots.swap, "eject-a": partial(slots.eject, A), "eject-b": partial(slots.eject, B)})
        self.canvas.slot_clicked.connect(self._on_clicked)
        self.canvas.warning_clicked.connect(self._on_warning)
        self.canvas.dropped.connect(self._on_dropped)
        self.controls.tick.finished.connect(self.canvas.setFocus)
        for signal in (slots.changed, session.scanned, session.judged, session.opened, session.approvals.changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def busy(self) -> bool:
        player = self._slots.player
        return not (player.full and player.preparation.idle and self.differences.done) or self.strobing.busy

    def shut_down(self) -> None:
        self._slots.player.close()
        self.differences.close()

    def _on_dropped(self, slot: int, key: str) -> None:
        if run := self._session.catalog.runs.get(key):
            self._slots.put(slot, run)

    def _on_warning(self, slot: int, at: QPoint) -> None:
        if clip_player := self._slots.player.clips[slot]:
            ask_for_reading(self._session, clip_player.run, clip_player.timebase, self, at)

    def _on_clicked(self, slot: int, side: int) -> None:
        if self._slots.wall:
            self._slots.send(side, self._slots.wall[slot])

    def _side_of(self, slot: int) -> int | None:
        wall = self._slots.wall
        return next(iter(self._slots.slots_of(wall[slot].key)), None) if slot < len(wall) else slot

    def _caption(self, slot: int, run: Item) -> Caption:
        if self._slots.blind:
            return Caption("", badge=slot)
        return Caption(run.label, " · ".join(self._details(run)), ", ".join(self._alarms(run)), self._side_of(slot))

    def _details(self, run: Item) -> list[str]:
        session, details = self._session, []
        if is_best(session.verdicts, run):
            details.append("best")
        if session.verdicts.is_baseline(run):
            details.append("baseline")
        if session.approvals.is_approved(run):
            details.append("approved")
        listed = session.catalog.runs.get(run.key)
        if listed and listed.kept:
            details.append("kept")
        details.append(amount(self.leads.of(run).value) if self._slots.wall else short_time(run.run_at))
        if isinstance(run, Run) and run.source and not self._slots.wall:
            details.append(run.source.caption)
        return details

    def _alarms(self, run: Item) -> list[str]:
        session, alarms = self._session, []
        if run.alarming:
            alarms.append(run.status)
        never_listed = run.parent is not None or (isinstance(run, Run) and run.is_approved_copy)
        if session.is_scanned and run.key not in session.catalog.runs and not never_listed:
            alarms.append("deleted")
        if session.approvals.changes_in(run):
            alarms.append("feel changed")
        return alarms

    def _refresh(self) -> None:
        session, blind = self._session, self._slots.blind
        a, b = self._slots.pair
        loaded = any(self._slots.player.clips)
        self._actions.enable(bool(a or b or blind), "swap")
        self._actions.enable(bool(a), "eject-a")
        self._actions.enable(bool(b), "eject-b")
        # Batches have no time to move through, and their charts can use the room.
        timeless = loaded and not any(run and run.frames for run in self._slots.player.runs)
        for part in (self.timeline, self.controls, self.controls.position):
            part.setVisible(not timeless)
        self.wall.setVisible(bool(self._slots.wall))
        if session.project is None or (session.catalog.runs and session.is_scanned):
            if_empty = ""
        elif session.is_scanned and session.project.is_ledger:
            if_empty = "The ledger has no entries yet. They appear as they are written."
        elif session.is_scanned and session.project_file.file.games:
            if_empty = "There are no runs yet. Click Record in the Tune tab, and the first one plays here."
        elif session.is_scanned:
            if_empty = "There are no runs yet. The Tune tab sets the game up."
        else:
            if_empty = "Reading runs…"
        captions = [self._caption(slot, run) if run else None for slot, run in enumerate(self._slots.player.runs)]
        renderer = self.canvas.renderer
        if (captions, if_empty, blind) != (renderer.captions, self.canvas.if_empty, renderer.blind):
            self.canvas.if_empty, renderer.blind = if_empty, blind
            self.canvas.restyle()
            self.timeline.restyle()
