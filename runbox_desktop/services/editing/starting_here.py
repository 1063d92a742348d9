"""A new scenario that is another's tape with a later start."""

import shutil
from contextlib import ExitStack
from typing import Any

from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit, Edits
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.tape_editing import starting_at
from runbox_desktop.games.tape_text import text_with
from runbox_desktop.services.editing.open_tape import OpenTape
from runbox_desktop.services.setup.scenarios import check_free_name
from runbox_desktop.system.documents import writing_in


def start_here(harness: Harness, source: OpenTape, tick: int, name: str) -> None:
    """Writes the tape, a copy of the source's saves and the entry in runbox.toml, or none of them."""
    check_free_name(harness, name)
    text = text_with(starting_at(source.tape, tick), source.text, source.path)
    edits = [Edit(harness.tape_path(name), "", text)]

    def list_it(document: Any) -> None:
        document["games"][harness.name]["scenarios"].append(name)

    if harness.game.scenarios:
        path, before = harness.folder / NAME, present_text(harness.folder)
        edits.append(Edit(path, before, toml_file.edited(before, path, list_it)))
    saves, copy = harness.saves_path(source.path.stem), harness.saves_path(name)
    with ExitStack() as undoing:
        if saves.is_dir():
            undoing.callback(shutil.rmtree, copy, ignore_errors=True)
            with writing_in(copy.parent):
                shutil.copytree(saves, copy)
        Edits(edits, []).make()
        undoing.pop_all()
