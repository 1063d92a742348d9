"""The gate at the foot of the runs: its button, its progress and its results. Only a project with approvals has it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar

from runbox_desktop.core.text import some_of
from runbox_desktop.presentation.numbers import short_time
from runbox_desktop.presentation.wording import feel_change_text
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.page import Cell, Page, paragraph
from runbox_desktop.ui.common.widgets import ElidedLabel, Panel, button, column, row
from runbox_desktop.ui.state.gate_run import GateRun
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots

_BAR_STEPS = 1000
_MOST_HEIGHT = 200
_MOST_CHANGES = 2
_COLORS = {"same": "good", "changed": "warn", "unstable": "bad", "failed": "bad"}


class GateResults(Page):
    """A scenario's name is a link, which loads the approved run beside the new one."""

    def __init__(self, gate: GateRun, session: Session, slots: Slots) -> None:
        super().__init__("The gate's results")
        self._gate, self._session, self._slots = gate, session, slots
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(6)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.followed.connect(self._load)

    def compose(self) -> str:
        results, parts = self._gate.results, []
        has_several_games = len({each.game for each in results}) > 1
        for at, result in sorted(enumerate(results), key=lambda each: each[1].state == "same"):
            name = Cell(result.title if has_several_games else result.scenario, bold=True)
            if result.run:
                name = name._replace(link=str(at))
            if result.run and result.state != "same" and self._session.approvals.is_approved(result.run):
                parts.append(paragraph(name, Cell("approved anew", "good")))
                continue
            parts.append(paragraph(name, Cell(result.state, _COLORS[result.state])))
            lines = [*(result.reason or "").splitlines(), *map(feel_change_text, result.changes[:_MOST_CHANGES])]
            if len(result.changes) > _MOST_CHANGES:
                lines.append(f"and {len(result.changes) - _MOST_CHANGES:,} more")
            parts += [paragraph(Cell(line, "dim", breaks=True), above=1) for line in lines]
        remarks = [*self._not_compared(), *self._gate.remarks]
        if results and self._gate.finished_at:
            remarks.append(f"Checked at {short_time(self._gate.finished_at)}.")
        return "".join(parts + [paragraph(Cell(remark, "dim"), above=8) for remark in remarks])

    def _not_compared(self) -> list[str]:
        """What holds for several scenarios is said once."""
        results = self._gate.results
        lines = []
        for phrase in dict.fromkeys(phrase for each in results for phrase in each.not_compared):
            names = [each.scenario for each in results if phrase in each.not_compared]
            where = "" if len(names) == len(results) else f" in {some_of(names)}"
            lines.append(f"Not compared{where}: {phrase}.")
        return lines

    def _fit(self) -> None:
        self.setFixedHeight(min(round(self.document().size().height()) + 6, _MOST_HEIGHT))

    def _load(self, link: str) -> None:
        if run := self._gate.results[int(link)].run:
            self._slots.compare_with_approved(self._session.catalog.runs.get(run.key, run))


class GateStrip(Panel):
    def __init__(self, gate: GateRun, session: Session, slots: Slots, actions: Actions) -> None:
        super().__init__()
        self._gate, self._session, self._slots = gate, session, slots
        self._action = actions["gate"]
        self.status = ElidedLabel("dim")
        self.run = button("Run the Gate", self._action.trigger, "small")
        self.run.setToolTip("Record each approved scenario, and check that it still plays as it did")
        self.stop = button("Cancel", gate.clear, "corner")
        self._bar = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self.results = GateResults(gate, session, slots)
        head = row(self.status, self.stop)
        head.setStretchFactor(self.status, 1)
        self.setLayout(column(head, self._bar, self.results, self.run, margins=(8, 2, 8, 6), spacing=4))
        for signal in (gate.changed, session.approvals.changed, session.opened, slots.changed):
            signal.connect(self._refresh)
        self.hide()
        self._refresh()

    def _refresh(self) -> None:
        gate = self._gate
        has_approvals = self._session.approvals.has_any
        self._action.setVisible(has_approvals)
        self.setVisible((has_approvals or gate.is_running) and not self._slots.blind)
        if gate.is_running:
            self.status.setText(f"{gate.step}…")
        elif gate.results:
            same = sum(each.state == "same" for each in gate.results)
            self.status.setText(f"{same} of {len(gate.results)} the same")
        self.stop.setText("Cancel" if gate.is_running else "Close")
        self.stop.setAccessibleName(self.stop.text())
        for part in (self.status, self.stop):
            part.setVisible(gate.is_running or bool(gate.results))
        self._bar.setVisible(gate.is_running)
        self._bar.setValue(round(gate.share * _BAR_STEPS))
        self.run.setVisible(not gate.is_running)
        self.results.setVisible(bool(gate.results))
        self.results.refresh()
