"""The game's scripts as one run sees them: with Apply's own edits, and with hooks for its tracks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.web.declarations import Script, script_of
from runbox_desktop.games.web.files import PACKAGES, WebFiles, ending_of
from runbox_desktop.games.web.hooks import hooks_for, surveyed_declarations, waits_for_imports
from runbox_desktop.games.web.paths import GamePath, declaration_at
from runbox_desktop.games.web.syntax import SOURCE_ENDINGS, Splice, spliced
from runbox_desktop.games.web.values import literal_at, same_literal_in


class RunFiles:
    """The server's threads use it. Refuses a path that the files do not have."""

    def __init__(self, files: WebFiles, values: Mapping[str, Value], read: Iterable[str], *, survey: bool) -> None:
        """`values` are those that differ from the files', and `read` is what the page reads or sets, both as paths."""
        self.files = files
        self.loaded: set[str] = set()
        """The game's own sources that the page has asked for."""
        self.unplaced = set(values)
        """The values that have not been served yet."""
        self._survey = survey
        self._values: dict[str, dict[GamePath, Value]] = defaultdict(dict)
        self._labels: dict[str, list[str]] = defaultdict(list)
        self._sources: dict[str, Script] = {}
        self._names: list[str] | None = None
        for text, value in values.items():
            path = GamePath.of(text)
            literal_at(self.source(path.file), path)
            self._values[path.file][path] = value
        for path in map(GamePath.of, read):
            for label in path.declared_labels:
                try:
                    declaration_at(self.source(path.file), path.file, label)
                except Refusal:
                    if survey:
                        continue
                    raise
                self._labels[path.file].append(label)

    def source(self, name: str) -> Script:
        """As it was when it was first asked for, even if the file has been saved since."""
        if name not in self._sources:
            self._sources[name] = self.files.script(name)
        return self._sources[name]

    def from_folder(self, name: str) -> bytes | None:
        """None if the file is served as it is."""
        if not self._is_of_interest(name):
            return None
        script = self.source(name)
        splices = [literal_at(script, path).splice_to(value) for path, value in self._values[name].items()]
        self.unplaced -= {path.text for path in self._values[name]}
        splices += self._hooks(name, script)
        return spliced(script.source, splices) if splices else None

    def from_server(self, address: str, body: bytes, *, is_page: bool) -> bytes:
        """`body` is what a development server has made of the file at this address."""
        name = self._name_at(address + "index.html" if address.endswith("/") else address)
        if name is None or not self._is_of_interest(name):
            return body
        compiled = script_of(body, ".html" if is_page else ".js")
        splices = self._hooks(name, compiled)
        for path, value in self._values[name].items():
            if literal := same_literal_in(compiled, self.source(name), path):
                splices.append(literal.splice_to(value))
                self.unplaced.discard(path.text)
        return spliced(body, splices)

    def _is_of_interest(self, name: str) -> bool:
        if self.files.is_own_source(name):
            self.loaded.add(name)
            return True
        return name in self._sources

    def _hooks(self, name: str, script: Script) -> list[Splice]:
        declarations = surveyed_declarations(script) if self._survey else {}
        for label in self._labels[name]:
            if len(found := script.called(label)) == 1:
                declarations[label] = found[0]
        return hooks_for(name, declarations) + waits_for_imports(script)

    def _name_at(self, address: str) -> str | None:
        """A server may put a base before a file's way, or serve a folder below the game's. The longest match counts."""
        if ending_of(address) not in SOURCE_ENDINGS or PACKAGES in address:
            return None
        if self._names is None:
            self._names = [name for name in self.files.names() if ending_of(name) in SOURCE_ENDINGS]
        parts = PurePosixPath(address).parts[1:]
        for way in ("/".join(parts[at:]) for at in range(len(parts))):
            if way in self._names:
                return way
            if len(below := [name for name in self._names if name.endswith(f"/{way}")]) == 1:
                return below[0]
        return None
