"""The sample project, made on first use."""

import os
from functools import partial

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.result_reader import OUTPUT_NAME
from runbox_desktop.services.projects.project import Project
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.sharing import patiently


def sample_project() -> Project:
    from runbox_desktop.demo import project as demo

    folder = user_folder("data") / f"sample-{demo.VERSION}" / "Sample project"
    try:
        if not (folder / OUTPUT_NAME).is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            with scratch_in(folder.parent) as scratch:
                scratch.mkdir()
                demo.build(scratch)
                for file in scratch.glob("[!.]*"):
                    if not (folder / file.name).exists():
                        patiently(partial(os.replace, file, folder / file.name))
                patiently(lambda: os.rename(scratch / OUTPUT_NAME, folder / OUTPUT_NAME))
    except OSError as error:
        if not os.path.isdir(folder / OUTPUT_NAME):
            raise Refusal(f"The sample project can't be written to {folder}: {error.strerror}.") from error
    return Project.at(folder)
