"""Which windows are open, so that one never undoes what another did."""

from contextlib import ExitStack, suppress
from pathlib import Path

from runbox_desktop.core.verdicts.verdict import Verdict
from runbox_desktop.services.verdicts.judging import SIGNATURE_LENGTH, Judge
from runbox_desktop.system.folders import user_folder
from runbox_desktop.system.locks import file_lock, is_held


def _folder() -> Path:
    return user_folder("data") / "windows"


class Presence:
    """A window holds a lock for each judge that it has given a verdict with, until it closes."""

    def __init__(self) -> None:
        self._signatures: set[str] = set()
        self._held = ExitStack()

    def announce(self, judge: Judge) -> None:
        if judge.signature not in self._signatures:
            self._signatures.add(judge.signature)
            # A verdict is worth more than its protection from another window's undo.
            with suppress(OSError):
                path = _folder() / f"{judge.signature}.lock"
                self._held.callback(path.unlink, missing_ok=True)
                self._held.enter_context(file_lock(path, 1))

    def gave(self, verdict: Verdict) -> bool:
        return verdict.id[:SIGNATURE_LENGTH] in self._signatures

    def another_gave(self, verdict: Verdict) -> bool:
        """Whether another window, which is still open, gave this verdict."""
        signature = verdict.id[:SIGNATURE_LENGTH]
        return not self.gave(verdict) and signature.isalnum() and is_held(_folder() / f"{signature}.lock")

    def close(self) -> None:
        with suppress(OSError):
            self._held.close()
