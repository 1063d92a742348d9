import pytest
from PySide6.QtWidgets import QApplication

from runbox_desktop.games.config.parameter import Parameter
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.ui.tune.sliders.controls import Control
from tests import kit
from tests.previews import arc
from tests.ui.test_previews import Tuning

MORE = """
[games.many]
record = ["many"]
[games.many.tuning]
# Up.
jump_speed = { default = 500, min = 250, max = 1000, group = "Jump" } # px/s
coyote = { default = 4, min = 0, max = 10, group = "Jump" }
"""


@pytest.fixture
def tab(launch, project):
    dashes = "".join(f'dash_{at} = {{ default = 1, property = "Level/Player:dash_{at}" }}\n' for at in range(5))
    (project / "runbox.toml").write_text(MORE + dashes)
    return Tuning(launch())


def in_view(tab):
    return [name for name, control in tab.form.controls.by_name.items() if control.isVisible()]


def test_a_long_list_is_searched_and_folded_and_a_range_is_changed(tab, project):
    controls = tab.form.controls
    assert list(controls.headings) == ["Jump", "Player"]
    tab.set("coyote", 7)
    tab.driver.click(controls.headings["Jump"])
    assert (len(in_view(tab)), controls.headings["Jump"].text()) == (5, "▸ Jump · 1 changed")
    tab.type(controls.search, "JUMP")
    assert in_view(tab) == ["jump_speed", "coyote"]

    before = (project / "runbox.toml").read_text()
    tab.driver.click(controls.by_name["jump_speed"].change_range)
    dialog = QApplication.activeModalWidget()
    tab.type(dialog.high, "100")
    assert (dialog.ok.isEnabled(), "above" in dialog.fault.text()) == (False, True)
    tab.type(dialog.high, "3000")
    tab.accept()
    tab.driver.until(lambda: controls.by_name["jump_speed"].parameter.range == (250, 3000))
    assert (project / "runbox.toml").read_text() == before.replace("1000", "3000")
    assert (tab.form.changes, in_view(tab)) == ({"coyote": 7}, ["jump_speed", "coyote"])


@pytest.mark.slow
def test_a_preview_of_earlier_values_is_marked_until_the_next_has_come(launch, project, runbox):
    arc.write_game(project)
    runbox("record", "arc")
    tab = Tuning(launch())
    tab.set("gravity", 2800)
    field = tab.outcomes.rows["air"].field
    assert ("updating" in tab.driver.deltas, field.property("role")) == (False, "value")
    # The game hangs at this value.
    tab.form.controls.by_name["gravity"].set_value(3000)
    tab.driver.until((project / "pid").exists)
    assert ("updating" in tab.driver.deltas, field.property("role")) == (True, "outdated")
    tab.set("gravity", 2000)
    assert ("updating" in tab.driver.deltas, field.property("role")) == (False, "value")
    assert kit.all_end(project / "pid")


def test_a_value_with_many_digits_is_shown_rounded_and_kept_exact(qtbot):
    control = Control("step", Parameter(default=1 / 60))
    qtbot.addWidget(control)
    control.set_value(1 / 60)
    assert (control.editor.text(), control.value, control.differs) == ("≈0.0167", 1 / 60, False)
    with qtbot.waitSignal(control.changed):
        control.set_value(0.01666)
    with qtbot.waitSignal(control.changed):
        control.set_value(0.0166601)
    assert (control.editor.text(), control.value) == ("≈0.0167", 0.0166601)
    control.editor.end(False)
    qtbot.keyClicks(control.editor, "5")
    assert control.value == 0.01675


def test_the_old_value_gives_way_to_a_long_name(qtbot):
    controls = [Control(name, Parameter(default=0.4)) for name in ("g", "jump_time_to_the_very_peak")]
    for control in controls:
        qtbot.addWidget(control)
        control.setFixedWidth(215)
        control.show()
        control.set_value(0.5)
    assert [(each.back.text(), each.back.icon().isNull()) for each in controls] == [("was 0.4", True), ("", False)]


@pytest.mark.slow
def test_the_sliders_stay_when_the_start_is_recorded_with_the_change(launch, project):
    arc.write_game(project)
    harness = harness_of(Project.at(project), ProjectFile(project), "arc")
    agree_by_typing(Project.at(project), "arc", "record", harness.needed_command("record"))
    tab = Tuning(launch())
    tab.set("gravity", 2000)

    def open_the_change_early():
        """As an empty window does if that run is the first to end."""
        for run in tab.driver.session.catalog.runs.values():
            if run.label == "gravity 2000" and tab.driver.window.recording.orders:
                tab.driver.slots.set_pair(None, run)

    tab.driver.window.recording.changed.connect(open_the_change_early)
    tab.driver.click(tab.form.record)
    tab.wait_for_runs(2)
    assert (tab.driver.labels, tab.form.changes) == (["stock", "gravity 2000"], {"gravity": 2000})
