"""Taking in what an earlier release stored in another folder. That folder is left as it is."""

import hashlib
import os
import shutil
from functools import partial
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects import settings
from runbox_desktop.system.files import file_stamp, scratch_in, write_text
from runbox_desktop.system.folders import earlier_folders
from runbox_desktop.system.sharing import patiently
from runbox_desktop.verdicts.store import Store


def adopt_earlier_folders() -> list[Refusal]:
    """Take in each earlier folder, and again whenever it has changed, as that release may still be in use."""
    refusals = []
    for folder in earlier_folders("config"):
        old = folder / settings.path().name
        try:
            if not settings.path().exists() and old.exists():
                settings.path().parent.mkdir(parents=True, exist_ok=True)
                write_text(settings.path(), old.read_text("utf-8", "replace"))
        except OSError as error:
            refusals.append(Refusal(f"The settings in {folder} are not taken in: {error.strerror}."))
    for folder in earlier_folders("data"):
        try:
            _adopt(folder)
        except (Refusal, OSError) as error:
            refusals.append(Refusal(f"The verdicts in {folder} are not taken in. {error}"))
    return refusals


def _adopt(folder: Path) -> None:
    store = Store()
    old = Store(folder / store.path.name)
    if (stamp := file_stamp(old.path)) is None:
        return
    receipt = store.path.parent / "adopted" / hashlib.sha256(os.fsencode(f"{folder} {stamp}")).hexdigest()[:20]
    if receipt.exists():
        return
    for project in old.projects():
        store.append(project, old.read(project), keep_times=True)
    for source in folder.glob("kept/[!.]*/[!.]*"):
        target = store.path.parent / source.relative_to(folder)
        if not (target.exists() or target.with_suffix(".freed").exists()):
            target.parent.mkdir(parents=True, exist_ok=True)
            with scratch_in(target.parent) as scratch:
                if source.is_dir():
                    shutil.copytree(source, scratch)
                else:
                    shutil.copy2(source, scratch)
                patiently(partial(os.rename, scratch, target))
    receipt.parent.mkdir(parents=True, exist_ok=True)
    receipt.touch()
