import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from runbox_desktop.ui.verdict import pane
from tests.ui.driver import Driver


@pytest.fixture
def launch(qtbot, project, monkeypatch):
    monkeypatch.setattr(pane, "GUARD_MS", 1)
    drivers = []

    def start(folder=project, **opening):
        drivers.append(Driver(qtbot, folder, **opening))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
        driver.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
