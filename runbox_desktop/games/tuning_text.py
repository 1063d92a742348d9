"""A tuning as text to paste elsewhere."""

import json
import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from runbox_desktop.games.config.parameter import Value, as_text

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
    words = []
    for name, value in values.items():
        words += ["--set", f"{name}={as_text(value)}"]
    return command_line(words)


def command_line(words: list[str]) -> str:
    """The words, quoted for this system's shell."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(_quoted_for_windows(word) for word in words)


def _quoted_for_windows(word: str) -> str:
    quoted = subprocess.list2cmdline([word])
    has_shell_characters = any(each in "&|<>^;()," for each in quoted)
    return f'"{quoted}"' if has_shell_characters and not quoted.startswith('"') else quoted
