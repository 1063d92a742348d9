"""How a pick came out."""

from runbox_desktop.ui.common.page import Cell, Page, paragraph, table
from runbox_desktop.ui.state.session import Session
from runbox_desktop.ui.state.slots import Slots


class Standings(Page):
    def __init__(self, session: Session, slots: Slots) -> None:
        super().__init__("Standings")
        self._session, self._slots, self._pick = session, slots, ""
        session.judged.connect(self.refresh)
        slots.changed.connect(self.refresh)
        self.followed.connect(self._load)

    def show_pick(self, pick: str) -> None:
        self._pick = pick
        self.refresh()

    def compose(self) -> str:
        pick = self._session.verdicts.pick(self._pick)
        if pick is None or not pick.finished:
            return paragraph(Cell("The standings appear when the pick is over.", "dim"))
        title = (
            f"“{pick.winner.label}” wins, and is liked."
            if pick.winner
            else "The last two were no different, so none is newly liked."
        )
        rows = [
            (
                Cell(each.run.label, bold=True, link=str(pick.start.runs.index(each.run))),
                each.outcome,
                Cell(
                    "chosen over " + ", ".join(f"“{run.label}”" for run in each.chosen_over)
                    if each.chosen_over
                    else "",
                    "dim",
                ),
            )
            for each in pick.placings
        ]
        caveat = "Runs that never met are not ranked: any of them may be the second best."
        return paragraph(Cell(title, bold=True, size="large"), above=0) + paragraph(Cell(caveat, "dim")) + table(rows)

    def _load(self, link: str) -> None:
        pick = self._session.verdicts.pick(self._pick)
        if pick and (run := self._session.listed(pick.start.runs[int(link)])):
            self._slots.pick(run)
