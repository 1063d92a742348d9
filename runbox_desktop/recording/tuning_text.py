"""A tuning as text to paste elsewhere."""

import json
import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from runbox_desktop.recording.parameter import Value, as_text

FORMS = ("json", "toml", "flags")


def tuning_text(tuning: Mapping[str, Any], form: str) -> str:
    if form == "json":
        return json.dumps(dict(tuning), ensure_ascii=False, indent=2)
    values = {name: value for name, value in tuning.items() if value is not None}
    if form == "toml":
        import tomlkit

        return tomlkit.dumps(
            {name: each if isinstance(each, Value) else json.dumps(each) for name, each in values.items()}
        ).strip()
    return command_line([word for name, value in values.items() for word in ("--set", f"{name}={as_text(value)}")])


def command_line(words: list[str]) -> str:
    """As this system's shell would take it."""
    if sys.platform != "win32":
        return shlex.join(words)
    quoted = (subprocess.list2cmdline([word]) for word in words)
    return " ".join(f'"{each}"' if each[0] != '"' and set(each) & set("&|<>^;(),") else each for each in quoted)
