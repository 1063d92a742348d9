"""What the window shows until a project is open."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel

from runbox_desktop.system.folders import resource
from runbox_desktop.ui.commands.projects import ProjectActions
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, label, row, tip
from runbox_desktop.ui.state.session import Session

_MOST_ON_WELCOME = 5


class Welcome(Panel):
    def __init__(self, session: Session, opener: ProjectActions) -> None:
        super().__init__()
        self._session, self._opener = session, opener
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icon.svg"))).pixmap(64))
        title = label("Runbox Desktop")
        title.setFont(theme.font(1.9, bold=True))
        about = (
            "Compare two runs of a game tick by tick, and say which feels better.\n\n"
            "Open your game's folder, or drop it here."
        )
        self._recent = column(spacing=4)
        buttons = row(
            button("Open Project…", opener.ask, "primary"), button("Try the Sample", opener.open_sample), STRETCH
        )
        body = column(STRETCH, logo, title, label(about, "dim"), 6, buttons, 10, self._recent, STRETCH, spacing=10)
        self.setLayout(row(STRETCH, body, STRETCH))
        session.preferences.changed.connect(self._list_recent)
        self._list_recent()

    def _list_recent(self) -> None:
        while (item := self._recent.takeAt(0)) and (widget := item.widget()):
            widget.deleteLater()
        recents = self._session.preferences.settings.recent[:_MOST_ON_WELCOME]
        if recents:
            self._recent.addWidget(label("Recent", "heading"))
        names = Counter(Path(recent.folder).name for recent in recents)
        for recent in recents:
            path = Path(recent.folder)
            name = f"{path.parent.name}/{path.name}" if names[path.name] > 1 else path.name or recent.folder
            each = button(name, partial(self._opener.open_recent, recent))
            each.setToolTip(tip(recent.folder))
            self._recent.addWidget(each, alignment=Qt.AlignmentFlag.AlignLeft)
