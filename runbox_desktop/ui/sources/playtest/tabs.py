"""The drawer's tabs for a playtest: its findings, and its playthroughs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.verdict import Ruling
from runbox_desktop.services import playtesting
from runbox_desktop.sources.playtest.files import Finding, Playthrough
from runbox_desktop.sources.playtest.items import (
    AGAIN,
    ENDINGS,
    PlaytestItem,
    PlaythroughItem,
    judged_as,
    playthrough_key,
)
from runbox_desktop.sources.playtest.proof.honesty import INPUT_CHANGED_NOTHING
from runbox_desktop.sources.playtest.report import report_of
from runbox_desktop.ui.common.table import Column, Table
from runbox_desktop.ui.common.widgets import STRETCH, ElidedLabel, Panel, button, column, label, row
from runbox_desktop.ui.dialogs.base import show_sheet
from runbox_desktop.ui.playback.synced_player import B
from runbox_desktop.ui.sources.playtest.report_view import ReportView
from runbox_desktop.ui.sources.playtest.running import Playtests
from runbox_desktop.ui.sources.view import Context, SourceTabs
from runbox_desktop.ui.state.notices import Notice

_SEVERITIES = ("high", "medium", "low")
_PLAYTHROUGHS: list[Column[Playthrough]] = [
    Column("Persona", lambda each: each.persona, numeric=False),
    Column("Seed", lambda each: str(each.seed), order=lambda each: (len(str(each.seed)), str(each.seed))),
    Column("Actions", lambda each: f"{each.actions:,}", order=lambda each: each.actions),
    Column("Screens", lambda each: f"{each.screens:,}", order=lambda each: each.screens),
    Column("Ended", lambda each: ENDINGS.get(each.ended, each.ended), numeric=False),
    Column("Where", lambda each: each.last, numeric=False),
]


def _select(table: Table[Any], chosen: object) -> None:
    for at, each in enumerate(table.rows):
        if each is chosen:
            table.selectRow(at)


class PlaytestTabs(SourceTabs):
    hides = ("Matched Events", "History")
    card_title = "Details"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session, self._slots, self._window = context.session, context.slots, context.window
        self._playtests = playtests = Playtests(context)
        self._item: PlaytestItem | None = None
        self._finding: Finding | None = None
        self._is_search = False
        self._commented: tuple[str, Finding] | None = None
        self.tally = ElidedLabel("title")
        self.warnings = label("", "warn", wrap=True)
        self.warnings.setContentsMargins(11, 0, 8, 4)
        self.cancel = button("Cancel", lambda: self._act(playtests.cancel), "small")
        self.resume = button("Resume", lambda: self._act(playtests.resume), "small")
        self.verify = button("Verify on This Build", lambda: self._act(playtests.verify), "small")
        self.report = button("Report", lambda: self._act(self._show_report), "small")
        self.findings: Table[Finding] = Table("Findings", sortable=True, color=self._tone)
        self.rulings: dict[Ruling, QPushButton] = {
            "confirmed": button("Confirm", partial(self._rule, "confirmed"), "small"),
            "dismissed": button("Dismiss", partial(self._rule, "dismissed"), "small"),
        }
        self.comment = QLineEdit(placeholderText="Comment on this finding")
        self.comment.setAccessibleName("Comment on the finding")
        self.playthroughs: Table[Playthrough] = Table("Playthroughs", sortable=True)
        self.to_a = button("Keep in A", self._keep_in_a, "small")
        self.again = [button("Replay on This Build", self._play_again, "small") for _ in range(2)]
        self.clip = button("Show Clip", lambda: self._act_on_finding(playtests.show_clip), "small")
        self.keep = button("Keep as Scenario…", lambda: self._act_on_finding(playtests.keep), "small")
        head = row(self.tally, self.cancel, self.resume, self.verify, self.report, margins=(11, 6, 8, 3))
        head.setStretchFactor(self.tally, 1)
        self._foot = Panel(
            row(self.clip, self.keep, *self.rulings.values(), self.comment, self.again[0], margins=(8, 4, 8, 5))
        )
        hint = label("A click loads one in B.", "dim")
        self.pages = {
            "Findings": Panel(column(head, self.warnings, self.findings, self._foot, spacing=0)),
            "Playthroughs": Panel(
                column(
                    row(hint, STRETCH, self.to_a, self.again[1], margins=(11, 6, 8, 3)), self.playthroughs, spacing=0
                )
            ),
        }
        for each in self.rulings.values():
            each.setCheckable(True)
        self.findings.chosen.connect(self._on_finding)
        self.playthroughs.chosen.connect(lambda entry: self._load(entry.name))
        self.comment.textEdited.connect(self._on_typed)
        for signal in (self.comment.editingFinished, self._session.leaving):
            signal.connect(self._save_comment)
        self.comment.returnPressed.connect(self.findings.setFocus)
        for signal in (self._slots.changed, self._session.scanned, self._session.judged, playtests.changed):
            signal.connect(self.refresh)

    def _act(self, act: Callable[[PlaytestItem], object]) -> None:
        if self._item:
            act(self._item)

    def _act_on_finding(self, act: Callable[[PlaytestItem, Finding], object]) -> None:
        self._save_comment()
        if self._item and self._finding:
            act(self._item, self._finding)

    def shows(self, page: QWidget) -> bool:
        return self.relevant and (page is self.pages["Findings"] or not self._is_search)

    def _ruling_on(self, finding: Finding) -> tuple[Ruling | None, str]:
        return (
            self._session.verdicts.ruling_on(judged_as(self._item.playtest.game, finding).key)
            if self._item
            else (None, "")
        )

    def _tone(self, finding: Finding) -> str:
        return "dim" if self._ruling_on(finding)[0] == "dismissed" or finding.verified == "gone" else "text"

    def refresh(self) -> None:
        loaded = self._slots.foremost
        found = self._session.catalog.runs.get(loaded.parent or loaded.key) if loaded else None
        self._item = item = found if isinstance(found, PlaytestItem) else None
        self.set_relevant(item is not None)
        if item is None:
            return
        if self._is_search != bool(item.playtest.search):
            self._is_search = not self._is_search
            self.changed.emit()
        working, playtest = self._playtests.works_on(item), item.playtest
        self.tally.setText(f"Playing: {item.tally}" if item.running else item.tally)
        self.warnings.setText("\n".join(playtest.warnings.values()))
        self.warnings.setVisible(bool(playtest.warnings))
        self.cancel.setVisible(working)
        self.resume.setVisible(not (working or item.running or playtest.finished))
        self.verify.setVisible(bool(playtest.findings) and not (working or item.running))
        has_playthrough = isinstance(self._slots.b, PlaythroughItem)
        self.to_a.setEnabled(has_playthrough)
        for each in self.again:
            each.setEnabled(has_playthrough and not working)
        self.playthroughs.show_rows(_PLAYTHROUGHS, [each for each in playtest.playthroughs if each.screens])
        self.findings.if_empty = "The personas ran into nothing." if playtest.finished else "Nothing so far."
        if INPUT_CHANGED_NOTHING in playtest.warnings:
            self.findings.if_empty = "The personas could not play this game."
        self.findings.show_rows(
            self._columns(playtest.findings),
            sorted(playtest.findings, key=lambda each: _SEVERITIES.index(each.severity)),
        )
        self._finding = next(
            (each for each in playtest.findings if self._finding and each.id == self._finding.id), None
        )
        if self._is_search and self._finding is None:
            self._finding = next(iter(self.findings.rows), None)
        self._show_tape_buttons(item)
        _select(self.findings, self._finding)
        _select(self.playthroughs, item.entry_of(loaded.name) if loaded else None)
        self._foot.setEnabled(self._finding is not None)
        ruling, comment = self._ruling_on(self._finding) if self._finding else (None, "")
        for name, each in self.rulings.items():
            each.setChecked(name == ruling)
        if not self._commented:
            self.comment.setText(comment)

    def _show_tape_buttons(self, item: PlaytestItem) -> None:
        is_recording = self._finding is not None and self._playtests.records(item, self._finding)
        self.clip.setText("Recording…" if is_recording else "Show Clip")
        self.clip.setEnabled(not is_recording)
        self.clip.setVisible(self._is_search)
        self.keep.setVisible(self._is_search)
        self.again[0].setVisible(not self._is_search)

    def _columns(self, findings: Sequence[Finding]) -> list[Column[Finding]]:
        def status(finding: Finding) -> str:
            return ", ".join(filter(None, (self._ruling_on(finding)[0] or finding.status, finding.verified)))

        numbers = {each.id: number for number, each in enumerate(findings, 1)}
        on_the_map: Column[Finding] = Column(
            "#", lambda each: str(numbers.get(each.id, "")), order=lambda each: numbers.get(each.id)
        )
        return [
            *([on_the_map] if self._is_search else []),
            Column("Kind", lambda each: each.kind, numeric=False),
            Column("Finding", lambda each: each.title, numeric=False),
            Column("Status", status, numeric=False),
            Column(
                "Presses" if self._is_search else "Actions",
                lambda each: str(len(each.repro)),
                order=lambda each: len(each.repro),
            ),
            Column("Met", lambda each: f"{len(each.seen_in)}×", order=lambda each: len(each.seen_in)),
            Column("Comment", lambda each: self._ruling_on(each)[1], numeric=False),
        ]

    def _get(self, key: str) -> Item | None:
        try:
            return self._session.catalog.get(key)
        except Refusal as refusal:
            self._session.notices.refuse(refusal, "playtest")
            return None

    def _load(self, name: str, step: int = 0) -> None:
        """Beside the playthrough that is in A, if there is one."""
        if self._item and (found := self._get(playthrough_key(Path(self._item.folder), name))):
            a = self._slots.a
            self._slots.set_pair(
                a if a and a.comparison_group == found.comparison_group and a.key != found.key else None, found
            )
            self._slots.go_in(B, min(step, found.frames))

    def _keep_in_a(self) -> None:
        self._slots.set_pair(self._slots.b, None)

    def _on_finding(self, finding: Finding) -> None:
        self._save_comment()
        self._finding = finding
        if finding.scenario is None:
            self._load(finding.replay, len(finding.repro) if finding.has_own_replay else finding.step)
        self.refresh()

    def _play_again(self) -> None:
        def show(key: str) -> None:
            self._slots.set_pair(self._get(key.removesuffix(AGAIN)), self._get(key))
            comparison = self._slots.comparison
            self._slots.player.go((comparison and comparison.first_divergence) or 0)

        if isinstance(loaded := self._slots.b, PlaythroughItem):
            self._playtests.play_again(loaded, show)

    def _rule(self, ruling: Ruling) -> None:
        self._save_comment()
        if self._item and (finding := self._finding):
            game = self._item.playtest.game
            # A second click takes the ruling off.
            new = None if self._ruling_on(finding)[0] == ruling else ruling
            self._session.judging.give(lambda judge: playtesting.rule(judge, game, finding, new))
        self.refresh()

    def _on_typed(self) -> None:
        if self._item and self._finding and not self._commented:
            self._commented = self._item.playtest.game, self._finding

    def _save_comment(self) -> None:
        def refused(refusal: Refusal) -> None:
            self._session.notices.tell(Notice(f"{refusal} Your comment was: {text}", error=True))

        text = self.comment.text().strip()
        about = self._commented
        self._commented = None
        if about:
            self._session.judging.give(lambda judge: playtesting.rule(judge, *about, None, text), refused=refused)

    def _show_report(self, item: PlaytestItem) -> None:
        view = ReportView(Path(item.folder), report_of(item, self._session.verdicts))
        show_sheet("Report", view, self._window, (860, 720))
