"""Which of a project's commands the person has agreed to run. Opening a project never runs one."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import get_args

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.config.placeholders import names_in
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.takes import Take
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.settings import Settings

ON_BEHALF = "RUNBOX_ON_BEHALF"
"""Set for a command that the MCP server starts, which nobody has typed."""


def has_agreed(stored: Settings, project: Project, game: str, purpose: str, command: Sequence[str]) -> bool:
    return stored.game_fields(project, game).agreed.get(purpose) == list(command)


def has_seen_for_the_game(stored: Settings, project: Project, game: str, purpose: str, command: Sequence[str]) -> bool:
    """Whether the very command that is to play the game was agreed to for recording it, or the other way round."""
    purposes = get_args(Purpose)
    return purpose in purposes and any(has_agreed(stored, project, game, each, command) for each in purposes)


def agree(stored: Settings, project: Project, game: str, purpose: str, command: Sequence[str]) -> None:
    stored.own_game(project, game).agreed[purpose] = list(command)


def agree_by_typing(project: Project, game: str, purpose: str, command: Sequence[str]) -> None:
    """A person who types `runbox record` or the like agrees to the game's command by that. An agent can't agree.

    The command runs even if the agreement can't be stored.
    """
    if os.environ.get(ON_BEHALF) and not has_agreed(settings.load(), project, game, purpose, command):
        raise Refusal(
            f"Nobody has agreed to run {excerpt(' '.join(command))} for {game}. Ask the person to {purpose} once, "
            f"in the window or with `runbox {purpose} {game}`."
        )
    with suppress(Refusal):
        if not has_agreed(settings.load(), project, game, purpose, command):
            settings.change(lambda stored: agree(stored, project, game, purpose, command))


def check_on_behalf(project: Project, harness: Harness, take: Take) -> None:
    """Refuses an agent's take if its scenario or values could make the agreed command run or read something else."""
    if not os.environ.get(ON_BEHALF):
        return
    harness.check_scenario(take.scenario)
    places = (project.output / harness.name / take.scenario, harness.tape_path(take.scenario))
    if take.scenario not in harness.scenarios() and not any(map(os.path.exists, places)):
        raise Refusal(
            f"Nobody has recorded the scenario {excerpt(take.scenario)} of {harness.name}. Ask the person to record "
            "it once, or to list it under “scenarios” in runbox.toml."
        )
    present = harness.present()
    values = [value for name, value in take.tuning.items() if value != present[name]]
    if "label" in names_in(harness.needed_command("record")):
        values.insert(0, take.label)
    for value in values:
        if not isinstance(value, str):
            continue
        # A Windows path is split at either slash.
        path = PureWindowsPath(value)
        if path.anchor or ".." in path.parts:
            raise Refusal(f"{excerpt(value)} could name a file outside the project. Give a path inside it.")
