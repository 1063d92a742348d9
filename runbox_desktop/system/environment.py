"""The environment: what this app sets for itself, and what other programs are started with."""

import os
import sys

_SET_BY_THE_BUNDLE = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
_before: dict[str, str | None] = {}


def set_for_ourselves(name: str, value: str) -> None:
    _before.setdefault(name, os.environ.get(name))
    os.environ[name] = value


def child_environment() -> dict[str, str]:
    """The user's environment, without what this app and its standalone build added for themselves."""
    environment = {name: value for name, value in {**os.environ, **_before}.items() if value is not None}
    for name in _SET_BY_THE_BUNDLE if getattr(sys, "frozen", False) else ():
        environment.pop(name, None)
        if original := environment.pop(f"{name}_ORIG", None):
            environment[name] = original
    return environment
