"""A project without runs shows the one step that gives it its first, and none of the panes that need a run."""

from PySide6.QtCore import QObject

from runbox_desktop.ui.frame import Frame, Stage
from runbox_desktop.ui.sidebar import Sidebar
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots
from runbox_desktop.ui.tune.pane import TunePane


class FirstStep(QObject):
    def __init__(self, session: Session, slots: Slots, frame: Frame, sidebar: Sidebar, tune: TunePane) -> None:
        super().__init__(frame)
        self._session, self._slots, self._frame, self._sidebar, self._tune = session, slots, frame, sidebar, tune
        self._stage: Stage = "all"
        self._is_skipped = False
        session.opened.connect(self._on_opened)
        for signal in (session.scanned, slots.changed, tune.changed):
            signal.connect(self._refresh)
        frame.drawer_revealed.connect(self.skip)

    def skip(self) -> None:
        """The person has asked for one of the hidden panes, such as the verdicts of runs that are gone."""
        if self._stage != "all":
            self._is_skipped = True
            self._refresh()

    def _on_opened(self) -> None:
        self._is_skipped = False
        self._sidebar.setCurrentIndex(0)
        self._refresh()

    def _wanted_stage(self) -> Stage:
        session = self._session
        has_content = session.catalog.runs or session.catalog.problems or any(self._slots.player.clips)
        if has_content or self._is_skipped or not session.is_scanned:
            return "all"
        return "set-up" if self._tune.is_setting_up and not self._is_ledger else "no runs"

    @property
    def _is_ledger(self) -> bool:
        return self._session.project is not None and self._session.project.is_ledger

    def _refresh(self) -> None:
        before, stage = self._stage, self._wanted_stage()
        self._stage = stage
        self._sidebar.tabBar().setVisible(stage != "set-up" and not self._is_ledger)
        if stage == before:
            return
        if stage != "all" and not self._is_ledger:
            self._sidebar.setCurrentWidget(self._tune)
        elif before == "set-up" and self._tune.is_setting_up and not self._tune.play_page.engine:
            # The project's own harness has written a run.
            self._sidebar.setCurrentIndex(0)
        self._frame.set_stage(stage)
