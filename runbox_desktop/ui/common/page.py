"""A read-only page of tables. All text that goes into it is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from runbox_desktop.ui.common import theme

_MOST_CHARACTERS = 2000
_LONGEST_WORD = 16


class Cell(NamedTuple):
    text: str
    color: str = "text"
    """The name of one of the theme's colours."""
    bold: bool = False
    link: str | None = None
    size: str = "medium"
    breaks: bool = False
    """It may take two lines, even if it is short."""


def span(cell: Cell | str) -> str:
    text, color, bold, link, size, breaks = Cell(cell) if isinstance(cell, str) else cell
    # Qt would break a short name in the middle to save a column a few pixels.
    whole = len(text) <= 24 and "\n" not in text and not (breaks and len(text) > 12)
    text = escape(text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…").replace("\n", "<br>")
    style = f"color:{getattr(theme.colors(), color)};font-weight:{600 if bold else 400};font-size:{size}"
    if whole:
        style += ";white-space:pre"
    if link is None:
        return f"<span style='{style}'>{text}</span>"
    return f"<a href='go:{escape(link)}' style='{style}'>{text}</a>"


def paragraph(*cells: Cell | str, above: int = 4) -> str:
    return f"<p style='margin:{above}px 0 0 0'>{' '.join(map(span, cells))}</p>"


def heading(text: str) -> str:
    return paragraph(Cell(text, "dim", bold=True), above=8)


def _is_a_word(cell: Cell | str) -> bool:
    text = cell if isinstance(cell, str) else cell.text
    return len(text) <= _LONGEST_WORD and len(text.split()) == 1


def table(rows: Iterable[Sequence[Cell | str]], *, numeric: bool = False) -> str:
    """With `numeric` it fills the width, and later columns are set to the right, and a lone cell spans them."""

    def line(cells: Sequence[Cell | str]) -> str:
        alone = numeric and len(cells) == 1
        above = 8 if alone and isinstance(cells[0], Cell) and cells[0].bold and cells[0].color == "dim" else 2
        spanning = "colspan=4 " if alone else ""
        first = f"<td {spanning}style='padding:{above}px {0 if numeric else 10}px 1px 0'>"
        right = "<td align='right' style='padding:2px 0 1px 6px;white-space:pre'>"
        if numeric:
            # Here a name may break, as a number that was pushed out of sight in part would read as another.
            opening = [first, *[right] * len(cells[1:])]
        else:
            opening = [first.replace("'>", ";white-space:pre'>") if _is_a_word(cell) else first for cell in cells]
        return "<tr>" + "".join(f"{tag}{span(cell)}</td>" for tag, cell in zip(opening, cells, strict=True)) + "</tr>"

    width = "width=99%" if numeric else ""
    return f"<table cellspacing='0' {width}>{''.join(map(line, rows))}</table>"


def columns(blocks: Sequence[str], count: int) -> str:
    """Blocks in so many columns, each going to the shortest so far."""
    stacks = [""] * max(min(count, len(blocks)), 1)
    for block in blocks:
        heights = [stack.count("<tr>") + 2 * stack.count("<p") for stack in stacks]
        stacks[heights.index(min(heights))] += block
    cells = "".join(
        f"<td valign='top' width='{100 // len(stacks)}%' style='padding:7px 18px 0 0'>{stack}</td>" for stack in stacks
    )
    return f"<table width='99%' cellspacing='0'><tr>{cells}</tr></table>"


class Page(QTextBrowser):
    followed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self._html = ""
        self.setAccessibleName(name)
        self.setFont(theme.font())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.document().setDocumentMargin(11)
        self.anchorClicked.connect(self._on_link)

    def compose(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        markup = self.compose()
        if markup != self._html:
            self._html = markup
            scrolled = self.verticalScrollBar().value()
            self.setHtml(markup)
            self.verticalScrollBar().setValue(scrolled)

    def event(self, event: QEvent) -> bool:
        # The arrow keys stay with the bay after a click here.
        if event.type() == QEvent.Type.ShortcutOverride:
            return False
        return super().event(event)

    def _on_link(self, url: QUrl) -> None:
        self.followed.emit(url.path())
