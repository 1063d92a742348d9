"""A key never works on a pane that can't be seen."""

import pytest

from runbox_desktop.ui.dialogs.relink import RelinkDialog
from runbox_desktop.ui.state.notices import Notice
from tests.kit import write_run


@pytest.fixture(autouse=True)
def runs(project):
    for minute, (speed, gravity) in enumerate(((1, 9), (2, 9), (2, 7))):
        write_run(project, f"g/s/{minute}", minute=minute, tuning={"fixed": 0, "speed": speed, "gravity": gravity})


def in_sight(widget):
    return not widget.visibleRegion().isEmpty()


@pytest.mark.parametrize("hidden_by", ["V", "dragging"])
def test_a_key_brings_its_pane_back(launch, hidden_by):
    app = launch()
    frame = app.window.frame
    for key, wanted in (("/", app.tree.filter), ("Ctrl+Y", app.drawer.history), ("Ctrl+J", app.drawer.log)):
        if hidden_by == "V":
            app.press("V")
        else:
            frame.across.setSizes([0, 1000, 0])
            frame.middle.setSizes([1000, 0])
        app.until(lambda wanted=wanted: not in_sight(wanted))
        assert in_sight(app.verdict.status)
        app.press(key)
        app.until(lambda wanted=wanted: in_sight(wanted))
        app.press("Esc")


def test_escape_clears_the_filter_and_leaves_the_wall(launch):
    app = launch()
    app.press("/", "X", "Esc")
    assert (app.tree.filter.text(), app.window.focusWidget()) == ("", app.canvas)
    app.slots.show_wall(list(app.session.catalog.runs.values()))
    app.press("Esc")
    assert (app.slots.wall, app.labels) == ([], ["1", "2"])


def test_the_room_that_a_table_takes_is_not_remembered(launch):
    app = launch()
    own = app.window.frame.middle.sizes()
    app.press("Ctrl+Y")
    assert app.window.frame.middle.sizes() != own
    app.close()
    assert launch().window.frame.middle.sizes() == pytest.approx(own, abs=30)


def test_history_begins_with_the_value_that_was_changed_last(launch):
    app = launch()
    app.press("Ctrl+Y")
    columns = app.drawer.history.table.model().columns
    assert [each.title for each in columns[:4]] == ["Run", "gravity", "speed", "jump to land, x"]


def test_only_errors_outlast_a_change_of_project(launch):
    app = launch()
    app.session.notices.tell(Notice("In passing.", topic="one"))
    app.session.notices.tell(Notice("Not saved.", error=True, topic="other"))
    app.session.open(app.session.project)
    assert app.notices == "Not saved."


def test_the_card_follows_a_run_that_is_loaded_from_elsewhere(launch):
    app = launch()
    app.slots.pick(app.session.catalog.runs["g/s/0"])
    assert "g/s/0" in app.card


def test_relink_chooses_nothing_without_a_run_in_common(launch, project, runbox, tmp_path):
    write_run(tmp_path / "other", "h/s/far")
    runbox.bare("verdict", "set", "far", "liked", "--root", tmp_path / "other")
    app = launch()
    app.window.commands["relink"].trigger()
    app.settle()
    dialog = app.window.findChild(RelinkDialog)
    assert (dialog.old.count(), dialog.ok.isEnabled()) == (1, False)
    dialog.reject()
