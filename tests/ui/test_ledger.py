import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from runbox_desktop.ui.common import theme
from runbox_desktop.ui.sources.ledger.grid import grid_box
from tests.sources.ledger.rows import lines, row
from tests.ui.driver import pixels_of


@pytest.fixture
def path(tmp_path):
    (tmp_path / "prompt.md").write_text("<b>Solve it</b>")
    rows = (
        row("dirty", levels=3, memory_tainted=True, memory_tainted_reason="read its notes"),
        row("search", tier="cheap", minute=1, model_config=None, transcript=None),
        row("one", minute=2, cost=1.0),
        row(
            "two",
            levels=3,
            minute=3,
            cost=2.5,
            prompt_file="prompt.md",
            solution_file="gone.json",
            outcome={"actions": [[1], [6, 50, 5], [6]]},
        ),
    )
    (tmp_path / "runs.jsonl").write_bytes(lines(*rows))
    return tmp_path / "runs.jsonl"


@pytest.fixture
def app(launch, path):
    return launch(path)


def test_the_tree_the_overview_and_a_new_line(app, path):
    assert app.listed() == ["g1", "agent", "two", "one", "dirty", "cheap", "search"]
    overview = app.overview
    app.until(lambda: overview.headline.text() == "Bank: 3 of 3 levels, 1 full game")
    assert overview.cost.text() == "Cost: $3.50 reported, — estimated, 2 unknown"
    with path.open("ab") as file:
        file.write(lines(row("late", "g2", 2, 7, minute=9)))
    app.until(lambda: overview.headline.text() == "Bank: 5 of 10 levels, 1 full game" and "late" in app.listed())
    assert overview.chart.plot.lines["bank"].getData()[1].tolist() == [1, 1, 3, 3, 5]


@pytest.mark.parametrize(
    ("facet", "value", "left"),
    [
        ("tainted", "yes", ["dirty"]),
        ("solved", "no", ["one", "search"]),
        ("tier", "cheap", ["search"]),
        ("model", "m1", ["two", "one", "dirty"]),
    ],
)
def test_filters(app, facet, value, left):
    app.tree.filter.facets.aboutToShow.emit()
    app.pick_from(next(each.menu() for each in app.tree.filter.facets.actions() if each.text() == facet), value)
    assert [name for name in app.listed() if name not in ("g1", "agent", "cheap")] == left


def test_two_attempts_are_stepped_with_their_clicks_on_the_grid(app):
    assert app.labels == ["one", "two"]
    text = " ".join(app.deltas.split())
    assert all(words in text for words in ("first differ at action 2", "levels 1 3 +2", "$1.00 $2.50 +$1.50"))
    app.press("E")
    screen = pixels_of(app.canvas.grab().toImage())
    for slot, (x, y) in enumerate(((10, 20), (50, 5))):
        grid = grid_box(app.canvas.arrangement.places[slot].frame)
        cell = grid.width() / 64
        painted = screen[int(grid.top() + (y + 0.5) * cell), int(grid.left() + (x + 0.5) * cell)]
        assert bytes(painted).hex() == theme.colors().slot(slot)[1:]


def test_entries_of_any_tier_are_judged_but_not_a_tainted_one(app, path, runbox):
    app.click_row("g1/cheap/g1__search", slot=0)
    app.choose("b")
    runbox.project = path
    assert [run["run_id"] for run in runbox("preferred")["runs"]] == ["g1__two"]
    app.click_row("g1/agent/g1__dirty")
    assert (
        "is tainted" in app.status,
        app.verdict.choices["b"].isEnabled(),
    ) == (
        True,
        False,
    )
    assert "read its notes" in app.card


def test_a_file_opens_as_text_and_a_missing_one_is_named(app):
    card = app.drawer.card
    assert "missing: gone.json" in card.toPlainText()
    card.anchorClicked.emit(QUrl(card.document().find("prompt.md").charFormat().anchorHref()))
    assert app.window.findChild(QDialog).findChild(QPlainTextEdit).toPlainText() == "<b>Solve it</b>"
