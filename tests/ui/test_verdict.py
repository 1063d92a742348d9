import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.verdicts.store import Store
from tests import kit
from tests.kit import write_run


@pytest.fixture
def app(launch, project, clips):
    write_run(project, "g/s/heavy", passed=False, checks=[{"name": "no_deaths", "ok": False}])
    write_run(project, "g/s/stock", clips("plain.mp4"), minute=1)
    write_run(project, "g/s/poppy", clips("plain.mp4"), minute=2)
    return launch()


def marks(app):
    return {each.run.label: (each.mark, each.note) for each in app.session.verdicts.standings.values()}


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


def write_note(app, slot, text):
    app.click(app.verdict.notes[slot].viewport())
    app.qtbot.keyClicks(app.window.focusWidget(), text)


def test_a_click_survives_a_restart_and_the_deletion_of_all_output(app, launch, project, runbox):
    before = files_in(project)
    app.choose("b")
    assert app.status == "Saved: “poppy” over “stock”."
    write_note(app, 1, "snappier 123")
    app.close()
    assert files_in(project) == before
    again = launch()
    again.until(again.verdict.choices["b"].isChecked)
    assert again.verdict.notes[1].toPlainText() == "snappier 123"
    again.close()
    kit.remove(project / ".harness-out")
    stored = runbox("verdict", "list")
    assert [
        (each["label"], each["verdict"], each["note"], each["source"], each["run"]) for each in stored["verdicts"]
    ] == [("poppy", "liked", "snappier 123", "window", "kept")]
    assert [each["winner"] for each in stored["choices"]] == ["g/s/poppy"]


def test_like_reject_and_undo(app):
    panel = app.verdict
    app.click(panel.buttons["reject-a"])
    app.click(panel.choices["tie"])
    app.click(panel.choices["a"])
    assert marks(app) == {"stock": ("liked", "")}
    app.click(panel.buttons["undo"])
    assert (marks(app), panel.choices["tie"].isChecked()) == ({"stock": ("rejected", "")}, True)
    app.click(panel.buttons["like-b"])
    app.click(panel.buttons["reject-a"])
    assert marks(app) == {"poppy": ("liked", "")}


def test_a_choice_follows_its_runs_through_a_swap(app):
    app.press("3", "S")
    assert [answer for answer, each in app.verdict.choices.items() if each.isChecked()] == ["a"]


def test_a_note_stays_with_its_run_when_the_slot_changes(app):
    write_note(app, 1, "for poppy")
    app.slots.swap()
    app.settle()
    assert marks(app) == {"poppy": (None, "for poppy")}
    assert [box.toPlainText() for box in app.verdict.notes] == ["for poppy", ""]


def test_a_failed_run_cannot_be_judged_and_the_panel_says_why(app):
    app.click_row("g/s/heavy")
    app.canvas.setFocus()
    app.press("1", "2", "3", "6", "7")
    assert app.session.verdicts.standing == []
    assert "did not pass the check “no_deaths”" in app.status


def test_a_verdict_from_the_command_line_appears_and_is_not_undone(app, runbox):
    runbox("verdict", "set", "stock", "liked")
    app.until(app.verdict.buttons["like-a"].isChecked)
    assert not app.verdict.buttons["undo"].isEnabled()


def test_a_failed_write_never_says_saved_and_keeps_the_note(app, monkeypatch):
    def full(*_, **__):
        raise Refusal("Not saved: the disk is full.")

    panel = app.verdict
    with monkeypatch.context() as patch:
        patch.setattr(Store, "append", full)
        write_note(app, 0, "keep me")
        app.press("Return", "1", "S", "S")
        assert (panel.status.text(), panel.choices["a"].isChecked()) == ("Not saved: the disk is full.", False)
        assert panel.notes[0].toPlainText() == "keep me"
    app.press("1")
    assert marks(app) == {"stock": ("liked", "keep me")}


def test_a_note_on_a_failed_run_is_not_taken_for_shortcuts(app, project):
    app.press("N")
    write_run(project, "g/s/poppy", minute=2, passed=False)
    app.until(lambda: not app.slots.b.passed)
    app.qtbot.keyClicks(app.window.focusWidget(), "falls 5 px")
    app.settle()
    app.press("Return", "N")
    app.qtbot.keyClicks(app.window.focusWidget(), "5 more")
    app.settle()
    assert (marks(app), app.labels) == ({"poppy": (None, "falls 5 px")}, ["stock", "poppy"])


def test_a_change_of_mind_takes_the_like_back_and_a_double_click_is_one_choice(app):
    app.press("1", "3", "3")
    assert marks(app) == {"poppy": ("liked", "")}
    app.press("Ctrl+Z")
    assert marks(app) == {"stock": ("liked", "")}
    app.press("Ctrl+Shift+Z")
    assert marks(app) == {"poppy": ("liked", "")}


def test_undo_does_not_reach_an_earlier_day_s_verdict_on_other_runs(app, launch, project):
    app.press("7")
    app.close()
    write_run(project, "h/s/new", minute=9)
    again = launch(b="h/s/new")
    again.until(lambda: marks(again))
    again.press("Ctrl+Z")
    assert marks(again) == {"poppy": ("rejected", "")}


def test_undo_never_reaches_another_window_s_verdict(app, launch):
    app.press("7")
    other = launch()
    other.press("Ctrl+Z", "4")
    app.window.activateWindow()
    app.until(lambda: app.window.isActiveWindow() and len(marks(app)) == 2)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert marks(app) == {"stock": ("liked", "")}
    other.close()
    app.press("Ctrl+Z")
    assert marks(app) == {"stock": ("liked", "")}
    again = launch()
    again.press("Ctrl+Z")
    assert marks(again) == {}


def test_a_note_at_a_tick_that_is_half_typed_outlives_the_window(app, runbox):
    app.press("C")
    app.qtbot.keyClicks(app.window.focusWidget(), "hangs 3 ti")
    app.close()
    assert [each["note"] for each in runbox("verdict", "list")["tick_notes"]] == ["hangs 3 ti"]
