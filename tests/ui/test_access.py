from itertools import groupby
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QScrollBar,
    QWidget,
)

from runbox_desktop.services.projects.relinking import OtherProject
from runbox_desktop.ui.dialogs.relink import RelinkDialog
from runbox_desktop.ui.dialogs.text_viewer import show_text_file
from runbox_desktop.ui.sources.simulation.consent import ConsentDialog
from tests.faults.children import in_child
from tests.kit import number_in, write_run
from tests.sources.ledger.rows import lines, row
from tests.ui.driver import pixels_of
from tests.ui.test_faults import own_window
from tests.ui.test_simulation import simulate

DIALOGS = ["game", "simulate", "launch-command", "storage", "kept", "wall", "pick", "shortcuts"]


@pytest.fixture
def runs(project, clips):
    for minute, name in enumerate(("heavy", "stock", "poppy")):
        write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=minute, tuning={"gravity": minute})
    return project


def takes_tab(widget):
    return bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)


def controls_in(top):
    def is_control(widget):
        # These are parts of a control, and go by its name.
        if isinstance(widget, QHeaderView | QScrollBar) or isinstance(widget.parent(), QAbstractSpinBox | QComboBox):
            return False
        return not widget.focusProxy() and (
            takes_tab(widget) or isinstance(widget, QAbstractButton | QAbstractItemView)
        )

    return [
        each for each in top.findChildren(QWidget) if each.isVisible() and each.window() is top and is_control(each)
    ]


def described(widget):
    return f"{type(widget).__name__} {name_of(widget)!r} in {type(widget.parent()).__name__}"


def name_of(widget):
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def tab_round(qtbot, top, key=Qt.Key.Key_Tab):
    stops = [top.focusWidget()]
    while True:
        # A page stops at each of its links before it lets go.
        for _ in range(40):
            if top.focusWidget() is stops[-1]:
                qtbot.keyClick(stops[-1], key)
        if top.focusWidget() is stops[0]:
            return stops
        assert top.focusWidget() not in stops, f"The keyboard is trapped at {described(top.focusWidget())}"
        stops.append(top.focusWidget())


def check(qtbot, top):
    """Returns the stops of Tab."""
    controls = controls_in(top)
    assert controls
    assert [described(each) for each in controls if not any(map(str.isalnum, name_of(each)))] == []
    if top.focusWidget() is None or not top.focusWidget().isVisible():
        next(filter(takes_tab, controls)).setFocus()
    stops = tab_round(qtbot, top)
    # Of a group of exclusive buttons Tab stops at one, and the arrows reach the rest.
    wanted = [
        each
        for each in controls
        if takes_tab(each) and each.isEnabled() and not (isinstance(each, QAbstractButton) and each.autoExclusive())
    ]
    assert [described(each) for each in wanted if each not in stops] == []
    assert tab_round(qtbot, top, Qt.Key.Key_Backtab)[1:] == stops[:0:-1]
    return stops


def check_each_tab(app):
    window, drawer = app.window, app.drawer
    panes = {
        "tree": window.tree,
        "bay": window.bay,
        "drawer": drawer,
        "verdict": window.verdict,
        "deltas": window.deltas,
    }
    for page in drawer.on_offer:
        drawer.setCurrentWidget(page)
        app.settle()
        app.canvas.setFocus()
        stops = check(app.qtbot, window)
        visited = [name for stop in stops for name, pane in panes.items() if pane.isAncestorOf(stop)]
        order = [name for name, _ in groupby(visited)]
        order = order[:-1] if order[-1] == order[0] else order
        assert [name for name in order if name != "deltas"] == ["bay", "verdict", "drawer", "tree"], list(
            map(described, stops)
        )


def test_the_welcome_page(launch, qtbot):
    check(qtbot, launch(None).window)


def test_every_control_is_named_and_tab_goes_round_the_panes(launch, runs):
    app = launch()
    app.press("3", ".", "I")
    check_each_tab(app)
    for key in ("W", "H", "D", "F", "T", "Q", "Shift+H"):
        app.press(key)
        check(app.qtbot, app.window)


def test_the_panes_of_a_ledger(launch, tmp_path):
    (tmp_path / "runs.jsonl").write_bytes(lines(row("one"), row("two", minute=1)))
    check_each_tab(launch(tmp_path / "runs.jsonl"))


def test_the_panes_of_a_simulation(launch, runbox):
    simulate(runbox, "before", runs=2)
    app = launch()
    app.until(lambda: "before" in app.labels)
    check_each_tab(app)


def test_each_dialog(launch, runs, subtests):
    app = launch()
    openers = {name: app.window.commands[name].trigger for name in DIALOGS}
    openers["viewer"] = lambda: show_text_file(__file__, app.window)
    openers["relink"] = lambda: RelinkDialog(app.session, [OtherProject("/old", 1)], app.window).open()
    batch = SimpleNamespace(command=("game",), cwd="/")
    openers["consent"] = lambda: ConsentDialog("Resume", batch, app.window).open()
    for name, opener in openers.items():
        with subtests.test(name):
            opener()
            (dialog,) = (each for each in app.window.findChildren(QDialog) if each.isVisible())
            try:
                dialog.activateWindow()
                app.until(dialog.isActiveWindow)
                assert dialog.windowTitle()
                check(app.qtbot, dialog)
            finally:
                dialog.reject()


def painted_at_scale(project):
    app, painted = own_window(project), []
    scale = app.canvas.devicePixelRatioF()
    for view in ("Q", "Shift+Q"):
        app.press(view)
        for tick in (0, 37, 111):
            app.go(tick)
            screen = pixels_of(app.canvas.grab().toImage())
            for place in app.canvas.arrangement.places:
                left, top, right, bottom = (round(edge * scale) for edge in place.frame.getCoords())
                painted.append(number_in(screen[top:bottom, left:right]))
    app.close()
    return scale, painted


@pytest.mark.parametrize("scale", [1.5, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_the_right_pictures_are_painted_on_a_dense_screen(runs, scale):
    assert in_child(painted_at_scale, runs, QT_SCALE_FACTOR=str(scale)) == [scale, [0, 0, 37, 37, 111, 111] * 2]
