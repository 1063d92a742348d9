"""The drawer's page of how colleagues chose in a scenario."""

from functools import partial

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.verdicts.ballots import ballots_in, tally
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.ui.common.page import Cell, paragraph, table
from runbox_desktop.ui.drawer.linked_page import LinkedPage
from runbox_desktop.ui.sources.view import Context


class BallotsPage(LinkedPage):
    def __init__(self, context: Context) -> None:
        super().__init__("Ballots", context)

    def is_relevant(self, run: Item) -> bool:
        return bool(ballots_in(self._session.verdicts, run.group))

    def about(self, run: Item) -> str:
        ballots = ballots_in(self._session.verdicts, run.group)
        head = [Cell(each, "dim") for each in ("Colleague", "Run", "Won", "Lost", "Tied")]
        rows = [
            [Cell(each.by, bold=True), self._named(each.run), *map(Cell, map(str, each[2:]))] for each in tally(ballots)
        ]
        reasons = (paragraph(Cell(f"{each.summary}:", "dim"), each.note) for each in ballots if each.note)
        return table([head, *rows]) + "".join(reasons)

    def _named(self, judged: Judged) -> Cell:
        run = self._session.listed(judged)
        is_there = run is not None and not judged.differs_from(run)
        return (
            self.link(Cell(judged.label), partial(self._slots.pick, run))
            if run and is_there
            else Cell(judged.label, "dim")
        )
