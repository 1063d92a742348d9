"""What `runbox check` finds, kept up to date while the tab is on screen."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from runbox_desktop.services.comparing.checking import Checker, CheckRemark
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import Panel, column, label
from runbox_desktop.ui.jobs import Job, Jobs
from runbox_desktop.ui.playback.priority import lower_this_thread
from runbox_desktop.ui.state.session import Session


class Findings(Panel):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._checker = session, Checker()
        self._jobs = Jobs("check", 1, self)
        self._job: Job | None = None
        self.table: Table[CheckRemark] = Table(
            "Findings", sortable=True, color=lambda each: "bad" if each.level == "error" else "text"
        )
        self.detail = label(role="dim", wrap=True)
        self.detail.setMargin(8)
        self.setLayout(column(self.table, self.detail, spacing=0))
        self.table.chosen.connect(self._on_chosen)
        for signal in (session.scanned, session.preferences.changed, session.judged):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self._job:
            self._job.cancel()
        if not self.isVisible():
            return
        session = self._session
        catalog, verdicts = session.catalog, session.verdicts
        settings = {game: session.game_setting(game) for game, _ in catalog.scenarios}

        def work(job: Job) -> list[CheckRemark]:
            progress = self._jobs.progress(
                job, lambda done: self.detail.setText(f"Checking every run and clip… {done} %")
            )
            lower_this_thread()
            return self._checker.check(catalog, verdicts, settings.__getitem__, progress)

        self.table.if_empty = ""
        self._job = self._jobs.start(work, self._show, session.notices.refuse)

    def _show(self, findings: list[CheckRemark]) -> None:
        columns: list[Column[CheckRemark]] = [
            Column("Level", lambda each: each.level, numeric=False),
            Column("Code", lambda each: each.code, numeric=False),
            Column("Run", lambda each: each.key, numeric=False),
            Column("What", lambda each: each.message, numeric=False),
        ]
        self.table.if_empty = "Nothing is wrong with these runs."
        self.table.show_rows(columns, findings)
        self.detail.setText("Click a finding for its fix." if findings else "")

    def _on_chosen(self, finding: CheckRemark) -> None:
        self.detail.setText(f"{finding.message} {finding.fix}")
        self.chosen.emit(finding.key)
