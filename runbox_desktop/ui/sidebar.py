"""The left of the window: the runs, or the Tune pane."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from runbox_desktop.ui.state.session import Session


class Sidebar(QTabWidget):
    def __init__(self, session: Session, runs: QWidget, tune: QWidget) -> None:
        super().__init__(tabBarAutoHide=True)
        self._session = session
        self.setProperty("role", "sidebar")
        self.addTab(runs, "Runs")
        self.addTab(tune, "Tune")
        # The bar takes the keyboard itself. Through a proxy it could not be given its place in the tab order.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabBar().setAccessibleName("Runs or Tune")
        self._fresh = False
        session.opened.connect(self._on_opened)
        session.scanned.connect(self._on_scanned)

    def _on_opened(self) -> None:
        self._fresh = True
        self.setCurrentIndex(0)
        self.tabBar().setVisible(not (self._session.project and self._session.project.is_ledger))

    def _on_scanned(self) -> None:
        """A project with no runs begins by recording one."""
        if self._fresh and not self._session.catalog.runs and self.tabBar().isVisibleTo(self):
            self.setCurrentIndex(bool(self._session.project_file.file.games))
        self._fresh = False
