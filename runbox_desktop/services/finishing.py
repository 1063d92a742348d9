"""Making a whole run of what a harness wrote."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from runbox_desktop.core import loose_json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.events import fold
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.result_reader import RESULT_NAME, is_video
from runbox_desktop.core.run import Run
from runbox_desktop.core.scalars import is_about
from runbox_desktop.core.text import scalar
from runbox_desktop.core.track_format import SOUND_NAMES
from runbox_desktop.sources.recordings.folder import look
from runbox_desktop.system.files import write_text


def read_run(folder: Path) -> Run:
    _, found = look(str(folder), "/".join(folder.parts[-3:]))
    if not isinstance(found, Run):
        raise Refusal(found.message if found else f"{RESULT_NAME} is gone. Record the run again.")
    return found


def finish(
    folder: Path, known: Mapping[str, Any], setting: GameSetting, check_cancelled: Callable[[], None], *, ours: bool
) -> list[str]:
    """`known` are the fields to fill in. A folder that is `ours` loses its pictures once they are a clip.

    Returns what the person should know.
    """
    run = read_run(folder)
    if run.clip is None and not any(map(is_video, os.listdir(folder))):
        _encode(folder, setting, check_cancelled, ours=ours)
    sounds = [name for name in os.listdir(folder) if name.lower().endswith(".wav") and name[0] != "."]
    if ours and len(sounds) == 1:
        os.rename(folder / sounds[0], folder / SOUND_NAMES[0])
    _fill_in(folder / RESULT_NAME, known)
    return [
        f"{name} was to be {scalar(asked)}, and the harness says that it was {scalar(run.tuning[name])}. "
        "Have it read RUNBOX_TUNING, or pass it the value in its command."
        for name, asked in known["tuning"].items()
        if name in run.tuning and not is_about(run.tuning[name], asked)
    ]


def _encode(folder: Path, setting: GameSetting, check_cancelled: Callable[[], None], *, ours: bool) -> None:
    if not any(name.lower().endswith((".png", ".jpg", ".jpeg")) for name in os.listdir(folder)):
        return
    # PyAV, NumPy and Pillow take a while to load.
    from runbox_desktop.record._encoding import encode_folder
    from runbox_desktop.record._files import numbered_files

    # One picture alone is a screenshot.
    if len(files := numbered_files(folder)) > 1:
        encode_folder(folder, setting, tick_rate=None, stride=None, force=False, progress=lambda _: check_cancelled())
        for name in files if ours else ():
            os.unlink(folder / name)


def _fill_in(path: Path, known: Mapping[str, Any]) -> None:
    fields = loose_json.loads(path.read_bytes(), RESULT_NAME, found := list[RunWarning]())
    spelled = {fold(key): key for key in fields}
    for name, value in known.items():
        key = name if name in fields else spelled.get(fold(name), name)
        if name == "tuning" and isinstance(fields.get(key), dict):
            fields[key] |= {each: value[each] for each in value if each not in fields[key]}
        elif value is not None and fields.get(key) in (None, "", []):
            fields[key] = value
    # They were read as null, and the run must still be warned of.
    marks = {"non_finite": float("nan")} if loose_json.NON_FINITE in found else {}
    write_text(
        path, json.dumps(fields | marks, ensure_ascii=False, indent=None if len(fields.get("events", ())) > 999 else 1)
    )
