"""What the rest of the app needs of a browser."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.engine import Engine, Fields, GameNumber, NumberInScript, PlayerFiles, Removal
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import Survey, SurveyedNode
from runbox_desktop.games.syntax_trees import code_of
from runbox_desktop.games.web import player_files
from runbox_desktop.games.web.dev_server import PORT
from runbox_desktop.games.web.files import PACKAGES, WebFiles
from runbox_desktop.games.web.harness import USUAL_PAGE, WebHarness
from runbox_desktop.games.web.numbers import bare_numbers, naming_edit, number_now
from runbox_desktop.games.web.program import find_browser
from runbox_desktop.system.documents import read_object
from runbox_desktop.system.extras import needing_extra

_VITE = f"{PACKAGES}/vite/bin/vite.js"
_SERVE_WITH_VITE = ["node", _VITE, "--host", "127.0.0.1", "--port", PORT, "--strictPort"]


class WebEngine(Engine):
    def harness(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> Harness:
        return WebHarness(name, game, folder, setting)

    def new_game(self, folder: Path) -> Fields:
        if _uses_vite(folder):
            return {"engine": "web", "url": f"http://127.0.0.1:{PORT}", "serve": _SERVE_WITH_VITE, "seed": 1}
        page = WebFiles(folder).likely_page()
        if page is None:
            raise Refusal(f"There is no {USUAL_PAGE} in {folder}. Go to the game's folder, or name it with --root.")
        return {"engine": "web", "folder": ".", "page": "" if page == USUAL_PAGE else page, "seed": 1}

    def guessed_fields(self, folder: Path) -> Fields:
        """Only a play shows which of a page's objects is the player."""
        return {"tuning": {}}

    def why_no_program(self, folder: Path, setting: str | None) -> str | None:
        try:
            find_browser(setting)
        except Refusal as refusal:
            return str(refusal)
        return None

    def what_to_install(self, folder: Path) -> str | None:
        try:
            with needing_extra("web", "A browser game"):
                import_module("playwright")
                import_module("tree_sitter_javascript")
        except Refusal as refusal:
            return str(refusal)
        if _uses_vite(folder) and not os.path.exists(folder / _VITE):
            return "The game's packages are not installed. Run `npm install` in its folder, and open it again."
        return None

    def add_on_removal(self, harness: Harness) -> Removal | None:
        return None

    def player_files(self, harness: Harness, survey: Survey, player: SurveyedNode) -> PlayerFiles:
        return player_files.read(_own(harness), survey, player)

    def as_they_are_now(self, harness: Harness, numbers: Sequence[GameNumber]) -> list[GameNumber | None]:
        return [number_now(_own(harness).files, each) for each in numbers]

    def script(self, harness: Harness, name: str) -> tuple[str, list[NumberInScript]]:
        script = _own(harness).files.script(name)
        found, bytes_done, characters_done = [], 0, 0
        for number, literal in bare_numbers(name, script):
            characters_done += len(script.source[bytes_done : literal.node.start_byte].decode())
            bytes_done = literal.node.start_byte
            found.append(NumberInScript(characters_done, characters_done + len(code_of(literal.node)), number))
        return script.source.decode(), found

    def naming_edit(self, harness: Harness, number: GameNumber, name: str) -> tuple[Edit, str]:
        return naming_edit(_own(harness).files, number, name)


def _own(harness: Harness) -> WebHarness:
    assert isinstance(harness, WebHarness)
    return harness


def _uses_vite(folder: Path) -> bool:
    if not os.path.isfile(folder / "package.json"):
        return False
    package = read_object(folder / "package.json", "Correct it, as npm needs it too.")
    listed = (package.get(key) for key in ("dependencies", "devDependencies"))
    return any(isinstance(each, dict) and "vite" in each for each in listed)


ENGINE = WebEngine()
