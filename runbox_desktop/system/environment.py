"""The environment: what this app sets for itself, and what other programs are started with."""

import ctypes
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SET_BY_THE_BUNDLE = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
_CREDENTIAL = re.compile(
    r"(?:^|_)(?:TOKENS?|SECRETS?|CREDENTIALS?|PASSPHRASE|(?:API|ACCESS|PRIVATE)_?KEYS?)(?:_|$)"
    r"|PASSWORD|PASSWD|(?:TOKEN|SECRET|_KEY|_PASS|_PAT|_AUTH|_PWD)$",
    re.IGNORECASE,
)
_starting = threading.Lock()
_before: dict[str, str | None] = {}


def set_for_ourselves(name: str, value: str) -> None:
    _before.setdefault(name, os.environ.get(name))
    os.environ[name] = value


def child_environment() -> dict[str, str]:
    """The user's environment, without what this app and its standalone build added for themselves."""
    environment = {name: value for name, value in {**os.environ, **_before}.items() if value is not None}
    if getattr(sys, "frozen", False):
        for name in _SET_BY_THE_BUNDLE:
            environment.pop(name, None)
            if original := environment.pop(f"{name}_ORIG", None):
                environment[name] = original
    if bundle := getattr(sys, "_MEIPASS", None):
        _remove_bundle(environment, bundle)
    return environment


def _remove_bundle(environment: dict[str, str], bundle: str) -> None:
    """Takes out PyInstaller's own variables, and the standalone build's folders from the search paths."""
    for name in list(environment):
        if name.startswith("_PYI_"):
            del environment[name]
        elif name == "PATH" or name.startswith("DYLD_"):
            places = environment.pop(name).split(os.pathsep)
            others = [each for each in places if not Path(each).is_relative_to(bundle)]
            if others:
                environment[name] = os.pathsep.join(others)


def without_credentials() -> dict[str, str]:
    return {name: value for name, value in child_environment().items() if not _CREDENTIAL.search(name)}


@contextmanager
def outside_the_bundle() -> Iterator[None]:
    """For starting a program. On Windows it would inherit the standalone build's folder of DLLs."""
    if sys.platform == "win32" and (bundle := getattr(sys, "_MEIPASS", None)):
        with _starting:
            ctypes.windll.kernel32.SetDllDirectoryW(None)
            try:
                yield
            finally:
                ctypes.windll.kernel32.SetDllDirectoryW(bundle)
    else:
        yield
