"""Finding the verdicts of a project that has moved. They are filed under its path."""

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.result_reader import OUTPUT_NAME
from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project, folded, path_of, project_id
from runbox_desktop.sources.runs.kept import KeptStore
from runbox_desktop.verdicts.store import Store


def other_projects(project: Project) -> list[str]:
    """The other projects that have verdicts. Those whose folder is gone come first."""
    return sorted(set(Store().projects()) - {project.id}, key=lambda each: (os.path.exists(each), each))


def _shown(project: str) -> str:
    """The path to show for a project. A folder that is gone may still be among the recent ones, as it was spelled."""
    with suppress(Refusal):
        for each in settings.load().recent:
            if os.path.normcase(each.folder) == project:
                return each.folder
    return path_of(project)


class OtherProject(NamedTuple):
    path: str
    shared: int
    """How many runs that were judged there are here."""

    @property
    def text(self) -> str:
        return f"{count_of(self.shared, 'of these runs was', 'of these runs were')} judged in {self.path}."


def likely_origins(project: Project, runs: Mapping[str, Item]) -> list[OtherProject]:
    """The projects that this one may have moved from, the likeliest first."""
    judged = Store().judged_elsewhere(project.id)
    shared = Counter(other for other, key, digest in judged if key in runs and runs[key].digest == digest)
    return sorted(
        (OtherProject(_shown(each), shared[each]) for each in other_projects(project)), key=lambda each: -each.shared
    )


def origin_to_offer(project: Project, runs: Mapping[str, Item], verdicts: Verdicts) -> OtherProject | None:
    """Where this project most likely moved from, if nobody has judged in it yet."""
    if not runs or any(each.source != "import" for each in verdicts.newest()):
        return None
    return next((each for each in likely_origins(project, runs) if each.shared), None)


def follow_links(project: Project) -> None:
    """Relink a project that is new here from each old path that is now a link to it, as that is the same folder."""
    store = Store()
    known = store.projects()
    if project.id in known:
        # An earlier release on macOS filed each spelling of a path apart.
        for old in known:
            if old != project.id and folded(old) == folded(project.id) and project_id(Path(old)) == project.id:
                _take_over(project, old)
        return
    with suppress(Refusal):
        configured = settings.load().projects
        if project.id not in configured:
            known += configured
    for old in dict.fromkeys(known):
        if old != project.id and project_id(Path(old)) == project.id:
            _take_over(project, old)


def relink(project: Project, old_folder: Path) -> int:
    """Give this project the verdicts, kept runs and game settings that its old folder had."""
    folder = old_folder.parent if old_folder.name == OUTPUT_NAME else old_folder
    named = project_id(folder)
    others = other_projects(project)
    # The old path may be a link by now, or lie below one.
    olds = [each for each in others if each == named or project_id(Path(each)) == named]
    if olds:
        return sum(_take_over(project, old) for old in olds)
    if named == project.id:
        raise Refusal("That is this project's own folder. Run this in the new one, and name the old one.")
    listed = "".join(f"\n  {_shown(each)}" for each in others)
    raise Refusal(
        f"There are no verdicts for {os.path.realpath(folder)}."
        + (f" These projects have some:{listed}" if listed else "")
    )


def _take_over(project: Project, old: str) -> int:
    """Returns how many verdicts were added. The old ones stay, so that a wrong relink can be put right."""
    # Every command looks for a move, and hardly any finds one.
    from runbox_desktop.services.verdicts.inbox import Inbox

    def take_games(stored: settings.Settings) -> None:
        if old in stored.projects:
            then, now = stored.projects[old], stored.own(project)
            now.games = then.games | now.games
            games = now.games_folder or then.games_folder
            in_game = now.launch_in_game if now.launch else then.launch_in_game
            stored.set_launch(project, now.launch or then.launch, games, in_game)

    store = Store()
    log = store.read(old)
    KeptStore(project.id).take_over(KeptStore(old), move=not os.path.exists(old) or project_id(Path(old)) == project.id)
    Inbox(project.id).take_over(Inbox(old))
    settings.change(take_games)
    # Last, as a project with verdicts is not looked at again.
    return store.append(project.id, log, keep_times=True) if log else 0
