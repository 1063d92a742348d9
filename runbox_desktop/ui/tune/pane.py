"""The Tune pane: the form, a guided tuning, the game's numbers, or the offer to set recording up."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedLayout

from runbox_desktop.ui.activities.current import Activities
from runbox_desktop.ui.activities.guided import Guided
from runbox_desktop.ui.common.widgets import Panel, button, column, label, menu_button, row
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.record_queue import RecordQueue
from runbox_desktop.ui.tune.previews.leeway import LeewayFinding
from runbox_desktop.ui.tune.previews.previewing import Previewing
from runbox_desktop.ui.tune.recording.guide import Guide
from runbox_desktop.ui.tune.setup.command_page import CommandPage
from runbox_desktop.ui.tune.setup.numbers import NumbersPage
from runbox_desktop.ui.tune.setup.play_page import PlayPage
from runbox_desktop.ui.tune.sliders.form import TuneForm

_OUT = (("copy-tuning", "Copy"), ("apply", "Apply"), ("play-tuning", "Play"))


class TunePane(Panel):
    changed = Signal()

    def __init__(self, context: Context, recording: RecordQueue, activities: Activities, guided: Guided) -> None:
        super().__init__()
        self._session, self._guided = context.session, guided
        actions = context.actions
        self.form = TuneForm(context, recording, activities)
        self.previewing = Previewing(context, recording, self.form)
        self.leeway = LeewayFinding(context, recording, self.previewing)
        self.guide = Guide(guided, recording)
        self.play_page = PlayPage(context.session, recording)
        self.numbers = NumbersPage(context.session, recording)
        self.command_page = CommandPage(context.session, actions)
        self._open_title = label(role="dim", wrap=True)
        self.resume, self.end = button("Resume", guided.resume, "small"), button("End", guided.end, "small")
        self._open = Panel(column(self._open_title, row(self.resume, self.end), margins=(10, 8, 10, 0), spacing=4))
        self._out = {name: menu_button(text, actions.menus[name]) for name, text in _OUT}
        for name, each in self._out.items():
            each.setToolTip(actions.menus[name].title())
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._stack = QStackedLayout()
        for page in (self.form, self.guide, self.play_page, self.numbers, self.command_page):
            self._stack.addWidget(page)
        self._foot = Panel(row(*self._out.values(), margins=(10, 8, 10, 8), spacing=4))
        layout = column(self._open, self._stack, self._foot, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        for signal in (self.form.changed, guided.changed, self.play_page.changed, self.numbers.changed):
            signal.connect(self._refresh)
        self.numbers.typing_ended.connect(self.form.typing_ended)
        self.form.number_wanted.connect(self.show_numbers)

    @property
    def is_setting_up(self) -> bool:
        """It shows the one step that the game needs before it can be recorded."""
        return self._stack.currentWidget() in (self.play_page, self.command_page)

    def show_numbers(self) -> None:
        if self.form.harness and self.form.group:
            self.numbers.open(self.form.harness, self.form.group[1])

    def _refresh(self) -> None:
        form, file = self.form, self._session.project_file.file
        if self._guided.tuner:
            self._stack.setCurrentWidget(self.guide)
        elif self.numbers.is_open:
            self._stack.setCurrentWidget(self.numbers)
        elif self.play_page.engine and not file.faults:
            self._stack.setCurrentWidget(self.play_page)
        elif form.harness:
            self._stack.setCurrentWidget(form)
        else:
            self._stack.setCurrentWidget(self.command_page)
        self._foot.setVisible(not self.is_setting_up or (form.group is not None and not self.play_page.engine))
        start = None if self._guided.tuner else self._session.verdicts.open_tuning
        self._open.setVisible(start is not None)
        self._open_title.setText(f"Unfinished: {start.summary}." if start else "")
        self._out["apply"].setVisible(form.harness is not None)
        self._out["play-tuning"].setVisible(bool(form.harness and form.harness.command("play")))
        self.command_page.show_game(form.group[0] if form.group else None)
        self.changed.emit()
