"""The drawer's page of questions that wait."""

from functools import partial

from runbox_desktop.core.runs.item import Item
from runbox_desktop.presentation.numbers import short_time
from runbox_desktop.services.verdicts.inbox import Queued
from runbox_desktop.ui.activities.inbox import OpenInbox
from runbox_desktop.ui.common.page import Cell, table
from runbox_desktop.ui.drawer.linked_page import LinkedPage
from runbox_desktop.ui.sources.view import Context


class InboxPage(LinkedPage):
    def __init__(self, context: Context, inbox: OpenInbox) -> None:
        super().__init__("Inbox", context)
        self._inbox = inbox
        inbox.changed.connect(self._update)

    def is_relevant(self, run: Item) -> bool:
        return bool(self._inbox.waiting)

    def about(self, run: Item) -> str:
        return table(list(map(self._row, self._inbox.waiting)))

    def _row(self, question: Queued) -> tuple[Cell, ...]:
        about = f"{len(question.runs)} runs of {question.runs[0].key.rpartition('/')[0]}"
        if question.blind:
            about += ", blind"
        answer = self.link(Cell("Answer", "a", bold=True), partial(self._inbox.take, question))
        return (
            answer if self._inbox.can_show(question) else Cell("Its runs are gone", "warn"),
            Cell(question.text[:200]),
            Cell(f"{about} · {short_time(question.asked_at)}", "dim"),
            self.link(Cell("decline", "faint"), partial(self._inbox.decline, question)),
        )
