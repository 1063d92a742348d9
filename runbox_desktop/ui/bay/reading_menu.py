"""The menu that says how to read a clip that fits two ways."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import Placing, choice_key
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.services.projects.settings import Settings
from runbox_desktop.ui.common.widgets import menu_text
from runbox_desktop.ui.state.session import Session


def ask_for_reading(session: Session, run: Item, timebase: Timebase, parent: QWidget, at: QPoint) -> None:
    project, setting, key = session.project, session.game_setting(run.game), choice_key(run)

    def choose(placing: Placing | None, *, for_game: bool) -> None:
        def edit(stored: Settings) -> None:
            if project:
                game = stored.own_game(project, run.game)
                game.runs.pop(key, None)
                if for_game:
                    game.place_by = placing
                elif placing:
                    game.runs[key] = placing

        session.preferences.change(edit)

    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for placing, text in timebase.choices:
        action = menu.addAction(f"This run: {text}", partial(choose, placing, for_game=False))
        action.setCheckable(True)
        action.setChecked(setting.runs.get(key) == placing)
    menu.addSeparator()
    for placing, _ in timebase.choices:
        way = "by count, as a stride" if placing == "count" else "by timestamp, even if it stops early"
        action = menu.addAction(
            f"Every such clip of {menu_text(run.game)}: {way}", partial(choose, placing, for_game=True)
        )
        action.setCheckable(True)
        action.setChecked(setting.place_by == placing)
    if not timebase.undecided:
        menu.addSeparator()
        menu.addAction("Forget this choice", partial(choose, None, for_game=key not in setting.runs))
    menu.popup(at)
