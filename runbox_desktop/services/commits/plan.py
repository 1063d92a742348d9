"""How a game is recorded at a commit. This is known before anything is copied, so that it can be agreed to first.

The commit's own runbox.toml says how the game is started and which values it has. Today's says all the rest.
"""

import tempfile
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.extras import Commit
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.project_file import NAME, ProjectFile
from runbox_desktop.games.git import checkout_of, git_bytes
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.table import harness_for

_OTHER_COMMAND = "record --at"


class CommitPlan(NamedTuple):
    today: Harness
    commit: Commit
    checkout: Path
    game: Game
    listed: frozenset[str] | None
    """The parameters in the commit's runbox.toml. None if that does not say how the game is recorded."""

    @property
    def command(self) -> list[str]:
        return harness_for(self.today.name, self.game, self.today.folder, lambda _: None).needed_command("record")

    @property
    def purpose(self) -> str:
        """What the agreement is stored under. Another command's must not take the place of today's."""
        return "record" if self.command == self.today.command("record") else _OTHER_COMMAND


def plan_for(today: Harness, commit: Commit) -> CommitPlan:
    checkout = checkout_of(today.folder)
    assert checkout
    today.needed_command("record")
    own = _game_at(today, commit)
    if own is None:
        return CommitPlan(today, commit, checkout, today.game, None)
    if own.engine != today.game.engine:
        raise Refusal(
            f"At {commit.name}, {today.name} was recorded in another way, with or without an engine, so today's tracks "
            "don't fit it. Choose a later commit."
        )
    # An engine finds a value in the game's files, so it may have one that was not listed yet.
    tuning = today.game.tuning | own.tuning if own.engine else own.tuning
    changes = {"record": own.record, "project": own.project, "tuning_file": own.tuning_file, "tuning": tuning}
    return CommitPlan(today, commit, checkout, today.game.model_copy(update=changes), frozenset(own.tuning))


def _game_at(today: Harness, commit: Commit) -> Game | None:
    # In a folder, ls-tree lists that folder.
    names = git_bytes(today.folder, "ls-tree", "-z", "--name-only", commit.commit).split(b"\0")
    if not any(names):
        raise Refusal(f"{commit.name} has no files in {today.folder}. Choose a commit that has the game.")
    if NAME.encode() not in names:
        return None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, NAME).write_bytes(git_bytes(today.folder, "cat-file", "blob", f"{commit.commit}:./{NAME}"))
        file = ProjectFile(Path(folder))
        is_unreadable = bool(file.faults) and not file.games
        if today.name not in file.games and not is_unreadable:
            return None
        try:
            game = file.game(today.name)
        except Refusal as refusal:
            fault = str(refusal).replace(str(file.path), NAME)
            raise Refusal(f"{commit.name} can't be recorded, so choose another commit. There, {fault}") from refusal
    return game if game.record or game.engine else None
