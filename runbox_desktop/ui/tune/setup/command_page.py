"""The Tune pane of a project that has no engine which Runbox knows, and no command that records it."""

from runbox_desktop.core.runs.result_reader import OUTPUT_NAME
from runbox_desktop.core.text import some_of
from runbox_desktop.games.table import ENGINES
from runbox_desktop.ui.actions.registry import Actions
from runbox_desktop.ui.common.widgets import STRETCH, Panel, button, centered, column, label, set_role
from runbox_desktop.ui.state.session import Session


class CommandPage(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.invitation = label(wrap=True)
        self.set_up = button("Set Up Recording…", actions["set-up"].trigger, "primary")
        self.small_print = label(role="dim", wrap=True)
        title = label("Set up recording", "step", wrap=True)
        parts = title, self.invitation, self.set_up, self.small_print
        self.setLayout(centered(column(STRETCH, *parts, STRETCH, margins=(12, 14, 12, 12), spacing=12)))

    def show_game(self, game: str | None) -> None:
        project, faults = self._session.project, self._session.project_file.file.faults
        invitation = (
            f"Give the command that records one run of {f'“{game}”' if game else 'your game'}. "
            "You can then change a value here, and see the new run a moment later."
        )
        self.invitation.setText(faults[0] if faults else invitation)
        set_role(self.invitation, "bad" if faults else "")
        self.small_print.setVisible(game is None)
        output = project.out if project and project.out else OUTPUT_NAME
        engines = some_of([each.title for each in ENGINES.values()])
        self.small_print.setText(
            f"No game was found here that Runbox can start by itself ({engines}). If you have one, open its folder.\n\n"
            f"Runs that your own harness writes appear by themselves: {output}/<game>/<scenario>/<run>/result.json, "
            "with a clip.mp4 beside it."
        )
