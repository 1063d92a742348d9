"""What the runs so far have shown of a game."""

from collections.abc import Iterable
from contextlib import suppress

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.syntax_trees import field_of
from runbox_desktop.games.web.files import WebFiles
from runbox_desktop.games.web.page import PageReport
from runbox_desktop.games.web.syntax import line_of


class Learnt:
    def __init__(self) -> None:
        self.reads_pixels = False
        """It reads its own picture, so it is drawn even in a run without pictures."""
        self._scripts: set[str] = set()
        self._outside = ""
        self._loaded_too_slowly = False

    def note(self, report: PageReport, scripts: Iterable[str]) -> None:
        self._scripts = self._scripts.union(scripts)
        self._outside = self._outside or report.outside
        self._loaded_too_slowly = self._loaded_too_slowly or report.loaded_too_slowly

    def likely_unsteadiness(self, files: WebFiles) -> str | None:
        for name in sorted(self._scripts):
            with suppress(Refusal):
                for node in files.script(name).nodes:
                    if node.type == "new_expression" and field_of(node, "constructor").endswith("Worker"):
                        return f"a worker, in {name}, line {line_of(node)}"
        if self._outside:
            return f"a request to {self._outside}"
        if self._loaded_too_slowly:
            return "a file that took too long to load"
        return None
