"""Which of a project's commands the person has agreed to run. Opening a project never runs one."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PureWindowsPath

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.recording.harness import Harness
from runbox_desktop.recording.placeholders import names_in
from runbox_desktop.recording.takes import Take
from runbox_desktop.services import settings
from runbox_desktop.services.project import Project
from runbox_desktop.services.settings import Settings

ON_BEHALF = "RUNBOX_ON_BEHALF"
"""Set for a command that the MCP server starts, which nobody has typed."""


def has_agreed(stored: Settings, project: Project, game: str, purpose: str, command: Sequence[str]) -> bool:
    return stored.game_fields(project, game).agreed.get(purpose) == list(command)


def agree(stored: Settings, project: Project, game: str, purpose: str, command: Sequence[str]) -> None:
    stored.own_game(project, game).agreed[purpose] = list(command)


def agree_by_typing(project: Project, game: str, purpose: str, command: Sequence[str]) -> None:
    """To type the command that runs it is to agree. It runs even if that can't be stored."""
    if os.environ.get(ON_BEHALF) and not has_agreed(settings.load(), project, game, purpose, command):
        raise Refusal(
            f"Nobody has agreed to run {excerpt(' '.join(command))} for {game}. Ask the person to {purpose} once, "
            f"in the window or with `runbox {purpose} {game}`."
        )
    with suppress(Refusal):
        if not has_agreed(settings.load(), project, game, purpose, command):
            settings.change(lambda stored: agree(stored, project, game, purpose, command))


def check_on_behalf(project: Project, harness: Harness, take: Take) -> None:
    """What is put into an agreed command must not make it run another script, or reach outside the project."""
    if not os.environ.get(ON_BEHALF):
        return
    harness.check_scenario(take.scenario)
    places = (project.output / harness.name / take.scenario, harness.tape_path(take.scenario))
    if take.scenario not in harness.scenarios() and not any(map(os.path.exists, places)):
        raise Refusal(
            f"Nobody has recorded the scenario {excerpt(take.scenario)} of {harness.name}. Ask the person to record "
            "it once, or to list it under “scenarios” in runbox.toml."
        )
    present, label = harness.present(), [take.label] * ("label" in names_in(harness.needed_command("record")))
    for value in (*label, *(value for name, value in take.tuning.items() if value != present[name])):
        # A Windows path is split at either slash.
        if isinstance(value, str) and ((path := PureWindowsPath(value)).anchor or ".." in path.parts):
            raise Refusal(f"{excerpt(value)} could name a file outside the project. Give a path inside it.")
