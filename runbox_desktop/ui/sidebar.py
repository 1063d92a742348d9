"""The left of the window: the runs, or the Tune pane."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget


class Sidebar(QTabWidget):
    def __init__(self, runs: QWidget, tune: QWidget) -> None:
        super().__init__(tabBarAutoHide=True)
        self.setProperty("role", "sidebar")
        self.addTab(runs, "Runs")
        self.addTab(tune, "Tune")
        # The bar takes the keyboard itself. Through a proxy it could not be given its place in the tab order.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setAccessibleName("Runs or Tune")
