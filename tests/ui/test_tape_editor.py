import shutil

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication

from runbox_desktop.core.tracks.goal_box import box_in
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.ui.tracks.lane_editing import RANGE_LANE
from tests.previews import arc

TEXT = "ticks = 112  # mine\n[hold]\njump = [[10, 30]]\n"
JUMP = TrackLane("track", "input.jump")


class Editing:
    def __init__(self, driver, path):
        self.driver, self.path, self.window = driver, path, driver.window
        self.editor, self.lanes = self.window.editor, self.window.tracks.lanes
        self.bar = self.window.tracks.edit_bar

    def at(self, lane, tick):
        top = self.lanes.renderer.tops[self.lanes.shown.index(lane)]
        return QPoint(round(self.driver.timeline.x_of(tick)), top + 15)

    def drag(self, lane, start, end):
        self.driver.drag(self.lanes, self.at(lane, start), self.at(lane, end))

    def answer(self, text):
        """Has the question that comes next answered with this button."""
        QTimer.singleShot(
            0, lambda: next(each for each in QApplication.activeModalWidget().buttons() if each.text() == text).click()
        )

    @property
    def jumps(self):
        return [each[:2] for each in self.editor.tape.holds["jump"]]


@pytest.fixture
def editing(launch, project, runbox, clips):
    arc.write_game(project)
    path = project / "tapes/arc/jump.toml"
    path.parent.mkdir(parents=True)
    path.write_text(TEXT)
    shutil.copy(clips("plain.mp4"), project / "clip.mp4")
    runbox("record", "arc")
    runbox("record", "arc", "--set", "gravity=1500")
    editing = Editing(launch(), path)
    editing.driver.player.go(0)
    yield editing
    for file in editing.editor.unsaved:
        editing.editor.end(file)


def test_the_lanes_edit_only_when_asked_and_undo_never_reaches_a_verdict(editing):
    driver = editing.driver
    driver.choose("a")
    answer = driver.session.verdicts.answer_for(*driver.slots.pair)
    driver.click(editing.window.tracks.edit)
    editing.drag(JUMP, 20, 25)
    editing.drag(JUMP, 35, 41)
    editing.drag(JUMP, 80, 60)
    editing.drag(RANGE_LANE, 0, 4)
    assert (editing.jumps, editing.editor.tape.first_tick) == ([(15, 41), (60, 80)], 4)
    driver.until(lambda: editing.window.tracking.preview and editing.window.tracking.preview.offset == 4)
    driver.click(editing.lanes, editing.at(JUMP, 70))
    assert driver.player.transport.tick == 70
    driver.press("Del")
    editing.drag(TrackLane("track", "hero.y"), 20, 50)
    assert (editing.jumps, driver.player.transport.tick, editing.path.read_text()) == ([(15, 41)], 50, TEXT)
    driver.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert editing.path.read_text() == TEXT.replace("10, 30", "15, 41")
    driver.press(*["Ctrl+Z"] * 4, "Ctrl+Shift+Z", "Ctrl+Shift+Z")
    driver.click(editing.bar.done)
    driver.press("Ctrl+Z")
    assert driver.session.verdicts.answer_for(*driver.slots.pair) == answer
    assert JUMP not in editing.lanes.shown
    driver.choose("b")
    driver.press("Ctrl+Z")
    assert driver.session.verdicts.answer_for(*driver.slots.pair) == answer


@pytest.mark.slow
def test_edits_outlast_a_blind_choice_an_outside_edit_and_a_cancelled_quit(editing):
    driver = editing.driver
    driver.press("Ctrl+Shift+E")
    editing.drag(JUMP, 20, 25)
    driver.click_tool("blind")
    assert (editing.editor.is_editing, editing.window.commands["edit-tape"].isEnabled()) == (False, False)
    driver.click_tool("blind")
    assert editing.jumps == [(15, 35)]
    editing.path.write_text(TEXT + "dash = [[1, 2]]\n")
    driver.press("Ctrl+S")
    assert "changed outside" in driver.notices
    editing.answer("Cancel")
    assert not editing.window.close()
    editing.answer("Discard")
    editing.bar.done.click()
    assert editing.editor.tape.holds == {"jump": [Hold(10, 30)], "dash": [Hold(1, 2)]}
    assert "changed outside" not in driver.notices


@pytest.mark.slow
def test_what_was_played_on_does_not_replace_an_edit_that_was_made_outside_meanwhile(editing):
    driver, editor = editing.driver, editing.editor
    driver.press("Ctrl+Shift+E")
    before_play, theirs = editor.file, TEXT + "dash = [[1, 2]]\n"
    editing.path.write_text(theirs)
    driver.until(lambda: "dash" in editor.tape.holds)
    editor.change_file(before_play, before_play.tape._replace(ticks=200))
    driver.press("Ctrl+S")
    assert editing.path.read_text() == theirs
    assert "changed outside" in driver.notices


@pytest.mark.slow
def test_start_here_records_a_new_scenario_whose_lanes_count_from_its_start(editing):
    driver = editing.driver
    driver.go(8)
    editing.window.commands["start-here"].trigger()
    QApplication.activeModalWidget().ok.click()
    driver.until(lambda: driver.slots.b.group == ("arc", "jump-from-8"))
    driver.settle()
    driver.click(editing.window.tracks.edit)
    editing.drag(JUMP, 22, 25)
    assert (editing.editor.tape.first_tick, editing.jumps) == (8, [(10, 33)])


@pytest.mark.slow
def test_a_proposed_goal_is_dragged_and_kept_and_is_no_other_tape(editing):
    driver, canvas, mark = editing.driver, editing.driver.canvas, editing.editor.tape.mark
    editing.window.setup.taped.emit(driver.slots.b)
    driver.settle()

    def drag_box(share):
        canvas.grab()
        placed = canvas.renderer.placed_goals[0][1]
        (left, right), (top, bottom) = placed.ends("x"), placed.ends("y")
        start = QPoint(round(left + share * (right - left)), round((top + bottom) / 2))
        driver.drag(canvas, start, start - QPoint(round(10 * placed.pace["x"]), 0))
        return box_in(editing.editor.goal).sides["x"]

    assert box_in(editing.editor.goal).sides["x"] == (110, 132)
    assert drag_box(0.5) == pytest.approx((100, 122), abs=0.6)
    wider = drag_box(0)
    assert (wider, editing.path.read_text()) == (pytest.approx((90, 122), abs=1), TEXT)
    driver.click(editing.bar.keep)
    saved = Tape.read(editing.path)
    assert (box_in(saved.goal).sides["x"], saved.mark, editing.bar.isVisible()) == (wider, mark, False)
    assert drag_box(0.5) == wider
