"""The Tune pane: the form, a guided tuning, or the offer to set recording up."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QStackedLayout

from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, column, label, menu_button, row, set_role
from runbox_desktop.ui.sources.view import Context
from runbox_desktop.ui.state.guided import Guided
from runbox_desktop.ui.state.recording import Recording
from runbox_desktop.ui.tune.form import TuneForm
from runbox_desktop.ui.tune.guide import Guide

_OUT = (("copy-tuning", "Copy"), ("apply", "Apply"), ("play-tuning", "Play"))


class TunePane(Panel):
    def __init__(self, context: Context, recording: Recording, guided: Guided, occupied: Callable[[], bool]) -> None:
        super().__init__()
        self._session, self._guided, actions = context.session, guided, context.actions
        self.form, self.guide = TuneForm(context, recording, occupied), Guide(guided, recording)
        self.invitation = label(role="dim", wrap=True)
        self.set_up = button("Set Up Recording…", actions["set-up"].trigger, "primary")
        self._unset = Panel(column(self.invitation, self.set_up, STRETCH, margins=(12, 14, 12, 0), spacing=12))
        self._open_title = label(role="dim", wrap=True)
        self.resume, self.end = button("Resume", guided.resume, "small"), button("End", guided.end, "small")
        self._open = Panel(column(self._open_title, row(self.resume, self.end), margins=(10, 8, 10, 0), spacing=4))
        self._out = {name: menu_button(text, actions.menus[name]) for name, text in _OUT}
        for name, each in self._out.items():
            each.setToolTip(actions.menus[name].title())
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._stack = QStackedLayout()
        for page in (self.form, self.guide, self._unset):
            self._stack.addWidget(page)
        layout = column(
            self._open,
            self._stack,
            row(*self._out.values(), margins=(10, 8, 10, 8), spacing=4),
            spacing=0,
        )
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        for signal in (self.form.changed, guided.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        form, file = self.form, self._session.project_file.file
        self._stack.setCurrentWidget(self.guide if self._guided.tuner else form if form.harness else self._unset)
        start = None if self._guided.tuner else self._session.verdicts.open_tuning
        self._open.setVisible(start is not None)
        self._open_title.setText(f"Unfinished: {start.summary}." if start else "")
        self._out["apply"].setVisible(form.harness is not None)
        self._out["play-tuning"].setVisible(bool(form.harness and form.harness.command("play")))
        game = f"“{form.group[0]}”" if form.group else "your game"
        invitation = (
            "Change a value here, and see the new run a moment later. "
            f"For that, runbox.toml must say how {game} is recorded."
        )
        self.invitation.setText(file.faults[0] if file.faults else invitation)
        set_role(self.invitation, "bad" if file.faults else "dim")
